/* Which strategy is cheapest. Only one that was right, gave totals and can tell its objects apart
 * can win. */
#include "lab/compare/report.h"

#include "base/error.h"

outcome_set contenders(const struct comparison *comparison, uint32_t answers)
{
    outcome_set set = 0;
    for (size_t i = 0; i < comparison->count; i++) {
        const struct outcome *outcome = &comparison->outcomes[i];
        uint32_t own = outcome->strategy->answers;
        bool right = outcome->verdict == VERDICT_EXACT || outcome->verdict == VERDICT_ESTIMATE;
        if (right && !outcome->foreign && outcome->totals && (own & answers) &&
            (own & HL_ANSWERS_IDENTITY))
            set |= 1U << i;
    }
    return set;
}

static uint64_t cost_in(const struct outcome *outcome, enum cost cost)
{
    return cost == COST_CPU ? outcome->timing.median_ns : cost_column(outcome, cost).value.whole;
}

static bool ties_with(const struct outcome *other, const struct outcome *best, enum cost cost)
{
    if (cost == COST_CPU)
        return other->timing.runs < 2 || other->timing.min_ns <= best->timing.max_ns;
    return cost_in(other, cost) == cost_in(best, cost);
}

outcome_set winners(const struct comparison *comparison, outcome_set among, enum cost cost)
{
    const struct outcome *outcomes = comparison->outcomes, *best = NULL;
    outcome_set set = 0;
    for (size_t i = 0; i < comparison->count; i++)
        if ((among >> i & 1) && (!best || cost_in(&outcomes[i], cost) < cost_in(best, cost)))
            best = &outcomes[i];
    for (size_t i = 0; best && i < comparison->count; i++)
        if ((among >> i & 1) && ties_with(&outcomes[i], best, cost))
            set |= 1U << i;
    return set;
}

void append_names(struct hl_error *text, const struct comparison *comparison, outcome_set set)
{
    while (set) {
        const char *name = comparison->outcomes[__builtin_ctz(set)].strategy->name;
        set &= set - 1;
        error_append(text, "%s%s", name, !set ? "" : set & (set - 1) ? ", " : " and ");
    }
}
