#include "lab/command/command.h"
#include "lab/command/output.h"
#include "lab/compare/report.h"
#include "lab/compare/suite.h"
#include "lab/run/child.h"
#include "lab/run/report_parts.h"

#include <errno.h>
#include <unistd.h>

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
    /* A recording's totals are taken where a checked run takes them, so that `compare` agrees. */
    struct run_request request = {strategy, .checked = experiment->traits.is_fixed,
                                  .must_attach = true, .may_lose_objects = true,
                                  .transcript = format == FORMAT_TEXT ? printing->out : NULL};
    struct outcome outcome;
    hl_status status = source_run(experiment, &request, &outcome, error);
    progress_clear();
    TRY(status);
    if (foreign_behind(strategy))
        outcome.foreign = isolated_report(experiment);
    bool timed = option_given(printing->command, &time_option);
    return error_from_status(error, print_run(experiment, &outcome, timed, format, printing->out));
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
        append_unimplemented(error, outcome.foreign);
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
    if (command->operand_count == 1 && is_folder(command->operands[0]) &&
        source_find(command->operands[0], &command->experiment.source, NULL) != HL_OK) {
        if (command->binaries.count)
            return FAIL(error, HL_INVALID, "a foreign binary runs one source, not a folder");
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
    .summary = "run it, or a folder of scenarios, with no referee and one profiler at most",
    .run = run_run,
    .options = {STRATEGY_OPTIONS, BINARY_OPTIONS, RUN_OPTIONS, &time_option},
    .formats = {FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV},
};
