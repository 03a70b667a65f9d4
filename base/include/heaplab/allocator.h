#ifndef HEAPLAB_ALLOCATOR_H
#define HEAPLAB_ALLOCATOR_H

#include <stddef.h>

/* Where the library and its profilers get their own memory. Managed objects do not live here. */
struct hl_allocator {
    size_t size; /* sizeof (struct hl_allocator) */
    /* Like realloc, but told the old size. A NULL block allocates; a new size of 0 frees and
     * returns NULL. On failure, return NULL and leave the block alone. Under a real runtime it is
     * called from many threads at once. */
    void *(*resize)(void *user, void *block, size_t old_size, size_t new_size);
    void *user;
};

#endif
