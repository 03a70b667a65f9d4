/* One strategy on a hub of its own, fed the model heap's events and timed on them. A wrong answer
 * ends the program. */
#ifndef BENCH_TABLES_CONTESTANT_H
#define BENCH_TABLES_CONTESTANT_H

#include "bench/tables/model_heap.h"
#include "profapi/hub.h"

/* Takes the same events and asks each size, but stores nothing: the cost of the surface itself. */
extern const struct hl_strategy surface_only;

struct contestant {
    struct hub hub;
    struct hl_profiler *profiler;
    struct hub_thread *threads[MODEL_THREADS];
    const model_bounds *bounds;
    uint64_t deaths, dead_id_sum;
    /* Asking every newborn's id would be timed with the rest, so a round does one or the other. */
    bool checks_ids;
    VEC(hl_id) ids; /* by serial */
};

/* It must not move afterwards. */
void contestant_start(struct contestant *contestant, const struct hl_strategy *strategy,
                      bool checks_ids);
void contestant_destroy(struct contestant *contestant);

/* These return CPU nanoseconds; the last, for one lookup of a random old object. */
double contestant_allocate(struct contestant *contestant, const struct model_heap *heap);
double contestant_collect(struct contestant *contestant, const struct model_heap *heap);
double contestant_look_up(struct contestant *contestant, const struct model_heap *heap);

/* Asks about every object in the heap. */
void contestant_check(struct contestant *contestant, const struct model_heap *heap);

#endif
