#include "lab/compare/compare.h"

#include "base/sort.h"
#include "lab/run/child.h"
#include "lab/run/jobs.h"

#include <fcntl.h>
#include <heaplab/strategies.h>
#include <unistd.h>

static hl_status run_here(void *checked, const struct experiment *experiment,
                          const struct hl_strategy *strategy, struct outcome *outcome,
                          struct hl_error *error)
{
    return source_run(experiment, &(struct run_request){strategy, *(bool *)checked}, outcome,
                      error);
}

/* What a foreign binary prints is no part of the result, and is shown only once. */
static hl_status run_once(const struct experiment *experiment, const struct hl_strategy *strategy,
                          bool checked, struct outcome *outcome, struct hl_error *error)
{
    if (!foreign_behind(strategy))
        return run_here(&checked, experiment, strategy, outcome, error);
    int nowhere = checked ? -1 : open("/dev/null", O_WRONLY | O_CLOEXEC);
    struct isolated_run run = {experiment, strategy, run_here, &checked,
                               nowhere > 0 ? nowhere : STDERR_FILENO};
    hl_status status = run_isolated(&run, outcome, error);
    if (nowhere > 0)
        close(nowhere);
    return status;
}

static hl_status summarise(uint64_t times[], unsigned runs, struct timing *timing)
{
    if (!sort_by_key(&system_allocator, times, runs, sizeof *times))
        return HL_NO_MEMORY;
    *timing = (struct timing){runs, (times[(runs - 1) / 2] + times[runs / 2]) / 2, times[0],
                              times[runs - 1], 0};
    return HL_OK;
}

/* One at a time and round by round, so that a slow spell of the machine falls on all strategies
 * alike. */
static hl_status time_all(const struct experiment *experiment, struct outcome *outcomes[],
                          size_t count, struct hl_error *error)
{
    unsigned runs = (unsigned)settings_get(&experiment->settings, &timed_runs_setting);
    uint64_t times[MAX_COMPARED + 1][MAX_TIMED_RUNS] = {0};
    /* All or none, since the ratios must have one baseline. */
    struct experiment timing_alone = *experiment;
    timing_alone.lean = true;
    for (size_t i = 0; i < count; i++)
        timing_alone.lean &= !outcomes[i]->needs_heap;
    for (unsigned run = 0; run < runs; run++) {
        for (size_t i = 0; i < count; i++) {
            struct outcome timed;
            TRY(run_once(&timing_alone, outcomes[i]->strategy, false, &timed, error));
            if (timed.foreign && timed.foreign->crashed)
                return FAIL(error, HL_INVALID, "while timing %s: %.1000s", timed.strategy->name,
                            timed.note.message);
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

/* The baseline comes first. */
struct line_up {
    const struct experiment *experiment;
    struct outcome *outcomes[MAX_COMPARED + 1];
    size_t count;
};

static hl_status referee_one(void *user, size_t index, struct hl_error *error)
{
    const struct line_up *line_up = user;
    struct outcome *outcome = line_up->outcomes[index];
    hl_status status = run_once(line_up->experiment, outcome->strategy, true, outcome, error);
    if (status != HL_OK && index > 0)
        error_prefix(error, "under %s: ", outcome->strategy->name);
    return status;
}

hl_status compare(const struct experiment *experiment, const struct strategy_list *strategies,
                  bool timed, struct comparison *comparison, struct hl_error *error)
{
    *comparison = (struct comparison){
        .source = experiment->source.name,
        .seed = experiment->seed,
        .settings = &experiment->settings,
        .recording = experiment->traits.recording,
        .timed = timed,
        .count = strategies->count,
    };
    struct outcome unlisted = {.strategy = hl_strategy_named("none")};
    struct line_up line_up = {experiment, {&unlisted}, 1};
    for (size_t i = 0; i < strategies->count; i++) {
        comparison->outcomes[i].strategy = strategies->items[i];
        line_up.outcomes[strategies->items[i] == unlisted.strategy ? 0 : line_up.count++] =
            &comparison->outcomes[i];
    }
    size_t at_once = 0;
    while (at_once < line_up.count && !foreign_behind(line_up.outcomes[at_once]->strategy))
        at_once++;
    TRY(run_jobs(at_once, experiment->jobs, referee_one, &line_up, error));
    for (size_t i = at_once; i < line_up.count; i++)
        TRY(referee_one(&line_up, i, error));
    comparison->truth = line_up.outcomes[0]->truth;
    comparison->warning = line_up.outcomes[0]->warning;

    size_t finishers = 0;
    for (size_t i = 0; i < line_up.count; i++)
        if (line_up.outcomes[i]->verdict != VERDICT_NOT_APPLICABLE && !line_up.outcomes[i]->stopped)
            line_up.outcomes[finishers++] = line_up.outcomes[i];
    return timed ? time_all(experiment, line_up.outcomes, finishers, error) : HL_OK;
}
