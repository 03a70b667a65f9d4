#include "lab/check/check.h"

#include "base/clock.h"
#include "lab/run/jobs.h"

#include <stdlib.h>

/* Each hang takes the whole time limit, so --keep-going gives up after this many more. */
enum { MOST_KNOWN_HANGS = 4 };

/* The cases that are running. Each is a process, and they are started and finished in order, so the
 * result does not depend on how many go at once. */
struct case_queue {
    uint64_t started, finished; /* how many */
    struct queued_case {
        struct running_attempt attempt;
        size_t schedule;
        uint64_t started_ns;
    } cases[MAX_JOBS]; /* case N is at N % MAX_JOBS */
};

struct examiner {
    struct checkup *checkup;
    struct plan plan;
    uint64_t length; /* of the plan, or of the list of sources */
    struct bench bench;
    struct set_aside aside;
    struct case_queue queue;
    struct check_case drawn; /* the case that started last */
    uint64_t slowest_ms;     /* of the runs that ended well */
    uint64_t known_hangs;
};

void checkup_add_run(struct checkup *checkup, const struct child_attempt *run, size_t schedule)
{
    evidence_add(&checkup->evidence, &run->attempt, schedule,
                 foreign_behind(checkup->strategy) ? &run->notes.callbacks : NULL);
    profile_study_count(&checkup->profile, &run->profile.reading);
    checkup->evidence.judged |= checkup->profile.profiles > 0;
    foreign_notes_merge(&checkup->notes, &run->notes);
    for (size_t i = 0; i < MAX_WAIVED; i++)
        if (run->attempt.waived[i][0] && checkup->waived[i].runs++ == 0)
            memcpy(checkup->waived[i].first, run->attempt.waived[i], WAIVED_TEXT_SIZE);
}

void checkup_add_failure(struct checkup *checkup, struct failure *failure)
{
    bool is_fault = finding_is_fault(&failure->run.attempt.finding);
    struct failure **link = &checkup->failure;
    while (*link && (!is_fault || finding_is_fault(&(*link)->run.attempt.finding)))
        link = &(*link)->next;
    failure->next = *link;
    *link = failure;
}

void failure_free(struct failure *failure)
{
    case_free(&failure->test);
    names_free(&system_allocator, &failure->names);
    free(failure->file);
    free(failure->command);
    free(failure);
}

void checkup_free(struct checkup *checkup)
{
    for (struct failure *failure = checkup->failure, *next; failure; failure = next) {
        next = failure->next;
        failure_free(failure);
    }
    free(checkup->source_verdicts);
}

/* NULL if the cases are the plan's. */
static const struct experiment *source_at(const struct examiner *examiner, uint64_t number)
{
    const struct check_options *options = examiner->checkup->options;
    return options->source_count ? &options->sources[number] : NULL;
}

static hl_status draw_case(const struct examiner *examiner, uint64_t number,
                           struct check_case *test, size_t *schedule, struct hl_error *error)
{
    const struct experiment *source = source_at(examiner, number);
    if (!source)
        return plan_case(&examiner->plan, number, test, schedule, error);
    test->settings = source->settings;
    test->seed = source->seed;
    return HL_OK;
}

/* Case 0 goes alone, since the others depend on its interval. So do the runs of a foreign binary
 * or with a profile, which would all write the same files. */
static hl_status fill_queue(struct examiner *examiner, struct hl_error *error)
{
    struct case_queue *queue = &examiner->queue;
    bool goes_alone =
        queue->finished == 0 || foreign_behind(examiner->bench.strategy) || examiner->bench.profile;
    uint64_t width = goes_alone ? 1 : max_u64(examiner->checkup->options->experiment->jobs, 1);
    for (; queue->started < min_u64(examiner->length, queue->finished + width); queue->started++) {
        struct queued_case *next = &queue->cases[queue->started % MAX_JOBS];
        const struct experiment *source = source_at(examiner, queue->started);
        struct bench bench = examiner->bench;
        bench.source = source ? &source->source : NULL;
        *next = (struct queued_case){.started_ns = monotonic_ns()};
        TRY(draw_case(examiner, queue->started, &examiner->drawn, &next->schedule, error));
        TRY(child_attempt_start(&bench, &examiner->drawn, NULL, &next->attempt, error));
    }
    return HL_OK;
}

static void abandon_queue(struct case_queue *queue)
{
    while (queue->started > queue->finished)
        child_attempt_abandon(&queue->cases[--queue->started % MAX_JOBS].attempt);
}

/* Adds the failure of case `number` to the checkup, and gives its finding after shrinking. */
static hl_status take_up_failure(struct examiner *examiner, uint64_t number,
                                 const struct child_attempt *run, const struct finding **finding,
                                 struct hl_error *error)
{
    struct failure *failure = calloc(1, sizeof *failure);
    if (!failure)
        return error_from_status(error, HL_NO_MEMORY);
    failure->run = *run;
    failure->origin = source_at(examiner, number);
    failure->source = failure->origin ? &failure->origin->source : NULL;
    hl_status status = draw_case(examiner, number, &failure->test, &failure->schedule, error);
    if (status == HL_OK)
        status = investigate(examiner->checkup->options, examiner->bench, examiner->slowest_ms,
                             failure, error);
    checkup_add_failure(examiner->checkup, failure);
    *finding = &failure->run.attempt.finding;
    return status;
}

/* With --keep-going, a case that failed is run again with its finding set aside. */
static bool set_aside(struct examiner *examiner, const struct finding *finding)
{
    struct set_aside *aside = &examiner->aside;
    if (!examiner->checkup->options->keeps_going || finding->kind == FOUND_TROUBLE)
        return false;
    if (aside->reported_count == MAX_REPORTED) {
        examiner->checkup->evidence.cut_short = true;
        return false;
    }
    aside->reported[aside->reported_count++] = finding;
    return true;
}

/* A failure ends the plan. Sources are all run, and what one showed is not set aside in the next.
 */
static void close_case(struct examiner *examiner, uint64_t number, const struct child_attempt *run,
                       bool failed)
{
    struct checkup *checkup = examiner->checkup;
    checkup_add_run(checkup, run, examiner->queue.cases[number % MAX_JOBS].schedule);
    if (source_at(examiner, number)) {
        if (run->attempt.finding.kind == FOUND_REFUSAL)
            checkup->source_verdicts[number] = CHECK_REFUSED;
        if (examiner->aside.reported_count)
            abandon_queue(&examiner->queue);
        examiner->aside.reported_count = 0;
        return;
    }
    if (number == 0)
        checkup->evidence.interval = examiner->plan.interval = run->attempt.interval;
    examiner->known_hangs += run->hung && examiner->aside.reported_count &&
                             waiver_of(&examiner->aside, "hang") == examiner->aside.waived_count;
    checkup->evidence.cut_short |= examiner->known_hangs == MOST_KNOWN_HANGS;
    if (failed || checkup->evidence.cut_short)
        examiner->length = number + 1;
}

static hl_status finish_next_case(struct examiner *examiner, struct hl_error *error)
{
    struct case_queue *queue = &examiner->queue;
    uint64_t number = queue->finished++;
    struct queued_case *oldest = &queue->cases[number % MAX_JOBS];
    struct child_attempt run;
    TRY(child_attempt_finish(&oldest->attempt, &run, error));
    bool failed = attempt_has_failed(&run.attempt);
    if (failed) {
        const struct finding *finding;
        abandon_queue(queue);
        TRY(take_up_failure(examiner, number, &run, &finding, error));
        if (set_aside(examiner, finding)) {
            queue->started = queue->finished = number;
            return HL_OK;
        }
    } else if (!run.hung) {
        examiner->slowest_ms =
            max_u64(examiner->slowest_ms, (monotonic_ns() - oldest->started_ns) / 1000000);
    }
    close_case(examiner, number, &run, failed);
    return HL_OK;
}

static hl_status run_cases(struct examiner *examiner, struct hl_error *error)
{
    const struct checkup *checkup = examiner->checkup;
    const struct progress *progress = &checkup->options->experiment->progress;
    while (examiner->queue.finished < examiner->length) {
        TRY(fill_queue(examiner, error));
        TRY(finish_next_case(examiner, error));
        if (progress->report)
            progress->report(progress->user, checkup->strategy->name, checkup->evidence.objects);
    }
    return HL_OK;
}

/* The traps are long programs, so what they found gives way to the same finding in a shorter one.
 * A finding that is not about the profile gives way to any, unless the check keeps going. */
static bool is_news(const struct checkup *checkup, const struct failure *failure)
{
    for (const struct failure *each = checkup->failure; each; each = each->next)
        if (finding_stands_for(&each->run.attempt.finding, &failure->run.attempt.finding))
            return false;
    return failure->in_traps || checkup->options->keeps_going || !checkup->failure;
}

static hl_status take_up_trap_failure(struct examiner *examiner, struct failure *failure,
                                      struct hl_error *error)
{
    const struct check_options *options = examiner->checkup->options;
    hl_status status = failure->in_traps ? HL_OK
                                         : investigate(options, examiner->bench, options->limit_ms,
                                                       failure, error);
    checkup_add_failure(examiner->checkup, failure);
    return status;
}

hl_status check_profiler(const struct check_options *options, const struct hl_strategy *strategy,
                         struct checkup *checkup, struct hl_error *error)
{
    const struct experiment *experiment = options->experiment;
    struct examiner examiner = {
        checkup,
        {strategy, &experiment->settings, experiment->seed, options->effort,
         foreign_behind(strategy)},
        .bench = {strategy, options->limit_ms, options->folder, .aside = &examiner.aside},
        .aside = options->aside,
    };
    examiner.length = options->source_count ? options->source_count : plan_length(&examiner.plan);
    *checkup = (struct checkup){options, strategy};
    checkup->source_verdicts = calloc(options->source_count + 1, sizeof(enum check_verdict));
    if (!checkup->source_verdicts)
        return error_from_status(error, HL_NO_MEMORY);
    if (settings_find(&experiment->settings, "ranges.parallel")->value)
        error_set(&checkup->notes.unrepeatable, "ranges.parallel=1 lets range callbacks overlap");
    struct failure *from_traps = NULL;
    hl_status status = options->profile.name
                           ? profile_study_run(checkup, &examiner.bench, &from_traps, error)
                           : HL_OK;
    if (status == HL_OK)
        status = run_cases(&examiner, error);
    abandon_queue(&examiner.queue);
    for (struct failure *next; from_traps; from_traps = next) {
        next = from_traps->next;
        if (status == HL_OK && is_news(checkup, from_traps))
            status = take_up_trap_failure(&examiner, from_traps, error);
        else
            failure_free(from_traps);
    }
    case_free(&examiner.drawn);
    return status;
}
