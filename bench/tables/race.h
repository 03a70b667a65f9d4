/* Tables on one model heap. They take turns at every step, so they meet the same noise, and each is
 * checked as it goes: every collection's count of deaths, and the ids of the objects followed. */
#ifndef BENCH_TABLES_RACE_H
#define BENCH_TABLES_RACE_H

#include "bench/tables/contestant.h"
#include "bench/tables/model_heap.h"

enum { MAX_RUNNERS = 8, LOOKUPS = 600000 };

struct runner {
    struct contestant contestant;
    bool scattered; /* sees the regions scattered */
    VEC(hl_id) ids; /* of the objects followed, by serial */
    uint64_t dead_id_sum;
};

/* It must not move once it has a runner. */
struct race {
    struct model_heap heap;
    /* One object in this many is followed from birth. With 1, the dead ids are checked as well. */
    uint64_t stride;
    size_t most_objects;
    struct step scattered;
    size_t count;
    struct runner runners[MAX_RUNNERS];
};

struct contestant *race_enter(struct race *race, const struct hl_strategy *strategy,
                              bool scattered);

/* Retires all but the first runners. */
void race_keep(struct race *race, size_t count);
void race_destroy(struct race *race);

void race_step(struct race *race, unsigned oldest);

/* Takes steps without a full collection until the heap has this many objects. */
void race_grow(struct race *race, double objects);

/* Times LOOKUPS of random objects in each table, just after a full collection. */
void race_look_up(struct race *race);

/* Checks each table's count, and the id of each object followed. */
void race_check(struct race *race);

#endif
