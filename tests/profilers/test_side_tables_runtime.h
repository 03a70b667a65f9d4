/* A stand-in runtime that does everything the CLR may do, and holds a side table to a plain list of
 * objects. Its regions have odd sizes and places; objects are allocated in any gap of any region;
 * survivors land in any gap, collected or not; and regions change generation in both directions. */
#ifndef TESTS_PROFILERS_TEST_SIDE_TABLES_RUNTIME_H
#define TESTS_PROFILERS_TEST_SIDE_TABLES_RUNTIME_H

#include "base/map.h"
#include "base/vec.h"
#include "profapi/hub.h"
#include "tests/support/support.h"

enum { THREADS = 3, REGIONS = 12, FROZEN = -1 };

struct object {
    hl_address address;
    hl_class_id type;
    uint64_t bytes;
    hl_id id; /* 0 if it is not followed */
    unsigned thread;
};

struct region {
    hl_address start, end;
    int generation;
};

struct runtime {
    /* Set these before runtime_start. */
    struct random random;
    bool real_threads;

    struct hub hub;
    struct hl_profiler *profiler;
    struct hub_thread *threads[THREADS];
    struct region regions[REGIONS]; /* by address; the last has room for anything */
    VEC(struct object) objects, births;
    VEC(struct hl_clr_moved_range) ranges;
    VEC(hl_id) reported;
    struct map ids_given;
    uint64_t deaths, moves; /* of followed objects, so far */
};

/* Destroy it whether or not this succeeds. */
hl_status runtime_start(struct runtime *runtime, const char *strategy, const char *settings,
                        const struct hl_allocator *allocator);
void runtime_destroy(struct runtime *runtime);

/* Each of these fails the test on a wrong answer, unless the profiler has stopped. */

/* Announces `births`, each on its thread, and adds them to the objects. */
void runtime_announce(struct runtime *runtime);
/* Allocates about this many objects at random. */
void runtime_allocate(struct runtime *runtime, size_t count);
/* Delivers a collection with `ranges`, in their order. */
void runtime_deliver(struct runtime *runtime, int oldest);
/* Chooses the ranges at random, and delivers them. */
void runtime_collect(struct runtime *runtime, int oldest);
void runtime_check(struct runtime *runtime);

static inline bool is_collected_by(int oldest, int generation)
{
    return generation != FROZEN && (generation <= oldest || oldest == HL_CLR_GEN2);
}

static inline const struct region *region_of(const struct runtime *runtime, hl_address address)
{
    const struct region *region = runtime->regions;
    while (address >= region->end)
        region++;
    return region;
}

#define PUSH(vec, item) assert_true(vec_push(&system_allocator, (vec), (item)))

#endif
