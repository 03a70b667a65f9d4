#include "lab/compare/report.h"

struct contest {
    const struct sweep *sweep;
    enum cost cost;
    uint32_t answers;
    char title[100];
    sentence_visitor *say;
    void *user;
};

static outcome_set winners_at(const struct contest *contest, size_t point)
{
    const struct comparison *comparison = &contest->sweep->points[point].comparison;
    return winners(comparison, contenders(comparison, contest->answers), contest->cost);
}

static void append_result(const struct contest *contest, outcome_set set, struct hl_error *text)
{
    append_names(text, &contest->sweep->points[0].comparison, set);
    error_append(text, "%s",
                 !set              ? "no strategy finishes rightly"
                 : set & (set - 1) ? " tie"
                                   : " wins");
}

static struct setting_text value_at(const struct grid *grid, size_t point, size_t axis)
{
    return setting_format(grid->axes[axis].setting, grid_value(grid, point, axis));
}

/* One line of the grid, as runs of points with the same result. A line with one run says nothing.
 */
static void describe_line(const struct contest *contest, size_t first, size_t axis)
{
    const struct grid *grid = contest->sweep->grid;
    size_t stride = grid_stride(grid, axis), end = first + stride * grid->axes[axis].count;
    struct hl_error text, others;
    describe_point(grid, first, axis, &others);
    error_set(&text, "%s%s%s: ", contest->title, others.message[0] ? ", with " : "",
              others.message);
    for (size_t from = first, to; from < end; from = to + stride) {
        outcome_set set = winners_at(contest, from);
        for (to = from; to + stride < end && winners_at(contest, to + stride) == set;)
            to += stride;
        if (from == first && to + stride == end)
            return;
        append_result(contest, set, &text);
        error_append(&text, " %s %s=%s", from == to ? "at" : "from", grid->axes[axis].setting->key,
                     value_at(grid, from, axis).text);
        if (from != to)
            error_append(&text, " to %s", value_at(grid, to, axis).text);
        error_append(&text, "%s", to + stride < end ? "; " : ".");
    }
    contest->say(contest->user, text.message);
}

static void describe_contest(const struct contest *contest)
{
    const struct sweep *sweep = contest->sweep;
    outcome_set always = UINT32_MAX;
    bool changes = false;
    for (size_t point = 0; point < sweep->count; point++) {
        always &= winners_at(contest, point);
        changes |= winners_at(contest, point) != winners_at(contest, 0);
    }
    struct hl_error text;
    error_set(&text, "%s: ", contest->title);
    if (!changes) {
        append_result(contest, always, &text);
        error_append(&text, " at every point.");
        contest->say(contest->user, text.message);
        return;
    }
    for (size_t axis = sweep->grid->count; axis-- > 0;) {
        size_t stride = grid_stride(sweep->grid, axis);
        for (size_t point = 0; point < sweep->count; point++)
            if (point / stride % sweep->grid->axes[axis].count == 0)
                describe_line(contest, point, axis);
    }
    if (always) {
        append_names(&text, &sweep->points[0].comparison, always);
        error_append(&text, " never lost, so every change is to or from a tie.");
        contest->say(contest->user, text.message);
    }
}

void find_crossovers(const struct sweep *sweep, sentence_visitor *say, void *user)
{
    if (sweep->shard.count > 1)
        return;
    outcome_set exact = 0, all = 0;
    for (size_t point = 0; point < sweep->count; point++) {
        exact |= contenders(&sweep->points[point].comparison, HL_ANSWERS_EXACT);
        all |= contenders(&sweep->points[point].comparison, UINT32_MAX);
    }
    bool two_contests = exact != all && __builtin_popcount(exact) > 1;
    for (int timed = 0; timed <= sweep->timed; timed++) {
        struct contest contest = {sweep, timed ? COST_CPU : COST_MEMORY, UINT32_MAX, "", say, user};
        const char *cost = timed ? "CPU" : "Memory";
        snprintf(contest.title, sizeof contest.title, "%s%s", cost,
                 two_contests ? ", samplers included" : "");
        describe_contest(&contest);
        if (!two_contests)
            continue;
        contest.answers = HL_ANSWERS_EXACT;
        snprintf(contest.title, sizeof contest.title, "%s, samplers aside", cost);
        describe_contest(&contest);
    }
}
