/* What is done about a failure: it is laid at the right door, made small, and told. */
#include "check/investigation.h"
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
                                struct child_attempt *scratch, struct hl_error *error)
{
    const struct experiment *experiment = failure->origin;
    struct check_case listed = {.settings = experiment->settings, .seed = experiment->seed};
    struct op_copier copier = {failure, &listed, failure->run.attempt.played};
    struct trial trial;
    hl_status status = trial_open(&trial, experiment, NULL, false, error);
    trial.player.observer = (struct op_observer){.after = copy_op, .user = &copier};
    if (status == HL_OK)
        experiment->source.kind->play(&trial.player, experiment->source.name);
    trial_close(&trial);
    bench.source = NULL;
    if (status == HL_OK)
        status = child_attempt_run(&bench, &listed, NULL, scratch, error);
    if (status != HL_OK ||
        !finding_stands_for(&scratch->attempt.finding, &failure->run.attempt.finding)) {
        case_free(&listed);
        return status;
    }
    failure->test = listed;
    failure->source = NULL;
    failure->run = *scratch;
    return HL_OK;
}

static bool is_fatal(const struct attempt *attempt)
{
    return attempt->finding.kind == FOUND_CRASH || attempt->finding.kind == FOUND_HANG;
}

static hl_status fails_as_early(struct bench *bench, const struct check_case *test,
                                const struct failure *failure, struct child_attempt *scratch,
                                bool *fails, struct hl_error *error)
{
    TRY(child_attempt_run(bench, test, NULL, scratch, error));
    *fails = (is_fatal(&scratch->attempt) || scratch->attempt.corrupt) &&
             scratch->attempt.played <= failure->run.attempt.played;
    return HL_OK;
}

/* A crash or hang is not the profiler's fault if the toy fails as early without it. That run is
 * then the one to investigate, and the bench is changed to suit. */
static hl_status try_without_profiler(struct bench *bench, struct failure *failure,
                                      struct child_attempt *scratch, bool *fails_alone,
                                      struct hl_error *error)
{
    struct bench alone = *bench;
    alone.strategy = hl_strategy_named("none");
    alone.aside = NULL;
    struct check_case test = failure->test;
    TRY(fails_as_early(&alone, &test, failure, scratch, fails_alone, error));
    /* The profiler may have turned background collections off, which changes the run. */
    if (!*fails_alone && vm_wants_background(&test.settings)) {
        TRY(settings_assign(&test.settings, "vm.background=0", error));
        TRY(fails_as_early(&alone, &test, failure, scratch, fails_alone, error));
    }
    if (*fails_alone) {
        *bench = alone;
        failure->test.settings = test.settings;
        failure->run = *scratch;
    }
    return HL_OK;
}

/* A source is copied by playing it in this process, which a faulty toy could bring down. */
static bool may_copy_source(const struct failure *failure)
{
    const struct attempt *attempt = &failure->run.attempt;
    return failure->source && !is_saved_case(failure->source) && !attempt->corrupt &&
           attempt->played > SHORT_ENOUGH && attempt->played <= MOST_COPIED &&
           attempt->finding.kind != FOUND_HANG;
}

static hl_status run_on_bench(void *bench, const struct check_case *test,
                              const struct telling *telling, struct attempt *attempt,
                              struct hl_error *error)
{
    return child_attempt_run(bench, test, telling, (struct child_attempt *)attempt, error);
}

/* A hang is shrunk under a shorter time limit, and then told under the whole of it. */
hl_status investigate(const struct check_options *options, struct bench bench, uint64_t slowest_ms,
                      struct failure *failure, struct hl_error *error)
{
    struct finding *finding = &failure->run.attempt.finding;
    struct child_attempt scratch;
    bool fails_alone = false;
    bench.source = failure->source;
    if (is_fatal(&failure->run.attempt))
        TRY(try_without_profiler(&bench, failure, &scratch, &fails_alone, error));
    if (!fails_alone && may_copy_source(failure))
        TRY(replace_source(bench, failure, &scratch, error));
    bench.source = failure->source;
    failure->steps_at_first = case_steps(&failure->test);
    const struct experiment *given = failure->origin ? failure->origin : options->experiment;
    struct investigation investigation = {&failure->test, &failure->run.attempt, &scratch.attempt,
                                          sizeof scratch, run_on_bench,          &bench};
    uint64_t whole_limit_ms = bench.limit_ms;
    if (finding->kind == FOUND_HANG)
        bench.limit_ms = min_u64(whole_limit_ms, LEAST_LIMIT_MS + slowest_ms);
    if (!failure->source)
        TRY(investigation_shrink(&investigation, &given->settings, error));
    bench.limit_ms = whole_limit_ms;
    TRY(investigation_tell(&investigation, &failure->repeats, error));
    if (fails_alone) {
        finding->kind = FOUND_TROUBLE;
        error_prefix(&finding->text, "without any profiler, ");
    }
    return HL_OK;
}
