/* A leak grows all along. A cache that has filled grew once, and one that turns over has only young
 * objects. Growth is steady if either of two curves says so: when the new objects were allocated,
 * which covers every collection but needs identity, or what was alive at each full one. */
#include "lab/heap/diff.h"

#include <stdlib.h>

#define LEAST_SUSPECT_STEADINESS (1.0 / 3)

/* New objects that only took the place of dead ones are no growth. */
static double steadiness_of_arrivals(const struct diff *diff, const struct diff_row *row)
{
    double kept = fmin(fmax(growth_of(row), 0) / fmax(row->parts[PART_NEW].bytes, 1), 1);
    return kept * steadiness_of(row->arrivals, diff->dates);
}

/* Only what is never given back counts. */
static double steadiness_of_levels(const struct diff_row *row, uint64_t steps)
{
    double gains[MOST_PERIODS] = {0}, floor = row->levels[periods_in(steps)];
    for (uint64_t period = periods_in(steps); period-- > 0;) {
        gains[period] = fmax(floor - row->levels[period], 0);
        floor -= gains[period];
    }
    double steadiness = steadiness_of(gains, steps);
    return growth_of(row) > 0 ? steadiness : 0 * steadiness;
}

static void judge(const struct diff *diff, struct diff_row *row, uint64_t steps)
{
    row->steadiness = fmax(diff->identity ? steadiness_of_arrivals(diff, row) : NAN,
                           steadiness_of_levels(row, steps));
}

static void merge_row(struct diff_row *sum, const struct diff_row *row)
{
    for (size_t i = 0; i < DIFF_PARTS; i++)
        tally_merge(&sum->parts[i], &row->parts[i]);
    for (size_t i = 0; i < COUNT_OF(sum->arrivals); i++)
        sum->arrivals[i] += row->arrivals[i];
    for (size_t i = 0; i < COUNT_OF(sum->levels); i++)
        sum->levels[i] += row->levels[i];
}

static int by_name(const void *left, const void *right)
{
    const struct diff_row *a = left, *b = right;
    int order = strcmp(a->type, b->type);
    return order || !a->site ? order : strcmp(a->site, b->site);
}

static int most_growth_first(const void *left, const void *right)
{
    double a = growth_of(left), b = growth_of(right);
    return a > b ? -1 : a < b ? 1 : by_name(left, right);
}

static int likeliest_first(const void *left, const void *right)
{
    const struct diff_row *first = left, *second = right;
    double a = growth_of(first) * first->steadiness, b = growth_of(second) * second->steadiness;
    return a > b ? -1 : a < b ? 1 : by_name(left, right);
}

static void sort_rows(diff_rows *rows, int (*order)(const void *, const void *))
{
    if (rows->count)
        qsort(rows->items, rows->count, sizeof *rows->items, order);
}

static void finish_sum(const struct diff *diff, struct diff_row *sum, uint64_t steps)
{
    judge(diff, sum, steps);
    for (enum diff_part part = PART_BEFORE; part < DIFF_PARTS; part++)
        if (is_known_exactly(diff, sum, part))
            sum->parts[part].variance = 0;
}

/* The groups must be in order of name. */
static bool sum_types(struct diff *diff, uint64_t steps)
{
    diff_rows *types = &diff->types;
    for (size_t i = 0; i < diff->groups.count; i++) {
        const struct diff_row *group = &diff->groups.items[i];
        if ((i == 0 || group->type != group[-1].type) &&
            !vec_push(&system_allocator, types, (struct diff_row){group->type}))
            return false;
        merge_row(&types->items[types->count - 1], group);
        merge_row(&diff->total, group);
    }
    for (size_t i = 0; i < types->count; i++)
        finish_sum(diff, &types->items[i], steps);
    finish_sum(diff, &diff->total, steps);
    return true;
}

hl_status diff_rank(struct diff *diff, uint64_t steps)
{
    size_t kept = 0;
    for (size_t i = 0; i < diff->groups.count; i++) {
        struct diff_row row = diff->groups.items[i];
        judge(diff, &row, steps);
        if (row.steadiness >= LEAST_SUSPECT_STEADINESS &&
            !vec_push(&system_allocator, &diff->suspects, row))
            return HL_NO_MEMORY;
        if (row.parts[PART_BEFORE].objects > 0 || row.parts[PART_AFTER].objects > 0)
            diff->groups.items[kept++] = row;
    }
    diff->groups.count = kept;
    sort_rows(&diff->groups, by_name);
    if (!sum_types(diff, steps))
        return HL_NO_MEMORY;
    sort_rows(&diff->groups, most_growth_first);
    sort_rows(&diff->types, most_growth_first);
    sort_rows(&diff->suspects, likeliest_first);
    return HL_OK;
}
