#include "lab/compare/compare.h"

#include "lab/command/command.h"
#include "lab/run/child.h"
#include "lab/run/jobs.h"

#include <fcntl.h>
#include <heaplab/strategies.h>
#include <unistd.h>

static hl_status run_here(void *checked, const struct experiment *experiment,
                          const struct hl_strategy *strategy, struct outcome *outcome,
                          struct hl_error *error)
{
    struct run_request request = {strategy, *(bool *)checked, .times_pauses = !*(bool *)checked};
    return (request.checked ? run_watching_for_hang : source_run)(experiment, &request, outcome,
                                                                  error);
}

hl_status run_once(const struct experiment *experiment, const struct hl_strategy *strategy,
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
                  struct measures measures, struct comparison *comparison, struct hl_error *error)
{
    *comparison = (struct comparison){
        .source = experiment->source.name,
        .seed = experiment->seed,
        .settings = &experiment->settings,
        .recording = experiment->traits.recording,
        .timed = measures.time,
        .simulated = measures.cycles,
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
    comparison->survival = line_up.outcomes[0]->heap.survival;
    comparison->objects_per_range = line_up.outcomes[0]->heap.objects_per_range;
    comparison->warning = line_up.outcomes[0]->warning;

    size_t finishers = 0;
    for (size_t i = 0; i < line_up.count; i++)
        if (line_up.outcomes[i]->verdict != VERDICT_NOT_APPLICABLE && !line_up.outcomes[i]->stopped)
            line_up.outcomes[finishers++] = line_up.outcomes[i];
    if (measures.cycles)
        TRY(simulate_all(experiment, measures.plugin_paths, line_up.outcomes, finishers, error));
    return measures.time ? time_all(experiment, line_up.outcomes, finishers, error) : HL_OK;
}
