/* The system's allocator, taking note if it ever refuses. The collector and the strategies carry on
 * without memory that they asked for, but not as they would have with it. A result must not depend
 * on the machine, so a run in which that happened does not count. */
#ifndef BASE_WATCHED_ALLOCATOR_H
#define BASE_WATCHED_ALLOCATOR_H

#include <heaplab/allocator.h>
#include <stdatomic.h>
#include <stdbool.h>

struct watched_allocator {
    struct hl_allocator allocator;
    atomic_bool has_refused;
};

/* It must not move afterwards. */
void watched_allocator_init(struct watched_allocator *watched);

#endif
