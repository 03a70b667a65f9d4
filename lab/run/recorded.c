#include "lab/run/recorded.h"

#include "base/clock.h"
#include "profapi/jvmti_events.h"
#include "profilers/registry.h"
#include "trace/recorder.h"

#include <unistd.h>

static void add_warning(struct recorded *recorded, const char *start, const char *end)
{
    error_append(&recorded->warning, "%s%s%s", recorded->warning.message[0] ? "; " : "", start,
                 end);
}

/* A recorded setting that this release does not know is passed over. */
static void inherit_settings(struct settings *settings, const struct settings *inheritable,
                             const char *recorded)
{
    char text[sizeof(struct hl_error)], *rest = text;
    snprintf(text, sizeof text, "%s", recorded);
    for (char *assignment; (assignment = strsep(&rest, " "));) {
        char key[100];
        snprintf(key, sizeof key, "%.*s", (int)strcspn(assignment, "="), assignment);
        if (settings_find(inheritable, key) && !settings_find(settings, key)->assigned)
            settings_assign(settings, assignment, NULL);
    }
}

static hl_status note_toy_settings(struct recorded *recorded, const struct settings *settings)
{
    struct settings toy = {0};
    TRY(vm_declare_settings(&toy));
    for (size_t i = 0; i < toy.count; i++)
        if (settings_find(settings, toy.values[i].setting->key)->assigned)
            add_warning(recorded, toy.values[i].setting->key,
                        " cannot change a recording, but `heaplab export` brings one into the toy");
    return HL_OK;
}

hl_status recorded_open(struct recorded *recorded, struct experiment *experiment,
                        struct hl_error *error)
{
    const char *path = experiment->source.name;
    const struct recording *recording = &recorded->recording;
    *recorded = (struct recorded){.lock = PTHREAD_MUTEX_INITIALIZER};
    experiment->recorded = recorded;
    TRY(recording_read(path, &system_allocator, &recorded->recording, error));
    if (recording->refusal[0])
        return FAIL(error, HL_INVALID, "%s: nothing was recorded: %s", path, recording->refusal);
    recorded->warning = recording->warning;
    if (recording->stop_reason[0])
        add_warning(recorded, "its strategy stopped early, and took no more censuses", "");

    struct settings inheritable = {0};
    TRY(error_from_status(error, strategies_declare_settings(&inheritable)));
    inherit_settings(&experiment->settings, &inheritable, recording->header.settings);
    return error_from_status(error, note_toy_settings(recorded, &experiment->settings));
}

struct landmark answering_point(const struct recording *recording)
{
    return replay_is_spent_by_landmark(recording) ? (struct landmark){0} : recording->settled;
}

static void report_progress(void *user, uint64_t objects)
{
    const struct progress *progress = user;
    if (progress->report)
        progress->report(progress->user, progress->label, objects);
}

static hl_status in_file(const struct rerun *rerun, hl_status status, struct hl_error *error)
{
    if (status != HL_OK)
        error_prefix(error, "%s: ", rerun->experiment->source.name);
    return status;
}

hl_status rerun_open(struct rerun *rerun, const struct experiment *experiment,
                     const struct hl_strategy *strategy, bool checked, struct hl_error *error)
{
    struct replay *replay = &rerun->replay;
    *rerun =
        (struct rerun){experiment, .progress = experiment->progress, .outcome.strategy = strategy};
    rerun->progress.label = strategy ? strategy->name : experiment->source.name;
    TRY(in_file(rerun,
                replay_open(replay, experiment->source.name, &experiment->recorded->recording,
                            &experiment->settings, error),
                error));
    replay->lean = experiment->lean;
    replay->progress = report_progress;
    replay->progress_user = &rerun->progress;
    if (checked && !(rerun->digest = digest_start(&replay->hub)))
        return error_from_status(error, HL_NO_MEMORY);
    if (!strategy)
        return HL_OK;
    replay->hub.next_conduct = experiment->conduct;
    hl_status status = replay_attach(replay, strategy, &experiment->settings, experiment->seed,
                                     &rerun->profiler, error);
    rerun->outcome.declined = status != HL_OK;
    TRY(status);
    if (checked && rerun->profiler->strategy.list) {
        judge_init(&rerun->judge, rerun->profiler, &system_allocator);
        replay->judge = &rerun->judge;
    }
    return HL_OK;
}

void rerun_take_warning(struct rerun *rerun)
{
    struct recorded *recorded = rerun->experiment->recorded;
    const struct contract *contract = &rerun->replay.contract;
    pthread_mutex_lock(&recorded->lock);
    if (contract->breaches && !recorded->breach_noted)
        add_warning(recorded, "its events break the runtime's contract, so results may be wrong: ",
                    contract->first_breach.message);
    recorded->breach_noted |= contract->breaches > 0;
    rerun->outcome.warning = recorded->warning.message[0] ? recorded->warning.message : NULL;
    pthread_mutex_unlock(&recorded->lock);
}

static hl_status rerun_to_landmark(struct rerun *rerun, struct hl_error *error)
{
    TRY(in_file(rerun, replay_to_landmark(&rerun->replay, error), error));
    rerun_take_warning(rerun);
    return HL_OK;
}

static void take_answers(struct rerun *rerun)
{
    const struct object_totals *present = &rerun->replay.contract.present;
    rerun->outcome.truth.live_objects = present->objects;
    rerun->outcome.truth.live_bytes = present->bytes;
    if (rerun->profiler)
        outcome_conclude(&rerun->outcome, rerun->profiler, NULL);
}

/* A strategy that stops because the recording lacks something is not at fault. */
static void conclude(struct rerun *rerun)
{
    const struct replay *replay = &rerun->replay;
    struct outcome *outcome = &rerun->outcome;
    struct hl_live answer = outcome->live;
    outcome_conclude(outcome, rerun->profiler, replay->judge);
    outcome->live = answer;
    bool refused =
        replay->refusal.message[0] && (rerun->profiler->stopped == HL_UNSUPPORTED ||
                                       (rerun->profiler->strategy.list && !outcome->answered));
    if (refused) {
        outcome->verdict = VERDICT_NOT_APPLICABLE;
        outcome->stopped = false;
        outcome->note = replay->refusal;
    }
}

hl_status rerun_play(struct rerun *rerun, struct hl_error *error)
{
    struct replay *replay = &rerun->replay;
    struct outcome *outcome = &rerun->outcome;
    bool pauses = rerun->digest && answering_point(replay->recording).kind != LANDMARK_NONE;
    uint64_t started = thread_cpu_ns();
    if (pauses) {
        TRY(rerun_to_landmark(rerun, error));
        take_answers(rerun);
    }
    TRY(in_file(rerun, replay_to_end(replay, error), error));
    outcome->cpu_ns = thread_cpu_ns() - started;
    if (rerun->judge.out_of_memory)
        return FAIL(error, HL_NO_MEMORY, "the judge ran out of memory");
    if (rerun->profiler && rerun->profiler->stopped == HL_NO_MEMORY)
        return FAIL(error, HL_NO_MEMORY, "%s", rerun->profiler->stop_reason.message);
    rerun_take_warning(rerun);
    if (!pauses)
        take_answers(rerun);

    outcome->collections = finished_collections(replay->recording);
    outcome->truth.objects_allocated = replay->contract.born.objects;
    outcome->truth.bytes_allocated = replay->contract.born.bytes;
    if (rerun->digest) {
        digest_add(rerun->digest, &outcome->truth, sizeof outcome->truth);
        outcome->digest = digest_value(rerun->digest);
    }
    if (rerun->profiler)
        conclude(rerun);
    outcome->needs_heap = replay->needs_heap;
    return HL_OK;
}

void rerun_close(struct rerun *rerun)
{
    if (rerun->replay.judge)
        judge_destroy(&rerun->judge);
    replay_close(&rerun->replay);
    digest_free(rerun->digest);
}

hl_status rerun_run(const struct experiment *experiment, const struct hl_strategy *strategy,
                    bool checked, struct outcome *outcome, struct hl_error *error)
{
    struct rerun rerun;
    hl_status status = rerun_open(&rerun, experiment, strategy, checked, error);
    if (status == HL_OK)
        status = rerun_play(&rerun, error);
    else
        status = outcome_excuse(&rerun.outcome, status, error);
    *outcome = rerun.outcome;
    rerun_close(&rerun);
    return status;
}

static hl_status play_and_record(struct trial *trial, int file, struct hl_error *error)
{
    const struct experiment *experiment = trial->experiment;
    const struct outcome *outcome = &trial->outcome;
    struct hub *hub = vm_hub(trial->vm);
    struct recorder *recorder;
    struct recorder_options options = {.file = file,
                                       .runtime = RECORDED_TOY,
                                       .runtime_name = "the toy VM",
                                       .program = experiment->source.name,
                                       .seed = experiment->seed,
                                       .calls = experiment->calls,
                                       .subject = trial->profiler};
    TRY(recorder_attach(hub, &options, &recorder, error));
    /* The toy starts each profiler as it is attached. */
    jvmti_vm_init(hub->control, profiler_bit(recorder_profiler(recorder)));
    TRY(trial_play(trial, error));
    if (outcome->warning)
        recorder_note(recorder, outcome->warning);
    recorder_census(recorder, hub->control);
    return recorder_finish(recorder, error);
}

hl_status record_toy_run(const struct experiment *experiment, const struct hl_strategy *strategy,
                         int file, struct hl_error *error)
{
    if (settings_find(&experiment->settings, "vm.attach")->value) {
        close(file);
        return FAIL(error, HL_INVALID,
                    "a recording or an export must hold the program from its start, so leave out "
                    "vm.attach");
    }
    /* One that tracks nothing is recorded for its collections, of which the CLR tells more. */
    struct hl_strategy on_clr = *strategy;
    on_clr.jvmti = NULL;
    if (!strategy->answers && strategy->clr &&
        !settings_find(&experiment->settings, "profiler.surface")->assigned)
        strategy = &on_clr;
    struct trial trial;
    hl_status status = trial_open(&trial, experiment, strategy, false, error);
    if (status == HL_OK)
        status = play_and_record(&trial, file, error);
    else
        close(file);
    trial_close(&trial);
    return status;
}
