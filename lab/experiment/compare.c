#include "lab/experiment/compare.h"

#include "base/sort.h"

#include <heaplab/strategies.h>

enum { MAX_TIMED_RUNS = 99 };

static const struct hl_setting runs_setting =
    HL_SETTING(COUNT, "time.runs", "how many times --time runs each strategy", .initial = 5,
               .min = 1, .max = MAX_TIMED_RUNS);

const struct hl_setting *const compare_settings[] = {&runs_setting, NULL};

static hl_status summarise(uint64_t times[], unsigned runs, struct timing *timing)
{
    if (!sort_by_key(&system_allocator, times, runs, sizeof *times))
        return HL_NO_MEMORY;
    *timing = (struct timing){runs, (times[(runs - 1) / 2] + times[runs / 2]) / 2, times[0],
                              times[runs - 1], 0};
    return HL_OK;
}

/* Round by round, so that a slow spell of the machine falls on all strategies alike. */
static hl_status time_all(const struct experiment *experiment, struct outcome *outcomes[],
                          size_t count, struct hl_error *error)
{
    unsigned runs = (unsigned)settings_get(&experiment->settings, &runs_setting);
    uint64_t times[MAX_COMPARED + 1][MAX_TIMED_RUNS] = {0};
    for (unsigned run = 0; run < runs; run++) {
        for (size_t i = 0; i < count; i++) {
            struct outcome timed;
            TRY(trial_run(experiment, outcomes[i]->strategy, false, &timed, error));
            times[i][run] = timed.cpu_ns;
        }
    }
    for (size_t i = 0; i < count; i++) {
        struct timing *timing = &outcomes[i]->timing;
        TRY(error_from_status(error, summarise(times[i], runs, timing)));
        timing->ratio =
            (double)timing->median_ns / (double)max_u64(outcomes[0]->timing.median_ns, 1);
    }
    return HL_OK;
}

hl_status compare(const struct experiment *experiment, const struct strategy_list *strategies,
                  bool timed, struct comparison *comparison, struct hl_error *error)
{
    struct outcome baseline;
    TRY(trial_run(experiment, hl_strategy_named("none"), true, &baseline, error));
    *comparison = (struct comparison){
        .source = experiment->source.name,
        .seed = experiment->seed,
        .settings = &experiment->settings,
        .truth = baseline.truth,
        .warning = baseline.warning,
        .count = strategies->count,
    };

    struct outcome *to_time[MAX_COMPARED + 1] = {&baseline};
    size_t timed_count = 1;
    for (size_t i = 0; i < strategies->count; i++) {
        struct outcome *outcome = &comparison->outcomes[i];
        if (strategies->items[i] == baseline.strategy) {
            *outcome = baseline;
            to_time[0] = outcome;
            continue;
        }
        hl_status status = trial_run(experiment, strategies->items[i], true, outcome, error);
        if (status != HL_OK) {
            error_prefix(error, "under %s: ", strategies->items[i]->name);
            return status;
        }
        if (outcome->verdict != VERDICT_NOT_APPLICABLE && !outcome->stopped)
            to_time[timed_count++] = outcome;
    }
    return timed ? time_all(experiment, to_time, timed_count, error) : HL_OK;
}
