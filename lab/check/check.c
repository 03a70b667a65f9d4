#include "lab/check/check.h"

#include "base/clock.h"
#include "hosts/common/foreign.h"
#include "lab/run/jobs.h"

#include <heaplab/strategies.h>
#include <stdlib.h>

enum { LEAST_LIMIT_MS = 100, SHORT_ENOUGH = 20, MOST_COPIED = 1000000 };

struct examiner {
    const struct check_options *options;
    struct bench bench;
    struct checkup *checkup;
    uint64_t slowest_ms; /* of the runs that ended well */
    bool fails_alone;    /* the toy does, without the profiler */
};

/* All that a real agent hears at a tick of its host's clock is this. */
const char *checkup_event_name(const struct checkup *checkup, int event)
{
    return event == EVENT_Tick && foreign_behind(checkup->strategy) ? "DataDumpRequest"
                                                                    : event_name((enum event)event);
}

static void add_up(struct checkup *checkup, const struct attempt *attempt, size_t schedule)
{
    const struct conduct *conduct = &attempt->conduct;
    checkup->runs++;
    checkup->objects += attempt->objects;
    checkup->collections += attempt->collections;
    checkup->checks += attempt->checks;
    checkup->answers |= attempt->answers;
    checkup->on_clr |= attempt->started && attempt->surface == SURFACE_CLR;
    checkup->on_jvmti |= attempt->started && attempt->surface == SURFACE_JVMTI;
    for (int event = 0; event < EVENT_COUNT; event++)
        checkup->events[event] += conduct->events[event];
    for (size_t i = 0; i < conduct->count; i++)
        if (conduct->misuses[i].kind == MISUSE_UNIMPLEMENTED)
            conduct_note(&checkup->unimplemented, MISUSE_UNIMPLEMENTED, conduct->misuses[i].call,
                         "%s", "");
    if (attempt->finding.kind != FOUND_REFUSAL)
        checkup->accepted_under[schedule]++;
    else if (checkup->refused++ == 0)
        checkup->refusal = attempt->finding.text;
}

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
    if (is_definition(op)) {
        if (!names_intern(&system_allocator, names, op->name, strlen(op->name), &index))
            return HL_NO_MEMORY;
        copy.name = names->texts.items[index];
    }
    if (!vec_push(&system_allocator, &copier->test->ops, copy))
        return HL_NO_MEMORY;
    return copier->test->ops.count < copier->wanted ? HL_OK : HL_LIMIT;
}

/* A source can be shrunk as the list of what it does with no profiler, if that fails alike. */
static hl_status replace_source(struct examiner *examiner, struct failure *failure,
                                struct attempt *scratch, struct hl_error *error)
{
    const struct experiment *experiment = examiner->options->experiment;
    struct check_case listed = {.settings = experiment->settings, .seed = experiment->seed};
    struct op_copier copier = {failure, &listed, failure->attempt.played};
    struct trial trial;
    hl_status status = trial_open(&trial, experiment, NULL, false, error);
    trial.player.observer = (struct op_observer){.after = copy_op, .user = &copier};
    if (status == HL_OK)
        experiment->source.kind->play(&trial.player, experiment->source.name);
    trial_close(&trial);
    struct bench bench = examiner->bench;
    bench.source = NULL;
    if (status == HL_OK)
        status = attempt_run(&bench, &listed, NULL, scratch, error);
    if (status != HL_OK || !finding_is_like(&scratch->finding, &failure->attempt.finding)) {
        case_free(&listed);
        return status;
    }
    failure->test = listed;
    failure->source = examiner->bench.source = NULL;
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
        told->finding.kind && finding_is_like(&told->finding, &failure->attempt.finding);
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
                               finding_is_like(&attempt->finding, &shrinking->failure->finding));
    if (run->fails_alike)
        *shrinking->failure = *attempt;
    return HL_OK;
}

static bool is_fatal(const struct attempt *attempt)
{
    return attempt->finding.kind == FOUND_CRASH || attempt->finding.kind == FOUND_HANG;
}

/* A crash or hang is not the profiler's fault if the toy fails as early without it. That run is
 * then the one to investigate. */
static hl_status try_without_profiler(struct examiner *examiner, struct failure *failure,
                                      struct attempt *alone, struct hl_error *error)
{
    struct bench bench = examiner->bench;
    bench.strategy = hl_strategy_named("none");
    TRY(attempt_run(&bench, &failure->test, NULL, alone, error));
    if ((is_fatal(alone) || alone->corrupt) && alone->played <= failure->attempt.played) {
        examiner->bench = bench;
        examiner->fails_alone = true;
        failure->attempt = *alone;
    }
    return HL_OK;
}

/* A source is copied by playing it in this process, which a faulty toy could bring down. */
static bool may_copy_source(const struct examiner *examiner, const struct attempt *attempt)
{
    return !examiner->options->is_shrunk && !examiner->fails_alone && !attempt->corrupt &&
           attempt->played > SHORT_ENOUGH && attempt->played <= MOST_COPIED &&
           attempt->finding.kind != FOUND_HANG;
}

/* A hang is shrunk under a shorter time limit, and then told under the whole of it. */
static hl_status investigate(struct examiner *examiner, struct failure *failure,
                             struct attempt *scratch, struct hl_error *error)
{
    struct finding *finding = &failure->attempt.finding;
    if (is_fatal(&failure->attempt))
        TRY(try_without_profiler(examiner, failure, scratch, error));
    if (failure->source && may_copy_source(examiner, &failure->attempt))
        TRY(replace_source(examiner, failure, scratch, error));
    failure->steps_at_first = case_steps(&failure->test);
    struct shrinking shrinking = {examiner->bench, &failure->attempt, scratch};
    if (finding->kind == FOUND_HANG)
        shrinking.bench.limit_ms =
            min_u64(examiner->bench.limit_ms, LEAST_LIMIT_MS + examiner->slowest_ms);
    if (!failure->source)
        TRY(case_shrink(&failure->test, run_of(&failure->attempt, true),
                        &examiner->options->experiment->settings, try_smaller, &shrinking, error));
    TRY(tell(&examiner->bench, failure, scratch, error));
    if (examiner->fails_alone) {
        finding->kind = FOUND_TROUBLE;
        error_prefix(&finding->text, "without any profiler, ");
    }
    return HL_OK;
}

static bool is_failure(const struct finding *finding)
{
    return finding->kind != FOUND_NOTHING && finding->kind != FOUND_REFUSAL;
}

/* The cases that are running. Each is a process, and they are started and finished in the plan's
 * order, so the result does not depend on how many go at once. */
struct case_queue {
    uint64_t started, finished; /* how many */
    struct queued_case {
        struct running_attempt attempt;
        size_t schedule;
        uint64_t started_ns;
    } cases[MAX_JOBS]; /* case N is at N % MAX_JOBS */
};

/* Starts the cases before number `end`. They are drawn into `test`, unless `plan` is NULL. */
static hl_status start_cases(const struct bench *bench, const struct plan *plan, uint64_t end,
                             struct check_case *test, struct case_queue *queue,
                             struct hl_error *error)
{
    for (; queue->started < end; queue->started++) {
        struct queued_case *next = &queue->cases[queue->started % MAX_JOBS];
        *next = (struct queued_case){.started_ns = monotonic_ns()};
        if (plan)
            TRY(plan_case(plan, queue->started, test, &next->schedule, error));
        TRY(attempt_start(bench, test, NULL, &next->attempt, error));
    }
    return HL_OK;
}

/* Stops at the first case that fails, and leaves it in `last`. Later ones may still be running. */
static hl_status run_cases(struct examiner *examiner, struct case_queue *queue,
                           struct failure *last, struct hl_error *error)
{
    const struct experiment *experiment = examiner->options->experiment;
    struct checkup *checkup = examiner->checkup;
    struct plan plan = {checkup->strategy, &experiment->settings, experiment->seed,
                        examiner->options->effort};
    bool has_source = experiment->source.kind;
    uint64_t length = has_source ? 1 : plan_length(&plan);
    if (has_source) {
        last->test = (struct check_case){experiment->settings, experiment->seed};
        last->source = examiner->bench.source = &experiment->source;
    }
    for (uint64_t number = 0; number < length && !is_failure(&last->attempt.finding); number++) {
        /* Case 0 goes alone, since the others depend on its interval. So do a foreign binary's
         * runs, which would all write the same files. */
        uint64_t width = number && !foreign_behind(checkup->strategy) ? experiment->jobs : 1;
        TRY(start_cases(&examiner->bench, has_source ? NULL : &plan,
                        min_u64(length, number + max_u64(width, 1)), &last->test, queue, error));
        struct queued_case *oldest = &queue->cases[queue->finished++ % MAX_JOBS];
        TRY(attempt_finish(&oldest->attempt, &last->attempt, error));
        add_up(checkup, &last->attempt, oldest->schedule);
        if (is_failure(&last->attempt.finding) && !has_source)
            TRY(plan_case(&plan, number, &last->test, &last->schedule, error));
        if (number == 0 && !has_source)
            checkup->interval = plan.interval = last->attempt.interval;
        if (!is_failure(&last->attempt.finding))
            examiner->slowest_ms =
                max_u64(examiner->slowest_ms, (monotonic_ns() - oldest->started_ns) / 1000000);
        if (experiment->progress.report)
            experiment->progress.report(experiment->progress.user, checkup->strategy->name,
                                        checkup->objects);
    }
    return HL_OK;
}

/* Every profiler hears that the runtime starts or ends, which tests nothing of what it is for. */
static bool had_events(const struct checkup *checkup)
{
    for (int event = 0; event < EVENT_COUNT; event++)
        if (checkup->events[event] && event != EVENT_Shutdown && event != EVENT_VMInit &&
            event != EVENT_VMDeath)
            return true;
    return false;
}

static void conclude(struct checkup *checkup)
{
    const struct finding *finding = checkup->failure ? &checkup->failure->attempt.finding : NULL;
    checkup->verdict = CHECK_INCONCLUSIVE;
    if (finding && finding->kind == FOUND_TROUBLE)
        checkup->note = finding->text;
    else if (finding)
        checkup->verdict = CHECK_FAILED;
    else if (checkup->refused == checkup->runs)
        error_set(&checkup->note, "it refused every run: %s", checkup->refusal.message);
    else if (!had_events(checkup))
        error_set(
            &checkup->note,
            "no event reached it between the runtime's start and its end, so nothing was tested");
    else if (checkup->answers && !checkup->checks)
        error_set(&checkup->note,
                  "it claims answers, but tracked no object, so none could be checked");
    else
        checkup->verdict = CHECK_PASSED;
}

void checkup_free(struct checkup *checkup)
{
    struct failure *failure = checkup->failure;
    if (!failure)
        return;
    case_free(&failure->test);
    names_free(&system_allocator, &failure->names);
    free(failure->file);
    free(failure->command);
    free(failure);
    checkup->failure = NULL;
}

hl_status check_profiler(const struct check_options *options, const struct hl_strategy *strategy,
                         struct checkup *checkup, struct hl_error *error)
{
    struct examiner examiner = {options, {strategy, options->limit_ms, options->folder}, checkup};
    struct attempt scratch;
    *checkup = (struct checkup){.strategy = strategy, .failure = calloc(1, sizeof(struct failure))};
    if (!checkup->failure)
        return error_from_status(error, HL_NO_MEMORY);
    struct case_queue queue = {0};
    hl_status status = run_cases(&examiner, &queue, checkup->failure, error);
    while (queue.finished < queue.started)
        attempt_abandon(&queue.cases[queue.finished++ % MAX_JOBS].attempt);
    TRY(status);
    if (is_failure(&checkup->failure->attempt.finding))
        TRY(investigate(&examiner, checkup->failure, &scratch, error));
    else
        checkup_free(checkup);
    conclude(checkup);
    return HL_OK;
}
