#include "lab/run/recorded.h"

#include "base/clock.h"
#include "lab/run/digest.h"
#include "lab/run/heap_query.h"
#include "profilers/registry.h"
#include "toyvm/host.h"

#include <math.h>

const struct source_kind recording_file = {".hlt", "a recording, from `heaplab record`",
                                           replay_settings, NULL};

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
                        " cannot change a recording, but `heaplab export` turns one into a source "
                        "for the toy");
    return HL_OK;
}

static struct source_traits traits_of(const struct recording *recording)
{
    const struct recording_header *header = &recording->header;
    return (struct source_traits){
        .runtime = header->runtime,
        .is_fixed = true,
        .lacks_objects = !replay_sees_everything(recording),
        .lacks_start = header->captured & CAPTURED_ATTACHED,
        .lacks_sites = !(header->captured & (CAPTURED_SITES | CAPTURED_STACKS)),
        .lacks_calls = !(header->captured & CAPTURED_CALLS),
        .lacks_times = !(header->captured & CAPTURED_TIMES),
        /* The interval that version 1 stored for a share took no account of sizes. */
        .has_unsound_shares = header->version == 1,
        .strategy = header->strategy,
        .answers = header->answers,
        .recording = recording,
    };
}

static hl_status load(struct experiment *experiment, bool seed_given, struct hl_error *error)
{
    const char *path = experiment->source.name;
    struct recorded *recorded = experiment->recorded =
        memory_zeroed(&system_allocator, sizeof *recorded);
    if (!recorded)
        return error_from_status(error, HL_NO_MEMORY);
    const struct recording *recording = &recorded->recording;
    pthread_mutex_init(&recorded->lock, NULL);
    TRY(recording_read(path, &system_allocator, &recorded->recording, error));
    if (recording->refusal[0])
        return FAIL(error, HL_INVALID, "%s: nothing was recorded: %s", path, recording->refusal);
    experiment->traits = traits_of(recording);
    if (!seed_given)
        experiment->seed = recording->header.seed;
    recorded->warning = recording->warning;
    if (recording->stop_reason[0])
        add_warning(recorded, "its strategy stopped early, and took no more censuses", "");

    struct settings inheritable = {0};
    TRY(error_from_status(error, strategies_declare_settings(&inheritable)));
    inherit_settings(&experiment->settings, &inheritable, recording->header.settings);
    if (recording->header.runtime == RECORDED_CLR &&
        !settings_find(&experiment->settings, tag_bytes_setting.key)->assigned)
        settings_set(&experiment->settings, &tag_bytes_setting, TAG_IN_SPARE_WORD);
    return error_from_status(error, note_toy_settings(recorded, &experiment->settings));
}

static void unload(struct experiment *experiment)
{
    if (experiment->recorded)
        recording_free(&experiment->recorded->recording);
    memory_free(&system_allocator, experiment->recorded, sizeof *experiment->recorded);
    experiment->recorded = NULL;
}

static const char *warning(const struct experiment *experiment)
{
    const struct recorded *recorded = experiment->recorded;
    return recorded && recorded->warning.message[0] ? recorded->warning.message : NULL;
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
    rerun->outcome.warning = source_warning(rerun->experiment);
    pthread_mutex_unlock(&recorded->lock);
}

static hl_status rerun_to_landmark(struct rerun *rerun, struct hl_error *error)
{
    struct replay *replay = &rerun->replay;
    uint64_t records = min_u64(replay->recording->settled.record, replay->recording->whole_records);
    TRY(in_file(rerun, lookups_replay_until(&rerun->lookups, replay, records, error), error));
    TRY(in_file(rerun, replay_to_landmark(replay, error), error));
    rerun_take_warning(rerun);
    return HL_OK;
}

static void take_truth(struct rerun *rerun)
{
    const struct object_totals *present = &rerun->replay.contract.present;
    rerun->outcome.truth.live_objects = present->objects;
    rerun->outcome.truth.live_bytes = present->bytes;
}

/* A strategy that stops because the recording lacks something is not at fault. */
static void conclude(struct rerun *rerun, bool answered_earlier)
{
    const struct replay *replay = &rerun->replay;
    struct outcome *outcome = &rerun->outcome;
    struct hl_live answer = outcome->live;
    outcome_conclude(outcome, rerun->profiler, replay->judge);
    if (answered_earlier)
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
    lookups_init(&rerun->lookups, &rerun->experiment->settings, rerun->experiment->seed,
                 rerun->profiler, &outcome->lookups);
    if (rerun->lookups.rate && !replay->contract.has_ranges)
        return FAIL(error, HL_INVALID,
                    "%s: %s needs a recording of every object on .NET or the toy",
                    rerun->experiment->source.name, lookup_rate_setting.key);
    replay->needs_heap |= rerun->lookups.rate > 0;
    uint64_t started = thread_cpu_ns();
    if (pauses) {
        TRY(rerun_to_landmark(rerun, error));
        take_truth(rerun);
        if (rerun->profiler)
            outcome_conclude(outcome, rerun->profiler, NULL);
    }
    uint64_t records = replay->recording->whole_records;
    TRY(in_file(rerun, lookups_replay_until(&rerun->lookups, replay, records, error), error));
    TRY(in_file(rerun, replay_to_end(replay, error), error));
    outcome->cpu_ns = thread_cpu_ns() - started;
    if (rerun->judge.out_of_memory)
        return FAIL(error, HL_NO_MEMORY, "the judge ran out of memory");
    if (rerun->profiler && rerun->profiler->stopped == HL_NO_MEMORY)
        return FAIL(error, HL_NO_MEMORY, "%s", rerun->profiler->stop_reason.message);
    rerun_take_warning(rerun);
    if (!pauses)
        take_truth(rerun);

    outcome->collections = finished_collections(replay->recording);
    outcome->truth.objects_allocated = replay->contract.born.objects;
    outcome->truth.bytes_allocated = replay->contract.born.bytes;
    outcome->heap = (struct heap_summary){outcome->truth, replay->contract.surface == SURFACE_CLR};
    const struct collection_figures *figures = &replay->contract.figures;
    memcpy(outcome->heap.collections, figures->collections, sizeof outcome->heap.collections);
    outcome->heap.survival = figures->gen0_examined
                                 ? (double)figures->gen0_surviving / (double)figures->gen0_examined
                                 : NAN;
    outcome->heap.objects_per_range =
        objects_per_range(figures->uninduced_survivors, figures->uninduced_ranges);
    if (rerun->digest) {
        digest_add(rerun->digest, &outcome->truth, sizeof outcome->truth);
        outcome->digest = digest_value(rerun->digest);
    }
    if (rerun->profiler)
        conclude(rerun, pauses);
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

static hl_status run(const struct experiment *experiment, const struct run_request *request,
                     struct outcome *outcome, struct hl_error *error)
{
    struct rerun rerun;
    hl_status status = rerun_open(&rerun, experiment, request->strategy, request->checked, error);
    if (status == HL_OK)
        status = rerun_play(&rerun, error);
    *outcome = rerun.outcome;
    rerun_close(&rerun);
    return status;
}

static hl_status record(const struct experiment *experiment, const struct record_request *request,
                        struct record_file *file, struct hl_error *error)
{
    (void)request, (void)error;
    file->path = experiment->source.name;
    file->warning = source_warning(experiment);
    return HL_OK;
}

const struct source_driver recording_driver = {load,
                                               unload,
                                               warning,
                                               run,
                                               record,
                                               recording_read_graph,
                                               recording_list_collections,
                                               recording_stop_at_collections};
