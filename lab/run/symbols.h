/* The names and stacks that a result refers to by number. Unlike a runtime's ids, these outlast the
 * run, and classes or methods of one name are one. */
#ifndef LAB_RUN_SYMBOLS_H
#define LAB_RUN_SYMBOLS_H

#include "base/names.h"
#include "trace/stacks.h"

#define UNKNOWN_NAME "(unknown)"

/* All zeros is an empty one. Once memory has run out, the numbers that it gives mean nothing. */
struct symbols {
    struct names names;
    struct stack_table stacks; /* each frame's function is the number of a name */
    struct map by_address;
    bool out_of_memory;
};

/* Quick for a pointer that it has seen, so the text there must stay as it is until
 * symbols_end_run. */
uint32_t symbol_number(struct symbols *symbols, const char *name);
void symbols_end_run(struct symbols *symbols);

static inline const char *symbol_name(const struct symbols *symbols, uint64_t number)
{
    return symbols->names.texts.items[number];
}

/* The name of a stack's innermost method. */
uint32_t symbols_site(struct symbols *symbols, uint32_t stack);

void symbols_free(struct symbols *symbols);

/* Numbers keys from 0 in the order they are first met, for rows kept in an array. Any key but
 * UINT64_MAX will do. False when memory runs out. */
bool row_for(struct map *rows, uint64_t key, size_t *row);

#endif
