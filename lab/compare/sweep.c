#include "lab/compare/sweep.h"

#include "lab/run/jobs.h"

#include <stdlib.h>

static hl_status run_point(void *user, size_t index, struct hl_error *error)
{
    const struct sweep *sweep = user;
    struct sweep_point *point = &sweep->points[index];
    hl_status status =
        compare(&point->experiment, sweep->strategies, sweep->measures, &point->comparison, error);
    for (size_t axis = sweep->grid->count; status != HL_OK && axis-- > 0;) {
        const struct hl_setting *setting = sweep->grid->axes[axis].setting;
        error_prefix(error, "%s%s=%s%s ", axis ? "" : "at ", setting->key,
                     setting_format(setting, grid_value(sweep->grid, point->number, axis)).text,
                     axis + 1 < sweep->grid->count ? "," : ":");
    }
    return status;
}

hl_status sweep_run(struct sweep *sweep, struct hl_error *error)
{
    struct shard shard = sweep->shard;
    size_t count = (grid_points(sweep->grid) + shard.count - 1 - shard.index) / shard.count;
    if (count > MAX_POINTS_IN_A_SHARD)
        return FAIL(error, HL_LIMIT,
                    "the sweep has %zu points, and one run takes at most %d; split the grid with "
                    "--shard I/N",
                    count, MAX_POINTS_IN_A_SHARD);
    sweep->points = calloc(count + 1, sizeof *sweep->points);
    if (!sweep->points)
        return error_from_status(error, HL_NO_MEMORY);
    sweep->count = count;

    /* A timed run must have the machine to itself, so then the points go one at a time. */
    unsigned jobs = sweep->experiment->jobs;
    bool points_at_once = !sweep->measures.time && count >= jobs;
    for (size_t i = 0; i < sweep->strategies->count; i++)
        points_at_once &= !foreign_behind(sweep->strategies->items[i]); /* see isolated.c */
    for (size_t i = 0; i < count; i++) {
        struct sweep_point *point = &sweep->points[i];
        point->number = shard.index + i * shard.count;
        point->experiment = *sweep->experiment;
        point->experiment.jobs = points_at_once ? 1 : jobs;
        grid_apply(sweep->grid, point->number, &point->experiment);
    }
    return run_jobs(count, points_at_once ? jobs : 1, run_point, sweep, error);
}

void sweep_free(struct sweep *sweep)
{
    free(sweep->points);
}
