/* A program for the toy as a source. Every question is answered by playing it on a fresh VM. */
#include "lab/run/heap_query.h"
#include "lab/run/trial.h"
#include "trace/toy_recording.h"
#include "workloads/scenario.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

static hl_status load(struct experiment *experiment, bool seed_given, struct hl_error *error)
{
    struct source *source = &experiment->source;
    source->kept = source->kind->keep ? source->kind->keep(source->name) : NULL;
    if (source->kind != &scenario_file)
        return HL_OK;
    return scenario_configure(source->name, &experiment->settings, &experiment->seed, seed_given,
                              error);
}

static void unload(struct experiment *experiment)
{
    if (experiment->source.kept)
        experiment->source.kind->forget(experiment->source.kept);
    experiment->source.kept = NULL;
}

static hl_status run(const struct experiment *experiment, const struct run_request *request,
                     struct outcome *outcome, struct hl_error *error)
{
    struct trial trial;
    hl_status status = trial_open(&trial, experiment, request->strategy, request->checked, error);
    trial.player.may_lose_objects = request->may_lose_objects;
    trial.player.transcript = request->transcript;
    trial.player.questions = request->questions;
    if (status == HL_OK && request->times_pauses)
        trial_time_pauses(&trial);
    if (status == HL_OK)
        status = trial_play(&trial, error);
    *outcome = trial.outcome;
    outcome->expectations = trial.player.expectations;
    trial_close(&trial);
    return status;
}

/* The recorder keeps what its subject hears of. So without objects, that is one which is deaf. */
static hl_status play_and_record(struct trial *trial, const struct record_request *request,
                                 int file, struct hl_error *error)
{
    static const struct hl_clr_callbacks no_callbacks = {.size = sizeof no_callbacks};
    static const struct hl_strategy deaf = {sizeof deaf, "none", .clr = &no_callbacks};
    const struct experiment *experiment = trial->experiment;
    struct recorder *recorder;
    struct recorder_options options = {.program = experiment->source.name,
                                       .calls = experiment->calls,
                                       .timed = request->timed,
                                       .subject = trial->profiler};
    TRY(request->with_objects
            ? toy_recording_check(vm_hub(trial->vm), error)
            : vm_attach(trial->vm, &deaf, &experiment->settings, &options.subject, error));
    options.file = dup(file);
    TRY(toy_recording_start(options, &recorder, error));
    TRY(trial_play(trial, error));
    if (trial->outcome.warning)
        recorder_note(recorder, trial->outcome.warning);
    return toy_recording_finish(recorder, error);
}

hl_status record_toy_run(const struct experiment *experiment, const struct record_request *request,
                         int file, const char **warning, struct hl_error *error)
{
    const struct hl_strategy *strategy = request->strategy;
    /* One that tracks nothing is recorded for its collections, of which the CLR tells more. */
    struct hl_strategy on_clr;
    if (request->with_objects && !strategy->answers && strategy->clr &&
        !settings_find(&experiment->settings, "profiler.surface")->assigned) {
        on_clr = *strategy;
        on_clr.jvmti = NULL;
        strategy = &on_clr;
    }
    struct trial trial;
    hl_status status = trial_open(&trial, experiment, strategy, false, error);
    if (status == HL_OK)
        status = play_and_record(&trial, request, file, error);
    if (warning)
        *warning = trial.outcome.warning;
    trial_close(&trial);
    return status;
}

static hl_status record(const struct experiment *experiment, const struct record_request *request,
                        struct record_file *file, struct hl_error *error)
{
    file->scratch = memfd_create("heaplab events", MFD_CLOEXEC);
    if (file->scratch < 0)
        return FAIL(error, HL_IO, "cannot hold the run's events: %s", strerror(errno));
    snprintf(file->scratch_path, sizeof file->scratch_path, "/proc/self/fd/%d", file->scratch);
    file->path = file->scratch_path;
    return record_toy_run(experiment, request, file->scratch, &file->warning, error);
}

const struct source_driver toy_driver = {load,
                                         unload,
                                         .run = run,
                                         record,
                                         toy_read_graph,
                                         toy_list_collections,
                                         toy_stop_at_collections};
