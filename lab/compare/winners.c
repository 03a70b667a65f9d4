/* Which strategy is cheapest among those that answer the same questions. Only one that was right
 * and gave totals can win, and only by what was measured from outside it. */
#include "lab/compare/report.h"

#include "base/error.h"
#include "profapi/answers.h"

const struct group_names group_names[] = {
    [GROUP_DEATHS] = {"deaths", "every death", "those that report every death"},
    [GROUP_IDENTITY] = {"identity", "identity", "those that keep identity but report no deaths"},
    [GROUP_COUNTS] = {"counts", "counts", "those that only count"},
    [GROUP_ESTIMATES] = {"estimates", "estimates", "the samplers"},
    [GROUP_NONE] = {NULL, "-"},
};

enum group group_of(const struct hl_strategy *strategy)
{
    uint32_t answers = strategy->answers;
    if (!(answers & HL_ANSWERS_EXACT))
        return answers ? GROUP_ESTIMATES : GROUP_NONE;
    if (!(answers & HL_ANSWERS_IDENTITY))
        return GROUP_COUNTS;
    return answers & HL_ANSWERS_DEATHS ? GROUP_DEATHS : GROUP_IDENTITY;
}

static bool enters(const struct outcome *outcome, enum group group)
{
    return !outcome->foreign && outcome->verdict != VERDICT_NOT_APPLICABLE &&
           group_of(outcome->strategy) == group && gives_totals(outcome->strategy);
}

bool is_contested(const struct comparison *comparison, enum group group)
{
    size_t entrants = 0;
    for (size_t i = 0; i < comparison->count; i++)
        entrants += enters(&comparison->outcomes[i], group);
    return entrants > 1;
}

const char *why_unranked(const struct comparison *comparison, const struct outcome *outcome)
{
    if (outcome->verdict == VERDICT_UNCHECKED)
        return "gave no answer that could be checked";
    for (size_t i = 0; i < comparison->count && !outcome->estimates; i++)
        if (enters(&comparison->outcomes[i], group_of(outcome->strategy)) &&
            comparison->outcomes[i].estimates)
            return "follows every object where its rivals follow a share";
    return NULL;
}

static bool can_win(const struct comparison *comparison, const struct outcome *outcome,
                    enum group group, enum cost cost)
{
    return enters(outcome, group) && outcome->totals && outcome->verdict != VERDICT_WRONG &&
           !why_unranked(comparison, outcome) &&
           !(cost == COST_CPU && outcome->timing.did_other_job);
}

static double cost_in(const struct outcome *outcome, enum cost cost)
{
    return cost_column(outcome, cost).value.real;
}

static bool loses_to(const struct outcome *other, const struct outcome *best, enum cost cost)
{
    return cost == COST_CPU ? other->timing.ratio_low > best->timing.ratio_high
                            : cost_in(other, cost) > cost_in(best, cost);
}

outcome_set winners(const struct comparison *comparison, enum group group, enum cost cost)
{
    const struct outcome *outcomes = comparison->outcomes, *best = NULL;
    outcome_set set = 0;
    if (!is_contested(comparison, group))
        return 0;
    for (size_t i = 0; i < comparison->count; i++)
        if (can_win(comparison, &outcomes[i], group, cost) &&
            (!best || cost_in(&outcomes[i], cost) < cost_in(best, cost)))
            best = &outcomes[i];
    for (size_t i = 0; best && i < comparison->count; i++)
        if (can_win(comparison, &outcomes[i], group, cost) && !loses_to(&outcomes[i], best, cost))
            set |= 1U << i;
    return set;
}

static json_t *winners_json(const struct comparison *comparison, enum group end, enum cost cost)
{
    json_t *names = json_array();
    for (enum group group = 0; group < end; group++)
        for (outcome_set set = winners(comparison, group, cost); set; set &= set - 1)
            names = json_appended(
                names, json_string(comparison->outcomes[__builtin_ctz(set)].strategy->name));
    return names;
}

void describe_winners(struct row row, const struct comparison *comparison, enum group end)
{
    COLUMN(row, "memory", AS_JSON(winners_json(comparison, end, COST_MEMORY)));
    if (comparison->timed)
        COLUMN(row, "cpu", AS_JSON(winners_json(comparison, end, COST_CPU)));
}

void append_names(struct hl_error *text, const struct comparison *comparison, outcome_set set)
{
    while (set) {
        const char *name = comparison->outcomes[__builtin_ctz(set)].strategy->name;
        set &= set - 1;
        error_append(text, "%s%s", name, !set ? "" : set & (set - 1) ? ", " : " and ");
    }
}
