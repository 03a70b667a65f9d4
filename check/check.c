/* hl_check: the plan's cases, one after another in this process, up to the first failure. */
#include "check/investigation.h"
#include "check/wording.h"
#include "profapi/plugin.h"
#include "profilers/registry.h"

struct examination {
    struct hl_strategy strategy;
    struct hl_check_options options;
    struct settings given;
    struct evidence evidence;
    struct check_case test;          /* the latest, which is the one that failed if any did */
    struct attempt attempt, scratch; /* the first is that case's */
    size_t steps_at_first;
    bool repeats;
    enum check_verdict verdict;
    struct hl_error note; /* why there is no pass, if there is no finding to say so */
};

static hl_status read_arguments(struct examination *examination, const struct hl_strategy *strategy,
                                const struct hl_check_options *options, struct hl_error *error)
{
    struct settings *given = &examination->given;
    if (!strategy)
        return FAIL(error, HL_INVALID, "no strategy was given");
    if (options && options->size == 0)
        return FAIL(error, HL_INVALID, "the size field of the options is not set");
    if (options)
        copy_sized(&examination->options, sizeof examination->options, options, options->size);
    if (examination->options.effort > MAX_EFFORT)
        return FAIL(error, HL_INVALID, "the effort is at most %s", with_commas(MAX_EFFORT).text);
    TRY(error_from_status(error, vm_declare_settings(given)));
    TRY(error_from_status(error, strategies_declare_settings(given)));
    TRY(error_from_status(error, settings_declare(given, referee_settings)));
    hl_status status = strategy_admit(&examination->strategy, strategy, given, error);
    if (status != HL_OK) {
        error_prefix(error, "the profiler is malformed: ");
        return status;
    }
    return settings_parse(given, examination->options.settings, error);
}

/* Whatever goes wrong in a run is the attempt's finding, so this does not fail. */
static hl_status run_here(void *user, const struct check_case *test, const struct telling *telling,
                          struct attempt *attempt, struct hl_error *error)
{
    (void)error;
    const struct examination *examination = user;
    struct check_session session = {&examination->strategy, test, telling, attempt};
    memset(attempt, 0, sizeof *attempt);
    if (check_session_open(&session))
        check_session_play(&session);
    check_session_close(&session);
    return HL_OK;
}

static hl_status run_plan(struct examination *examination, struct hl_error *error)
{
    const struct hl_check_options *options = &examination->options;
    struct attempt *attempt = &examination->attempt;
    struct plan plan = {&examination->strategy, &examination->given, max_u64(options->seed, 1),
                        max_u64(options->effort, 1)};
    for (uint64_t number = 0; number < plan_length(&plan) && !attempt_has_failed(attempt);
         number++) {
        size_t schedule;
        TRY(plan_case(&plan, number, &examination->test, &schedule, error));
        TRY(run_here(examination, &examination->test, NULL, attempt, error));
        evidence_add(&examination->evidence, attempt, schedule, NULL);
        if (number == 0)
            examination->evidence.interval = plan.interval = attempt->interval;
    }
    return HL_OK;
}

static hl_status reach_verdict(struct examination *examination, struct hl_error *error)
{
    TRY(run_plan(examination, error));
    if (!attempt_has_failed(&examination->attempt)) {
        struct standard_of_proof standard = {.conduct_only = examination->options.conduct_only};
        examination->verdict = evidence_weigh(&examination->evidence, standard, &examination->note);
        return HL_OK;
    }
    struct investigation investigation = {&examination->test,
                                          &examination->attempt,
                                          &examination->scratch,
                                          sizeof(struct attempt),
                                          run_here,
                                          examination};
    examination->steps_at_first = examination->attempt.started ? case_steps(&examination->test) : 0;
    TRY(investigation_shrink(&investigation, &examination->given, error));
    TRY(investigation_tell(&investigation, &examination->repeats, error));
    examination->verdict = verdict_on(&examination->attempt.finding);
    return HL_OK;
}

static void print_report(const struct examination *examination, FILE *out)
{
    print_verdict(examination->strategy.name, examination->verdict, out);
    if (examination->verdict == CHECK_FAILED)
        fprintf(out, " (%s)", examination->attempt.finding.name);
    fputc('\n', out);
    print_sentence(out, examination->note.message);
    if (attempt_has_failed(&examination->attempt)) {
        fputc('\n', out);
        print_finding(&examination->attempt, examination->repeats, out);
        print_case(&examination->test, examination->steps_at_first, out);
        fputc('\n', out);
    } else if (examination->verdict == CHECK_UNJUDGED) {
        print_way_to_answer(out);
        print_labelled(out, "or else",
                       "`conduct_only` passes a profiler that has no misuse or leak");
        fputc('\n', out);
    }
    print_runs(&examination->evidence, out);
    print_answers(&examination->evidence, examination->verdict, out);
    print_events(&examination->evidence, out);
}

/* The text has room for the longest story, and its last byte stays 0. */
static hl_status fill_result(const struct examination *examination, struct hl_check_result *result,
                             struct hl_error *error)
{
    FILE *out = fmemopen(result->text, sizeof result->text - 1, "w");
    if (!out)
        return error_from_status(error, HL_NO_MEMORY);
    print_report(examination, out);
    fclose(out);
    result->verdict = (enum hl_check_verdict)examination->verdict;
    if (attempt_has_failed(&examination->attempt))
        result->finding = examination->attempt.finding.name;
    result->runs = examination->evidence.runs;
    result->answers_checked = examination->evidence.checks;
    return HL_OK;
}

static hl_status examine(const struct hl_strategy *strategy, const struct hl_check_options *options,
                         struct hl_check_result *result, struct hl_error *error)
{
    struct examination *examination = memory_zeroed(&system_allocator, sizeof *examination);
    if (!examination)
        return error_from_status(error, HL_NO_MEMORY);
    hl_status status = read_arguments(examination, strategy, options, error);
    if (status == HL_OK)
        status = reach_verdict(examination, error);
    if (status == HL_OK)
        status = fill_result(examination, result, error);
    case_free(&examination->test);
    memory_free(&system_allocator, examination, sizeof *examination);
    return status;
}

hl_status hl_check(const struct hl_strategy *strategy, const struct hl_check_options *options,
                   struct hl_check_result *result)
{
    struct hl_check_result whole = {result ? result->size : 0, HL_CHECK_INCONCLUSIVE, ""};
    struct hl_error error = {""};
    if (result && result->size == 0)
        return HL_INVALID;
    hl_status status = examine(strategy, options, &whole, &error);
    if (status != HL_OK)
        snprintf(whole.text, sizeof whole.text, "the check could not run: %s\n", error.message);
    if (result)
        memcpy(result, &whole, (size_t)min_u64(result->size, sizeof whole));
    return status == HL_OK && whole.verdict != HL_CHECK_PASSED ? HL_UNMET : status;
}
