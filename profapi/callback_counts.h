/* How often each of a profiler's callbacks ran, in the order in which they first did. It owns no
 * memory, and all zeros is an empty one. */
#ifndef PROFAPI_CALLBACK_COUNTS_H
#define PROFAPI_CALLBACK_COUNTS_H

#include <stddef.h>
#include <stdint.h>

enum { MAX_CALLBACK_NAMES = 96 };

struct callback_counts {
    size_t count;
    struct {
        const char *name; /* static */
        uint64_t times;
    } items[MAX_CALLBACK_NAMES];
};

/* For one thread at a time. `name` is static. */
void callback_counts_add(struct callback_counts *counts, const char *name, uint64_t times);

#endif
