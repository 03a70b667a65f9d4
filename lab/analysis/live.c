#include "lab/analysis/live.h"

#include "trace/type_tallies.h"

#include <heaplab/strategies.h>
#include <stdlib.h>

/* Classes of one name, as from two class loaders, share a row. */
static bool add_row(struct live_set *set, struct census_row row)
{
    uint32_t index;
    if (!names_intern(&system_allocator, &set->names, row.type, strlen(row.type), &index) ||
        !vec_extend(&system_allocator, &set->types, (size_t)index + 1))
        return false;
    struct census_row *sum = &set->types.items[index];
    sum->type = set->names.texts.items[index];
    sum->objects += row.objects;
    sum->bytes += row.bytes;
    return true;
}

static const char *class_name(const hl_profiler *profiler, hl_class_id type)
{
    struct hl_env *env = &profiler->hub->control->envs[profiler->index].public;
    const char *name;
    hl_status status =
        (env->clr ? env->clr->GetClassName : env->jvmti->GetClassName)(env, type, &name);
    return status == HL_OK ? name : "(unknown)";
}

static hl_status ask(hl_profiler *profiler, struct live_set *set, struct hl_error *error)
{
    struct type_tallies tallies = {.allocator = &system_allocator};
    hl_status status = hl_profiler_list(profiler, type_tallies_add, &tallies);
    for (size_t i = 0; i < tallies.types.count; i++) {
        const struct type_tally *each = &tallies.types.items[i];
        tallies.out_of_memory |=
            !add_row(set, (struct census_row){class_name(profiler, each->type), each->tally.objects,
                                              each->tally.bytes});
    }
    set->estimates = !profiler_is_exact(profiler);
    set->total = tally_result(&tallies.total, profiler);
    type_tallies_free(&tallies);
    if (profiler->stopped != HL_OK)
        return FAIL(error, status, "%s", profiler->stop_reason.message);
    return error_from_status(error, tallies.out_of_memory ? HL_NO_MEMORY : status);
}

static hl_status from_toy(const struct experiment *experiment, const struct hl_strategy *strategy,
                          struct live_set *set, struct hl_error *error)
{
    struct trial trial;
    hl_status status = trial_open(&trial, experiment, strategy, false, error);
    if (status == HL_OK)
        status = trial_play(&trial, error);
    if (status == HL_OK)
        status = ask(trial.profiler, set, error);
    set->as_of = (struct landmark){LANDMARK_FULL_COLLECTION, 0, trial.outcome.collections};
    set->warning = trial.outcome.warning;
    trial_close(&trial);
    return status;
}

static hl_status from_replay(const struct experiment *experiment,
                             const struct hl_strategy *strategy, struct live_set *set,
                             struct hl_error *error)
{
    struct rerun rerun;
    hl_status status = rerun_open(&rerun, experiment, strategy, false, error);
    if (status == HL_OK)
        status = rerun_to_landmark(&rerun, error);
    if (status == HL_OK)
        status = ask(rerun.profiler, set, error);
    if (status == HL_UNSUPPORTED)
        error_prefix(error, "%s: %s cannot run on it: ", experiment->source.name, strategy->name);
    set->as_of = experiment->recorded->recording.settled;
    rerun_close(&rerun);
    return status;
}

static hl_status from_census(const struct recording *recording, struct live_set *set,
                             struct hl_error *error)
{
    const struct census *census = &recording->census;
    for (size_t i = 0; i < census->rows.count; i++)
        if (!add_row(set, census->rows.items[i]))
            return error_from_status(error, HL_NO_MEMORY);
    set->total = census->live;
    set->estimates = census->live.high > census->live.low;
    set->as_of = (struct landmark){LANDMARK_CENSUS, 0, census->collections};
    return HL_OK;
}

static hl_status from_recording(const struct experiment *experiment,
                                const struct hl_strategy *strategy, bool may_use_census,
                                struct live_set *set, struct hl_error *error)
{
    const struct recording *recording = &experiment->recorded->recording;
    const char *path = experiment->source.name, *own = recording->header.strategy;
    set->strategy = strategy ? strategy->name : own;
    if (!strategy && !recording->header.answers)
        return FAIL(error, HL_INVALID,
                    "%s: it was recorded with the strategy %s, which tracks no objects; record "
                    "with another --strategy",
                    path, own);
    if (recording->settled.kind == LANDMARK_NONE)
        return FAIL(error, HL_NOT_FOUND,
                    "%s: it holds no full collection, so nothing tells the living from garbage; "
                    "record with --snapshot-every TIME, or have the program call %s",
                    path,
                    recording->header.runtime == RECORDED_JVM ? "System.gc()" : "GC.Collect()");

    bool has_census = may_use_census && recording->census.answered && !strcmp(set->strategy, own);
    if (has_census && recording->settled.kind == LANDMARK_CENSUS)
        return from_census(recording, set, error);
    strategy = strategy ? strategy : hl_strategy_named(own);
    hl_status status = HL_UNSUPPORTED;
    if (strategy)
        status = from_replay(experiment, strategy, set, error);
    else
        error_set(error, "%s: its strategy, %s, is not built in; choose one with --strategy", path,
                  own);
    /* An earlier census is better than no answer. */
    return status == HL_UNSUPPORTED && has_census ? from_census(recording, set, error) : status;
}

static int most_bytes_first(const void *left, const void *right)
{
    const struct census_row *a = left, *b = right;
    return a->bytes > b->bytes ? -1 : a->bytes < b->bytes ? 1 : strcmp(a->type, b->type);
}

hl_status live_find(const struct experiment *experiment, const struct hl_strategy *strategy,
                    bool may_use_census, struct live_set *set, struct hl_error *error)
{
    const struct recorded *recorded = experiment->recorded;
    *set = (struct live_set){0};
    if (strategy && !strategy->list)
        return FAIL(error, HL_INVALID, "the strategy %s tracks no objects", strategy->name);
    if (recorded) {
        TRY(from_recording(experiment, strategy, may_use_census, set, error));
        set->warning = recorded->warning.message[0] ? recorded->warning.message : NULL;
    } else {
        strategy = strategy ? strategy : hl_strategy_named("side-table");
        set->strategy = strategy->name;
        TRY(from_toy(experiment, strategy, set, error));
    }
    uint32_t answers = strategy ? strategy->answers : (uint32_t)recorded->recording.header.answers;
    set->samples_only = !gives_totals(&(struct hl_strategy){.answers = answers});
    if (set->types.count)
        qsort(set->types.items, set->types.count, sizeof *set->types.items, most_bytes_first);
    return HL_OK;
}

void live_free(struct live_set *set)
{
    vec_free(&system_allocator, &set->types);
    names_free(&system_allocator, &set->names);
}
