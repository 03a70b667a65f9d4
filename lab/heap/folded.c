/* Folded stacks, as flame graph tools read them: frames from the outermost, the type, and the live
 * bytes. The format has no escapes, so a semicolon in a name becomes a colon. */
#include "lab/heap/report.h"

#include <inttypes.h>

static void print_frame(const char *name, char end, FILE *out)
{
    do {
        size_t length = strcspn(name, ";");
        print_harmless(out, name, length);
        name += length;
        fputc(*name ? ':' : end, out);
    } while (*name++);
}

void print_folded(const struct live_set *set, FILE *out)
{
    for (size_t i = 0; i < set->stacks.list.count; i++) {
        const struct live_row *row = &set->stacks.list.items[i];
        uint64_t frames[MAX_STACK_DEPTH];
        uint32_t depth = stack_read(&set->symbols.stacks, row->stack, MAX_STACK_DEPTH, frames);
        while (depth > 0)
            print_frame(symbol_name(&set->symbols, frames[--depth]), ';', out);
        print_frame(row->name, ' ', out);
        fprintf(out, "%" PRIu64 "\n", rounded(row->live.bytes));
    }
}
