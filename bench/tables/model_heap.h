/* A generational heap that exists only as addresses, and makes one step's events at a time.
 *
 * Four threads fill 8 MiB of gen0 in 8 KiB contexts. A fifth of gen0 survives and 70% of gen1,
 * sliding into 4 MiB regions of the next generation. The regions lie side by side. A heap that
 * `copies` puts the young survivors there in a random order instead. */
#ifndef BENCH_TABLES_MODEL_HEAP_H
#define BENCH_TABLES_MODEL_HEAP_H

#include "base/random.h"
#include "bench/tables/step.h"

enum { MODEL_THREADS = 4, MODEL_GENERATIONS = 3, CONTEXT_BYTES = 8192 };

typedef VEC(struct form) form_list;

/* Survivors come in plugs of `shortest` to `longest` objects, and make up `share` of all. */
struct survival {
    uint32_t shortest, longest;
    double share;
};

struct model_generation {
    object_list objects; /* in the order of its regions, then by address */
    step_bounds regions;
    size_t regions_used;
};

struct model_heap {
    const form_list *forms;
    const struct survival *survival; /* for each generation */
    struct random random;
    bool copies;
    uint64_t regions_made, allocated;
    struct model_generation generations[MODEL_GENERATIONS];

    /* Of the last model_step. */
    struct step step;
    object_list to_copy;
    VEC(uint64_t) dead_serials;
};

/* Fills gen0, and collects the generations up to `oldest`. */
void model_step(struct model_heap *heap, unsigned oldest);
bool model_gen1_is_full(const struct model_heap *heap);
size_t model_objects(const struct model_heap *heap);
void model_destroy(struct model_heap *heap);

/* The same address or step, had the regions been scattered over 47 bits of address space. */
hl_address scattered_address(hl_address address);
void scatter_step(const struct step *step, struct step *scattered);

#endif
