/* What is done about a failure: it is laid at the right door, made small, and told. */
#include "lab/check/check.h"
#include "lab/command/scenarios.h"

#include <heaplab/strategies.h>

enum { LEAST_LIMIT_MS = 100, SHORT_ENOUGH = 20, MOST_COPIED = 1000000 };

struct op_copier {
    struct failure *failure;
    struct check_case *test;
    size_t wanted;
};

static hl_status copy_op(void *user, const struct op *op, hl_ref created, struct hl_error *error)
{
    (void)created;
    (void)error;
    struct op_copier *copier = user;
    struct op copy = *op;
    struct names *names = &copier->failure->names;
    uint32_t index;
    if (op->name) {
        if (!names_intern(&system_allocator, names, op->name, strlen(op->name), &index))
            return HL_NO_MEMORY;
        copy.name = names->texts.items[index];
    }
    if (!vec_push(&system_allocator, &copier->test->ops, copy))
        return HL_NO_MEMORY;
    return copier->test->ops.count < copier->wanted ? HL_OK : HL_LIMIT;
}

/* A source can be shrunk as the list of what it does with no profiler, if that fails alike. */
static hl_status replace_source(struct bench bench, struct failure *failure,
                                struct attempt *scratch, struct hl_error *error)
{
    const struct experiment *experiment = failure->origin;
    struct check_case listed = {.settings = experiment->settings, .seed = experiment->seed};
    struct op_copier copier = {failure, &listed, failure->attempt.played};
    struct trial trial;
    hl_status status = trial_open(&trial, experiment, NULL, false, error);
    trial.player.observer = (struct op_observer){.after = copy_op, .user = &copier};
    if (status == HL_OK)
        experiment->source.kind->play(&trial.player, experiment->source.name);
    trial_close(&trial);
    bench.source = NULL;
    if (status == HL_OK)
        status = attempt_run(&bench, &listed, NULL, scratch, error);
    if (status != HL_OK || !finding_stands_for(&scratch->finding, &failure->attempt.finding)) {
        case_free(&listed);
        return status;
    }
    failure->test = listed;
    failure->source = NULL;
    failure->attempt = *scratch;
    return HL_OK;
}

/* The first telling finds out which object matters, and the second marks it. */
static hl_status tell(const struct bench *bench, struct failure *failure, struct attempt *told,
                      struct hl_error *error)
{
    TRY(attempt_run(bench, &failure->test, &(struct telling){0}, told, error));
    if (told->finding.object) {
        struct telling telling = {told->finding.object, story_gap(&told->story) > 0};
        TRY(attempt_run(bench, &failure->test, &telling, told, error));
    }
    failure->repeats =
        told->finding.kind && finding_stands_for(&told->finding, &failure->attempt.finding);
    if (failure->repeats)
        failure->attempt = *told;
    return HL_OK;
}

struct shrinking {
    struct bench bench;
    struct attempt *failure, *scratch;
};

static struct case_run run_of(const struct attempt *attempt, bool fails_alike)
{
    return (struct case_run){fails_alike, attempt->finding.kind == FOUND_HANG, attempt->played,
                             attempt->interval};
}

static hl_status try_smaller(void *user, const struct check_case *test, struct case_run *run,
                             struct hl_error *error)
{
    struct shrinking *shrinking = user;
    struct attempt *attempt = shrinking->scratch;
    TRY(attempt_run(&shrinking->bench, test, NULL, attempt, error));
    *run = run_of(attempt, attempt->corrupt == shrinking->failure->corrupt &&
                               finding_stands_for(&attempt->finding, &shrinking->failure->finding));
    if (run->fails_alike)
        *shrinking->failure = *attempt;
    return HL_OK;
}

static bool is_fatal(const struct attempt *attempt)
{
    return attempt->finding.kind == FOUND_CRASH || attempt->finding.kind == FOUND_HANG;
}

/* A crash or hang is not the profiler's fault if the toy fails as early without it. That run is
 * then the one to investigate, and the bench is changed to suit. */
static hl_status try_without_profiler(struct bench *bench, struct failure *failure,
                                      struct attempt *scratch, bool *fails_alone,
                                      struct hl_error *error)
{
    struct bench alone = *bench;
    alone.strategy = hl_strategy_named("none");
    alone.aside = NULL;
    TRY(attempt_run(&alone, &failure->test, NULL, scratch, error));
    *fails_alone =
        (is_fatal(scratch) || scratch->corrupt) && scratch->played <= failure->attempt.played;
    if (*fails_alone) {
        *bench = alone;
        failure->attempt = *scratch;
    }
    return HL_OK;
}

/* A source is copied by playing it in this process, which a faulty toy could bring down. */
static bool may_copy_source(const struct failure *failure)
{
    const struct attempt *attempt = &failure->attempt;
    return failure->source && !is_saved_case(failure->source) && !attempt->corrupt &&
           attempt->played > SHORT_ENOUGH && attempt->played <= MOST_COPIED &&
           attempt->finding.kind != FOUND_HANG;
}

/* A hang is shrunk under a shorter time limit, and then told under the whole of it. */
hl_status investigate(const struct check_options *options, struct bench bench, uint64_t slowest_ms,
                      struct failure *failure, struct hl_error *error)
{
    struct finding *finding = &failure->attempt.finding;
    struct attempt scratch;
    bool fails_alone = false;
    bench.source = failure->source;
    if (is_fatal(&failure->attempt))
        TRY(try_without_profiler(&bench, failure, &scratch, &fails_alone, error));
    if (!fails_alone && may_copy_source(failure))
        TRY(replace_source(bench, failure, &scratch, error));
    bench.source = failure->source;
    failure->steps_at_first = case_steps(&failure->test);
    const struct experiment *given = failure->origin ? failure->origin : options->experiment;
    struct shrinking shrinking = {bench, &failure->attempt, &scratch};
    if (finding->kind == FOUND_HANG)
        shrinking.bench.limit_ms = min_u64(bench.limit_ms, LEAST_LIMIT_MS + slowest_ms);
    if (!failure->source)
        TRY(case_shrink(&failure->test, run_of(&failure->attempt, true), &given->settings,
                        try_smaller, &shrinking, error));
    TRY(tell(&bench, failure, &scratch, error));
    if (fails_alone) {
        finding->kind = FOUND_TROUBLE;
        error_prefix(&finding->text, "without any profiler, ");
    }
    return HL_OK;
}
