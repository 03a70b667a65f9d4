#include "profapi/callback_counts.h"

#include "base/error.h"

#include <string.h>

/* Two copies of a name may have different addresses, but mostly they do not, which is quicker. */
void callback_counts_add(struct callback_counts *counts, const char *name, uint64_t times)
{
    size_t at = 0;
    while (at < counts->count && counts->items[at].name != name)
        at++;
    for (size_t i = 0; at == counts->count && i < counts->count; i++)
        if (strcmp(counts->items[i].name, name) == 0)
            at = i;
    if (at == COUNT_OF(counts->items))
        return;
    counts->items[at].name = name;
    counts->items[at].times += times;
    counts->count += at == counts->count;
}
