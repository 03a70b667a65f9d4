#include "lab/command/command.h"
#include "lab/command/output.h"
#include "lab/command/progress.h"
#include "lab/compare/run_report.h"
#include "lab/compare/suite.h"
#include "lab/run/isolated.h"
#include "lab/run/recording_report.h"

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

static hl_status play_and_print(const struct printing *printing,
                                const struct experiment *experiment,
                                const struct hl_strategy *strategy, struct hl_error *error)
{
    const struct command *command = printing->command;
    struct trial trial;
    hl_status status = trial_open(&trial, experiment, strategy, false, error);
    if (status == HL_OK) {
        trial.player.may_lose_objects = true;
        trial.player.transcript = command->format == FORMAT_TEXT ? printing->out : NULL;
        status = trial_play(&trial, error);
    }
    progress_clear();
    if (status == HL_OK && foreign_behind(strategy))
        isolated_conclude(experiment, trial.profiler, &trial.outcome);
    if (status == HL_OK)
        status = error_from_status(error, print_run(&trial, option_given(command, &time_option),
                                                    command->format, printing->out));
    trial_close(&trial);
    return status;
}

static hl_status rerun_and_print(const struct printing *printing,
                                 const struct experiment *experiment,
                                 const struct hl_strategy *strategy, struct hl_error *error)
{
    const struct command *command = printing->command;
    struct rerun rerun;
    hl_status status = rerun_open(&rerun, experiment, strategy, true, error);
    if (status == HL_OK)
        status = rerun_play(&rerun, error);
    progress_clear();
    if (status == HL_OK && foreign_behind(strategy))
        isolated_conclude(experiment, rerun.profiler, &rerun.outcome);
    if (status == HL_OK)
        status = error_from_status(error, print_rerun(&rerun, option_given(command, &time_option),
                                                      command->format, printing->out));
    rerun_close(&rerun);
    return status;
}

static hl_status run_and_print(const struct printing *printing, const struct experiment *experiment,
                               const struct hl_strategy *strategy, struct hl_error *error)
{
    return (experiment->traits.is_fixed ? rerun_and_print : play_and_print)(printing, experiment,
                                                                            strategy, error);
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
