/* A comparison at each point of a grid, or of one shard of it. */
#ifndef LAB_COMPARE_SWEEP_H
#define LAB_COMPARE_SWEEP_H

#include "lab/compare/compare.h"
#include "lab/compare/grid.h"

enum { MAX_POINTS_IN_A_SHARD = 2048 };

/* Shard `index` of `count` has the points index, index + count, and so on. From 0. */
struct shard {
    size_t index, count;
};

struct sweep_point {
    size_t number; /* in the whole grid */
    struct experiment experiment;
    struct comparison comparison;
};

struct sweep {
    const struct experiment *experiment;
    const struct strategy_list *strategies;
    const struct grid *grid;
    struct shard shard;
    bool timed;

    size_t count;
    struct sweep_point *points;
};

/* Fill in the first five fields. Free it whatever the status. */
hl_status sweep_run(struct sweep *sweep, struct hl_error *error);
void sweep_free(struct sweep *sweep);

/* "a=1, b=2", leaving out one axis; pass MAX_AXES to leave out none. */
void describe_point(const struct grid *grid, size_t point, size_t except, struct hl_error *text);

#endif
