/* An allocator that keeps freed blocks of a few kilobytes for the next request.
 *
 * A strategy that follows every object frees megabytes at each collection and takes them again
 * before the next. malloc would hand them back to the kernel each time, and its settings belong to
 * the program, not to us. Safe to use from many threads. */
#ifndef ADAPTERS_COMMON_RECYCLER_H
#define ADAPTERS_COMMON_RECYCLER_H

#include <heaplab/allocator.h>
#include <pthread.h>

enum { RECYCLER_STEP = 64, RECYCLER_SMALLEST = 1024, RECYCLER_LARGEST = 16384 };

struct recycler {
    struct hl_allocator allocator;
    const struct hl_allocator *source;
    pthread_mutex_t lock;                             /* guards the rest */
    size_t room;                                      /* how many more bytes it may keep */
    void *kept[RECYCLER_LARGEST / RECYCLER_STEP + 1]; /* by size; linked through the first word */
};

/* The recycler must not move afterwards. It keeps at most `most_bytes`. */
void recycler_init(struct recycler *recycler, const struct hl_allocator *source, size_t most_bytes);
void recycler_destroy(struct recycler *recycler);

#endif
