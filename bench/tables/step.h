/* Events held in memory, so that every table can be timed on the same ones without the cost of
 * making them. A step is some allocations and the collection that follows. */
#ifndef BENCH_TABLES_STEP_H
#define BENCH_TABLES_STEP_H

#include "base/vec.h"

#include <heaplab/clr.h>
#include <stdio.h>
#include <stdlib.h>

/* A wrong answer or a lack of memory ends the program. */
static inline void must(bool condition, const char *failure)
{
    if (!condition) {
        fprintf(stderr, "bench: %s\n", failure);
        exit(1);
    }
}

#define APPEND(vec, item) must(vec_push(&system_allocator, (vec), (item)), "out of memory")

struct form {
    uint32_t type, bytes;
};

struct object {
    hl_address address;
    uint64_t serial; /* its place in allocation order */
    struct form form;
};

typedef VEC(struct object) object_list;
typedef VEC(struct hl_clr_bound) step_bounds;

struct burst {
    uint32_t thread, count;
};

struct step {
    object_list births;
    VEC(struct burst) bursts; /* which thread makes how many of them, in turn */
    bool collected[HL_CLR_GENERATIONS];
    step_bounds before, after;
    VEC(struct hl_clr_moved_range) ranges;
};

static inline hl_class_id class_of(struct form form)
{
    return UINT64_C(0x7F1200000000) + form.type * UINT64_C(168);
}

static inline void step_free(struct step *step)
{
    vec_free(&system_allocator, &step->births);
    vec_free(&system_allocator, &step->bursts);
    vec_free(&system_allocator, &step->before);
    vec_free(&system_allocator, &step->after);
    vec_free(&system_allocator, &step->ranges);
}

#endif
