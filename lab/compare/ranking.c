#include "lab/compare/ranking.h"

#include "lab/compare/document.h"

#include <math.h>

const struct group_names group_names[] = {
    [GROUP_DEATHS] = {"deaths", "every death", "those that report every death"},
    [GROUP_IDENTITY] = {"identity", "identity", "those that keep only identity"},
    [GROUP_COUNTS] = {"counts", "counts", "those that only count"},
    [GROUP_ESTIMATES] = {"estimates", "estimates", "the samplers"},
    [GROUP_NONE] = {NULL, "-"},
};

const struct cost_names cost_names[] = {
    [COST_MEMORY] = {"memory", "Memory", "Peak memory", "Least memory", UNIT_BYTES},
    [COST_CPU] = {"cpu", "CPU", "CPU, as a ratio to none", "Least CPU", UNIT_RATIO},
    [COST_CYCLES] = {"cycles", "Cycles", "Simulated cycles", "Fewest simulated cycles", UNIT_WORK},
};

static enum group group_for(bool answers, bool exact, bool identity, bool deaths)
{
    if (!exact)
        return answers ? GROUP_ESTIMATES : GROUP_NONE;
    return !identity ? GROUP_COUNTS : deaths ? GROUP_DEATHS : GROUP_IDENTITY;
}

enum group group_of(const struct hl_strategy *strategy)
{
    uint32_t answers = strategy->answers;
    return group_for(answers, answers & HL_ANSWERS_EXACT, answers & HL_ANSWERS_IDENTITY,
                     answers & HL_ANSWERS_DEATHS);
}

static bool says_yes(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

static bool did_other_job(const json_t *measurement)
{
    return json_is_false(json_object_get(measurement, "same_job"));
}

struct entrant entrant_of(const json_t *strategy)
{
    const json_t *answers = json_object_get(strategy, "answers");
    const json_t *time = json_object_get(strategy, "time");
    bool exact = strcmp(text_of(answers, "counts"), "exact") == 0;
    bool counts = exact || strcmp(text_of(answers, "counts"), "estimated") == 0;
    double memory = number_of(strategy, "memory_peak_bytes"),
           cycles = number_of(strategy, "cycles");
    struct entrant entrant = {
        .json = strategy,
        .name = text_of(strategy, "name"),
        .group = group_for(counts || says_yes(answers, "bounded"), exact,
                           says_yes(answers, "identity"), says_yes(answers, "deaths")),
        .foreign = isnan(number_of(strategy, "entries_touched")),
        .stopped = !isnan(number_of(strategy, "stopped_after_objects")),
        .has_totals = !isnan(number_of(strategy, "live_bytes")),
        .costs[COST_MEMORY] = {memory, memory, memory},
        .costs[COST_CPU] = {number_of(time, "ratio"), number_of(time, "ratio_low"),
                            number_of(time, "ratio_high"), did_other_job(time)},
        .costs[COST_CYCLES] = {cycles, cycles * (1 - CYCLES_SPREAD), cycles * (1 + CYCLES_SPREAD),
                               did_other_job(json_object_get(strategy, "cachegrind"))},
    };
    while (entrant.verdict < VERDICT_NOT_APPLICABLE &&
           strcmp(text_of(strategy, "verdict"), verdict_name(entrant.verdict)) != 0)
        entrant.verdict++;
    entrant.enters = counts && !entrant.foreign && entrant.verdict != VERDICT_NOT_APPLICABLE;
    entrant.missed_lookups =
        entrant.verdict == VERDICT_EXACT && entrant.group <= GROUP_IDENTITY &&
        number_of(strategy, "lookups_answered") < number_of(strategy, "lookups");
    return entrant;
}

struct figure cost_figure(enum cost cost, double value)
{
    return column_figure((struct column){.value = estimated(cost_names[cost].unit, value)});
}

void read_standings(const json_t *point, struct standings *standings)
{
    const json_t *strategies = json_object_get(point, "strategies");
    standings->count = min_u64(json_array_size(strategies), MAX_COMPARED);
    for (size_t i = 0; i < standings->count; i++)
        standings->entrants[i] = entrant_of(json_array_get(strategies, i));
}

static entrant_set entrants_in(const struct standings *standings, enum group group)
{
    entrant_set set = 0;
    for (size_t i = 0; i < standings->count; i++)
        set |= (entrant_set)(standings->entrants[i].enters && standings->entrants[i].group == group)
               << i;
    return set;
}

/* The first entrant of a set that is not empty. */
static const struct entrant *first_of(const struct standings *standings, entrant_set set)
{
    return &standings->entrants[__builtin_ctz(set)];
}

bool is_contested(const struct standings *standings, enum group group)
{
    return __builtin_popcount(entrants_in(standings, group)) > 1;
}

bool was_measured(const struct standings *standings, enum cost cost)
{
    for (size_t i = 0; i < standings->count; i++)
        if (!isnan(standings->entrants[i].costs[cost].value))
            return true;
    return cost == COST_MEMORY;
}

const char *why_unranked(const struct standings *standings, const struct entrant *entrant)
{
    if (entrant->verdict == VERDICT_UNCHECKED)
        return "gave no answer that could be checked";
    for (entrant_set left = entrants_in(standings, entrant->group); left; left &= left - 1)
        if (entrant->verdict == VERDICT_EXACT &&
            first_of(standings, left)->verdict == VERDICT_ESTIMATE)
            return "follows every object where its rivals follow a share";
    return NULL;
}

/* As why_unranked, but for every reason that keeps an entrant out of the contest for this cost. */
static const char *why_excluded(const struct standings *standings, const struct entrant *entrant,
                                enum cost cost)
{
    if (entrant->foreign)
        return "is an unmodified binary, whose own costs cannot be counted";
    if (entrant->verdict == VERDICT_NOT_APPLICABLE)
        return "cannot run on this source";
    if (entrant->verdict == VERDICT_WRONG)
        return "gave a wrong answer";
    if (!entrant->enters || !entrant->has_totals)
        return entrant->stopped ? "stopped before the end" : "gives no totals for the heap";
    if (why_unranked(standings, entrant))
        return why_unranked(standings, entrant);
    if (isnan(entrant->costs[cost].value))
        return "was not measured";
    if (entrant->costs[cost].of_other_job)
        return "gave another answer or did other work with the referee off";
    if (cost != COST_MEMORY && entrant->missed_lookups)
        return "had no id for some of the objects that were looked up";
    return NULL;
}

entrant_set winners(const struct standings *standings, enum group group, enum cost cost)
{
    const struct measured *best = NULL;
    entrant_set able = 0, set = 0;
    double most_when_stopped = -1;
    for (entrant_set left = entrants_in(standings, group); left; left &= left - 1) {
        const struct entrant *entrant = first_of(standings, left);
        if (entrant->stopped && cost == COST_MEMORY)
            most_when_stopped = fmax(most_when_stopped, entrant->costs[cost].value);
        if (why_excluded(standings, entrant, cost))
            continue;
        able |= left & -left;
        if (!best || entrant->costs[cost].value < best->value)
            best = &entrant->costs[cost];
    }
    if (!best || (is_one(able) && most_when_stopped <= best->value))
        return 0;
    for (; able; able &= able - 1)
        if (!(first_of(standings, able)->costs[cost].low > best->high))
            set |= able & -able;
    return set;
}

static const char *separator_before_next(entrant_set left)
{
    return !left ? "" : is_one(left) ? " and " : ", ";
}

void append_names(struct hl_error *text, const struct standings *standings, entrant_set set)
{
    for (; set; set &= set - 1)
        error_append(text, "%s%s", first_of(standings, set)->name,
                     separator_before_next(set & (set - 1)));
}

json_t *winners_json(const struct standings *standings, enum group end)
{
    json_t *lists = json_object();
    for (enum cost cost = 0; cost < COSTS; cost++) {
        if (!was_measured(standings, cost))
            continue;
        json_t *names = json_array();
        for (enum group group = 0; group < end; group++)
            for (entrant_set set = winners(standings, group, cost); set; set &= set - 1)
                names = json_appended(names, json_string(first_of(standings, set)->name));
        json_object_set_new(lists, cost_names[cost].key, names);
    }
    return lists;
}

json_t *unranked_json(const struct standings *standings, const struct entrant *entrant)
{
    json_t *reasons = json_object();
    for (enum cost cost = 0; cost < COSTS; cost++) {
        const char *reason = why_excluded(standings, entrant, cost);
        if (!reason && !winners(standings, entrant->group, cost))
            reason = "has no rival in its group that could be ranked";
        if (reason && was_measured(standings, cost))
            reasons = json_merged(reasons, json_pack("{s:s}", cost_names[cost].key, reason));
    }
    return reasons;
}

/* Such as "Least CPU: a (1.20x) among those that report every death; b and c tie among the
 * samplers." It is empty if no group has a winner. */
static struct hl_error describe_winners(const struct standings *standings, enum cost cost)
{
    struct hl_error text = {""};
    for (enum group group = 0; group < GROUP_NONE; group++) {
        entrant_set set = winners(standings, group, cost);
        if (!set)
            continue;
        if (text.message[0])
            error_append(&text, "; ");
        else
            error_set(&text, "%s: ", cost_names[cost].the_best);
        append_names(&text, standings, set);
        if (is_one(set))
            error_append(&text, " (%s)",
                         cost_figure(cost, first_of(standings, set)->costs[cost].value).text);
        error_append(&text, "%s among %s", is_one(set) ? "" : " tie", group_names[group].members);
    }
    if (text.message[0])
        error_append(&text, ".");
    return text;
}

json_t *conclusion_json(const struct standings *standings)
{
    json_t *sentences = json_array();
    for (enum cost cost = 0; cost < COSTS; cost++) {
        struct hl_error text = describe_winners(standings, cost);
        if (text.message[0])
            sentences = json_appended(sentences, json_text(text.message));
    }
    if (standings->count < 2)
        return sentences;
    if (json_array_size(sentences) == 0)
        return json_appended(sentences,
                             json_string("No strategy here has a rival that answers the same "
                                         "questions correctly, so none is ranked."));
    if (!was_measured(standings, COST_CPU) && !was_measured(standings, COST_CYCLES))
        return json_appended(sentences,
                             json_string("To rank them by CPU, add --time or --cycles."));
    return sentences;
}
