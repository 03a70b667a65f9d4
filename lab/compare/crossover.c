/* Where the winner changes along a sweep. A point that is a tie has no winner, and gets no word. */
#include "lab/compare/report.h"

struct contest {
    const struct sweep *sweep;
    enum group group;
    enum cost cost;
    struct shown title;
    sentence_visitor *say;
    void *user;
};

/* The set has one member, or none. */
static outcome_set winner_at(const struct contest *contest, size_t point)
{
    const struct comparison *comparison = &contest->sweep->points[point].comparison;
    outcome_set set = winners(comparison, contest->group, contest->cost);
    return is_one(set) ? set : 0;
}

static const char *name_of(const struct contest *contest, outcome_set winner)
{
    return contest->sweep->strategies->items[__builtin_ctz(winner)]->name;
}

static struct setting_text value_at(const struct grid *grid, size_t point, size_t axis)
{
    return setting_format(grid->axes[axis].setting, grid_value(grid, point, axis));
}

/* One line of the grid, as runs of points with the same winner. It is said, and the result is true,
 * if at least `fewest` strategies win along it. */
static bool describe_line(const struct contest *contest, size_t first, size_t axis, int fewest)
{
    const struct grid *grid = contest->sweep->grid;
    size_t stride = grid_stride(grid, axis), end = first + stride * grid->axes[axis].count;
    outcome_set seen = 0;
    struct hl_error text, others;
    describe_point(grid, first, axis, &others);
    error_set(&text, "%s%s%s", contest->title.text, others.message[0] ? ", with " : "",
              others.message);
    for (size_t from = first, to; from < end; from = to + stride) {
        outcome_set winner = winner_at(contest, from);
        for (to = from; to + stride < end && winner_at(contest, to + stride) == winner;)
            to += stride;
        if (!winner)
            continue;
        error_append(&text, "%s %s wins %s %s=%s", seen ? ";" : ":", name_of(contest, winner),
                     from == to ? "at" : "from", grid->axes[axis].setting->key,
                     value_at(grid, from, axis).text);
        if (from != to)
            error_append(&text, " to %s", value_at(grid, to, axis).text);
        seen |= winner;
    }
    if (__builtin_popcount(seen) < fewest)
        return false;
    error_append(&text, ".");
    contest->say(contest->user, text.message);
    return true;
}

static bool describe_lines(const struct contest *contest, size_t axis, int fewest)
{
    const struct grid *grid = contest->sweep->grid;
    bool said = false;
    for (size_t point = 0; point < contest->sweep->count; point++)
        if (point / grid_stride(grid, axis) % grid->axes[axis].count == 0)
            said |= describe_line(contest, point, axis, fewest);
    return said;
}

static void describe_contest(const struct contest *contest)
{
    const struct sweep *sweep = contest->sweep;
    outcome_set ever = 0;
    size_t won = 0;
    for (size_t point = 0; point < sweep->count; point++) {
        ever |= winner_at(contest, point);
        won += winner_at(contest, point) != 0;
    }
    if (is_one(ever)) {
        struct shown where =
            won == sweep->count
                ? formatted("every point")
                : formatted("%zu of the %zu points, and no other wins at any", won, sweep->count);
        contest->say(contest->user, formatted("%s: %s wins at %s.", contest->title.text,
                                              name_of(contest, ever), where.text)
                                        .text);
        return;
    }
    bool said = false;
    for (size_t axis = sweep->grid->count; axis-- > 0;)
        said |= describe_lines(contest, axis, 2);
    /* Ties can keep two winners apart on every line. */
    if (!said)
        describe_lines(contest, sweep->grid->count - 1, 1);
}

void find_crossovers(const struct sweep *sweep, sentence_visitor *say, void *user)
{
    if (sweep->shard.count > 1)
        return;
    unsigned contested = 0;
    for (size_t point = 0; point < sweep->count; point++)
        for (enum group group = 0; group < GROUP_NONE; group++)
            contested |= (unsigned)is_contested(&sweep->points[point].comparison, group) << group;
    for (int timed = 0; timed <= sweep->timed; timed++) {
        for (enum group group = 0; group < GROUP_NONE; group++) {
            const char *cost = timed ? "CPU" : "Memory";
            struct shown title = __builtin_popcount(contested) > 1
                                     ? formatted("%s, of %s", cost, group_names[group].members)
                                     : formatted("%s", cost);
            describe_contest(
                &(struct contest){sweep, group, timed ? COST_CPU : COST_MEMORY, title, say, user});
        }
    }
}
