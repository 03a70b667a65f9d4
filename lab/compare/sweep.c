#include "lab/compare/sweep.h"

#include "lab/run/jobs.h"

#include <stdlib.h>

void describe_point(const struct grid *grid, size_t point, size_t except, struct hl_error *text)
{
    text->message[0] = '\0';
    for (size_t axis = 0; axis < grid->count; axis++) {
        const struct hl_setting *setting = grid->axes[axis].setting;
        if (axis != except)
            error_append(text, "%s%s=%s", text->message[0] ? ", " : "", setting->key,
                         setting_format(setting, grid_value(grid, point, axis)).text);
    }
}

static hl_status run_point(void *user, size_t index, struct hl_error *error)
{
    const struct sweep *sweep = user;
    struct sweep_point *point = &sweep->points[index];
    hl_status status =
        compare(&point->experiment, sweep->strategies, sweep->timed, &point->comparison, error);
    if (status != HL_OK) {
        struct hl_error where;
        describe_point(sweep->grid, point->number, MAX_AXES, &where);
        error_prefix(error, "at %s: ", where.message);
    }
    return status;
}

hl_status sweep_run(struct sweep *sweep, struct hl_error *error)
{
    struct shard shard = sweep->shard;
    size_t count = (grid_points(sweep->grid) + shard.count - 1 - shard.index) / shard.count;
    if (count > MAX_POINTS_IN_A_SHARD)
        return FAIL(
            error, HL_LIMIT,
            "that is %zu points, and one run takes at most %d; split the grid with --shard I/N",
            count, MAX_POINTS_IN_A_SHARD);
    sweep->points = calloc(count + 1, sizeof *sweep->points);
    if (!sweep->points)
        return error_from_status(error, HL_NO_MEMORY);
    sweep->count = count;

    /* A timed run must have the machine to itself, so then the points go one at a time. */
    unsigned jobs = sweep->experiment->jobs;
    bool points_at_once = !sweep->timed && count >= jobs;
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
