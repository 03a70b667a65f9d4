/* One strategy on a hub of its own, fed steps through the CLR surface and timed on them. */
#ifndef BENCH_TABLES_CONTESTANT_H
#define BENCH_TABLES_CONTESTANT_H

#include "bench/tables/step.h"
#include "profapi/hub.h"

enum { CONTESTANT_THREADS = 32 };

/* Takes the same events and asks each size, but stores nothing: the cost of the surface itself. */
extern const struct hl_strategy surface_only;

struct contestant {
    struct hub hub;
    struct hl_profiler *profiler;
    struct hub_thread *threads[CONTESTANT_THREADS];
    const step_bounds *bounds;
    /* All so far. Every dead id is read, as any user of them would. */
    uint64_t deaths, dead_id_sum;
    uint64_t allocating_ns, collecting_ns, looking_up_ns; /* of CPU */
};

/* It must not move afterwards. */
void contestant_start(struct contestant *contestant, const struct hl_strategy *strategy);
void contestant_destroy(struct contestant *contestant);

/* These three are timed. A lookup also checks the object's type and size. */
void contestant_allocate(struct contestant *contestant, const struct step *step);
void contestant_collect(struct contestant *contestant, const struct step *step);
void contestant_look_up(struct contestant *contestant, const object_list *objects);

hl_id contestant_find(struct contestant *contestant, const struct object *object);
void contestant_check_count(struct contestant *contestant, uint64_t born, uint64_t present);

static inline double contestant_ns(const struct contestant *contestant)
{
    return (double)(contestant->allocating_ns + contestant->collecting_ns);
}

#endif
