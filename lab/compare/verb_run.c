/* `run`: one source with no referee, or every scenario in a folder and below it, as a regression
 * suite. */
#include "base/text.h"
#include "lab/command/command.h"
#include "lab/command/output.h"
#include "lab/command/scenarios.h"
#include "lab/compare/report.h"
#include "lab/run/child.h"
#include "lab/run/report_parts.h"

#include <errno.h>
#include <unistd.h>

struct suite {
    const struct command *command;
    const struct hl_strategy *strategy;
    FILE *out;
    json_t *rows;
    size_t ended[EXIT_TROUBLE + 1]; /* how many, by exit code */
};

static hl_status run_one(const struct suite *suite, const char *path, uint64_t *expectations,
                         struct hl_error *error)
{
    struct experiment experiment = suite->command->experiment;
    TRY(source_find(path, &experiment.source, error));
    if (suite->strategy && is_saved_case(&experiment.source))
        return FAIL(
            error, HL_INVALID,
            "this case was saved by `heaplab check`, and `run` judges no profiler; give the "
            "folder to `check`");
    TRY(source_load(&experiment, option_given(suite->command, &seed_option), error));
    struct run_request request = {suite->strategy, .must_attach = true, .may_lose_objects = true};
    struct outcome outcome;
    hl_status status = run_watching_for_hang(&experiment, &request, &outcome, error);
    *expectations = outcome.expectations;
    progress_clear();
    TRY(status);
    if (outcome.expectations == 0)
        return FAIL(error, HL_UNMET,
                    "it checks nothing, since no expect() ran; if `heaplab check` saved it, give "
                    "the folder to `check DIR`");
    return HL_OK;
}

static void add_result(struct suite *suite, const char *path, hl_status status,
                       uint64_t expectations, const struct hl_error *error)
{
    static const char *const results[] = {"passed", "failed", "error"};
    enum exit_code code = exit_code_for(status);
    suite->ended[code]++;
    json_array_append_new(suite->rows,
                          json_pack("{s:o, s:s, s:o, s:o?}", "scenario", json_text(path), "result",
                                    results[code], "expectations_held", json_count(expectations),
                                    "message", status == HL_OK ? NULL : json_text(error->message)));
    if (suite->command->format != FORMAT_TEXT)
        return;
    struct hl_error line;
    if (status == HL_OK)
        error_set(&line, "%s: %s expectation%s held", path, with_commas(expectations).text,
                  expectations == 1 ? "" : "s");
    else if (strncmp(error->message, path, strlen(path)) == 0)
        line = *error;
    else
        error_set(&line, "%s: %s", path, error->message);
    fprintf(suite->out, "%-8s", results[code]);
    print_harmless(suite->out, line.message, strlen(line.message));
    fputc('\n', suite->out);
    fflush(suite->out);
}

static hl_status run_all(struct suite *suite, struct hl_error *error)
{
    file_list list = {0};
    hl_status listed = command_list_scenarios(suite->command, &list, error);
    for (size_t i = 0; listed == HL_OK && i < list.count; i++) {
        const struct listed_file *each = &list.items[i];
        struct hl_error failure;
        uint64_t expectations = 0;
        hl_status status = HL_IO;
        if (each->problem)
            error_set(&failure, "%s", strerror(each->problem));
        else
            status = run_one(suite, each->path, &expectations, &failure);
        add_result(suite, each->path, status, expectations, &failure);
    }
    file_list_free(&list);
    return listed;
}

static hl_status conclude(const struct suite *suite)
{
    const struct experiment *experiment = &suite->command->experiment;
    size_t passed = suite->ended[EXIT_DONE], failed = suite->ended[EXIT_WRONG],
           errors = suite->ended[EXIT_TROUBLE];
    if (suite->command->format == FORMAT_CSV)
        return print_json_as_csv(json_incref(suite->rows), suite->out);
    if (suite->command->format == FORMAT_JSON)
        return print_json(
            json_merged(
                json_result(suite->command->operands[0], experiment->seed, &experiment->settings),
                json_pack("{s:o, s:o, s:o, s:O}", "passed", json_count(passed), "failed",
                          json_count(failed), "errors", json_count(errors), "scenarios",
                          suite->rows)),
            suite->out);
    fprintf(suite->out, "\n%zu passed, %zu failed, %zu could not finish\n", passed, failed, errors);
    return HL_OK;
}

/* The command's operand is the folder. One scenario's failure does not stop the others; the exit
 * code is that of the worst. `strategy` may be NULL. */
static hl_status run_suite(struct command *command, const struct hl_strategy *strategy,
                           struct hl_error *error)
{
    if (option_given(command, &time_option))
        return FAIL(error, HL_INVALID, "--time is for one source, not a folder");
    struct output output;
    TRY(output_open(&output, command->output, error));
    struct suite suite = {command, strategy, output.stream, json_array()};
    hl_status status = run_all(&suite, error);
    if (status == HL_OK)
        status = error_from_status(error, conclude(&suite));
    json_decref(suite.rows);
    command->exit_code = suite.ended[EXIT_TROUBLE] ? EXIT_TROUBLE
                         : suite.ended[EXIT_WRONG] ? EXIT_WRONG
                                                   : EXIT_DONE;
    return output_close(&output, status, error);
}

static const struct hl_strategy *profiler_for(const struct command *command)
{
    return command->strategies.count ? command->strategies.items[0] : NULL;
}

struct printing {
    const struct command *command;
    FILE *out;
};

static hl_status run_and_print(const struct printing *printing, const struct experiment *experiment,
                               const struct hl_strategy *strategy, struct hl_error *error)
{
    enum format format = printing->command->format;
    struct question_list questions = {0};
    /* A recording's totals are taken where a checked run takes them, so that `compare` agrees. */
    struct run_request request = {strategy,
                                  .checked = experiment->traits.is_fixed,
                                  .must_attach = true,
                                  .may_lose_objects = true,
                                  .questions = &questions,
                                  .transcript = format == FORMAT_TEXT ? printing->out : NULL};
    struct outcome outcome;
    bool timed = option_given(printing->command, &time_option);
    hl_status status =
        (timed ? source_run : run_watching_for_hang)(experiment, &request, &outcome, error);
    progress_clear();
    if (status == HL_OK && foreign_behind(strategy))
        outcome.foreign = isolated_report(experiment);
    if (status == HL_OK)
        status = error_from_status(
            error, print_run(experiment, &outcome, &questions, timed, format, printing->out));
    question_list_free(&questions);
    return status;
}

/* JSON and CSV have standard output to themselves, so what the binary prints goes elsewhere. */
static hl_status print_from_child(void *user, const struct experiment *experiment,
                                  const struct hl_strategy *strategy, struct outcome *outcome,
                                  struct hl_error *error)
{
    struct printing printing = *(struct printing *)user;
    (void)outcome;
    if (printing.out == stdout && printing.command->format != FORMAT_TEXT) {
        printing.out = fdopen(dup(STDOUT_FILENO), "w");
        dup2(STDERR_FILENO, STDOUT_FILENO);
    }
    if (printing.out) {
        TRY(run_and_print(&printing, experiment, strategy, error));
        if (fflush(printing.out) == 0 && !ferror(printing.out))
            return HL_OK;
    }
    return FAIL(error, HL_IO, "cannot write the result: %s", strerror(errno));
}

static hl_status run_foreign(struct printing *printing, const struct hl_strategy *strategy,
                             struct hl_error *error)
{
    struct outcome outcome;
    struct isolated_run run = {&printing->command->experiment, strategy, print_from_child,
                               printing};
    hl_status status = run_isolated(&run, &outcome, error);
    if (status == HL_OK && outcome.foreign->crashed) {
        status = FAIL(error, HL_INVALID, "%s", outcome.note.message);
        append_gaps(error, &outcome.foreign->notes);
    }
    if (status != HL_OK)
        error_prefix(error, "under %s: ", strategy->name);
    return status;
}

static hl_status run_run(struct command *command, struct hl_error *error)
{
    struct output output;
    if (command->strategies.count > 1)
        return FAIL(error, HL_INVALID, "run takes one profiler; `heaplab compare` takes several");
    if (command_names_folder(command)) {
        if (command->binaries.count)
            return FAIL(error, HL_INVALID,
                        "an unmodified binary runs one source, not a folder; `heaplab check` takes "
                        "a folder");
        return run_suite(command, profiler_for(command), error);
    }
    TRY(command_find_source(command, NULL, error));
    TRY(output_open(&output, command->output, error));
    struct printing printing = {command, output.stream};
    hl_status status =
        command->binaries.count
            ? run_foreign(&printing, profiler_for(command), error)
            : run_and_print(&printing, &command->experiment, profiler_for(command), error);
    return output_close(&output, status, error);
}

const struct verb run_verb = {
    .name = "run",
    .operands = "SOURCE",
    .summary = "run a source or a folder of scenarios, without the referee",
    .run = run_run,
    .options = {STRATEGY_OPTIONS, BINARY_OPTIONS, RUN_OPTIONS, &time_option},
    .formats = {FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV},
};
