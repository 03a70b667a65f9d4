/* A generational heap that exists only as addresses. It makes the events of one step at a time, so
 * that every table can be timed on the same events without the cost of making them.
 *
 * Four threads fill 8 MiB of gen0 in 8 KiB contexts. A fifth of gen0 survives and 70% of gen1,
 * sliding into 4 MiB regions of the next generation. */
#ifndef BENCH_TABLES_MODEL_HEAP_H
#define BENCH_TABLES_MODEL_HEAP_H

#include "base/random.h"
#include "base/vec.h"

#include <heaplab/clr.h>
#include <stdio.h>
#include <stdlib.h>

enum { MODEL_THREADS = 4, MODEL_GENERATIONS = 3, CONTEXT_BYTES = 8192 };

static inline void must(bool condition, const char *failure)
{
    if (!condition) {
        fprintf(stderr, "tables: %s\n", failure);
        exit(1);
    }
}

#define APPEND(vec, item) must(vec_push(&system_allocator, (vec), (item)), "out of memory")

struct shape {
    uint32_t type, bytes;
};

typedef VEC(struct shape) shape_list;

/* Survivors come in plugs of `shortest` to `longest` objects, and make up `share` of all. */
struct survival {
    uint32_t shortest, longest;
    double share;
};

struct model_object {
    hl_address address;
    uint64_t serial; /* its place in allocation order */
    struct shape shape;
};

typedef VEC(struct model_object) object_list;
typedef VEC(struct hl_clr_bound) model_bounds;

struct burst {
    uint32_t thread, count;
};

struct model_generation {
    object_list objects; /* in the order of its regions, then by address */
    model_bounds regions;
    size_t regions_used;
};

struct model_heap {
    const shape_list *shapes;
    bool scattered;
    struct random random;
    uint64_t regions_made, allocated;
    struct model_generation generations[MODEL_GENERATIONS];

    /* The last model_allocate. */
    object_list births;
    VEC(struct burst) bursts;

    /* The last model_collect. */
    unsigned oldest_collected;
    model_bounds before, after;
    VEC(struct hl_clr_moved_range) ranges;
    VEC(uint64_t) dead_serials;
};

void model_allocate(struct model_heap *heap);
void model_collect(struct model_heap *heap, unsigned oldest,
                   const struct survival survival[MODEL_GENERATIONS]);
bool model_gen1_is_full(const struct model_heap *heap);
size_t model_objects(const struct model_heap *heap);
void model_destroy(struct model_heap *heap);

static inline hl_class_id class_of(struct shape shape)
{
    return UINT64_C(0x7F1200000000) + shape.type * UINT64_C(168);
}

#endif
