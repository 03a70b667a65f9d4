/* The points of a sweep: every combination of the values of some settings. The last axis changes
 * fastest. */
#ifndef LAB_COMPARE_GRID_H
#define LAB_COMPARE_GRID_H

#include "lab/run/trial.h"

enum { MAX_AXES = 8, MAX_AXIS_VALUES = 256, MAX_GRID_POINTS = 1000000 };

struct axis {
    const struct hl_setting *setting; /* `seed` counts as one */
    size_t count;
    uint64_t values[MAX_AXIS_VALUES];
};

struct grid {
    size_t count;
    struct axis axes[MAX_AXES];
};

/* Reads "KEY=a,b,c", where any of the values may be a range: A..B, A..B:STEP or A..B:xFACTOR.
 * Without a step, counts go up by 1, and bytes and fractions double. A range always ends with B. */
hl_status grid_add_axis(struct grid *grid, const struct settings *settings, char *text,
                        struct hl_error *error);

size_t grid_points(const struct grid *grid);
/* How far apart neighbours along this axis are numbered. */
size_t grid_stride(const struct grid *grid, size_t axis);
uint64_t grid_value(const struct grid *grid, size_t point, size_t axis);
void grid_apply(const struct grid *grid, size_t point, struct experiment *experiment);

#endif
