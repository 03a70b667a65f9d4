/* Finds what survives a collection, for a collector that marks and for one that copies. The tracer
 * knows which references keep an object alive, and in what order weak ones are cleared. What it
 * means to reach an object is left to the collector, which must mark every word of it.
 *
 * Objects outside the collected generations count as alive. No root is changed. */
#ifndef GC_PHASES_TRACER_H
#define GC_PHASES_TRACER_H

#include "gc/phases/phases.h"

/* The value of a dependent handle whose key has not been marked yet. */
struct waiting_value {
    struct hl_object *value;
    size_t next; /* another with the same key, as an index + 1, or 0 */
};

/* The collector sets the first four members, and zeroes the rest. */
struct tracer {
    struct heap *heap;
    unsigned age; /* of the collection */
    /* Reaches the objects on heap->mark_stack, some of which may be alive already. */
    void (*empty_stack)(struct tracer *tracer);
    /* Reaches all that the objects reached so far lead to. */
    void (*follow)(struct tracer *tracer);

    uint64_t marked_bytes;   /* the collector adds to this */
    bool overflowed;         /* some marked object's slots could not be pushed */
    struct map awaited_keys; /* key -> its first waiting value, as an index + 1 */
    VEC(struct waiting_value) waiting;
};

/* Flags the pinned objects, reaches the survivors, clears dead weak handles and queues objects for
 * finalization. */
void trace_heap(struct tracer *tracer);

/* While there are awaited keys, the collector calls this for each object that it reaches. */
void push_waiting_values(struct tracer *tracer, const struct hl_object *key);

#endif
