#include "lab/cli/command.h"
#include "lab/cli/output.h"
#include "lab/cli/progress.h"
#include "lab/cli/suite.h"
#include "lab/report/recording.h"
#include "lab/report/run.h"

static const struct hl_strategy *profiler_for(const struct command *command)
{
    return command->strategies.count ? command->strategies.items[0] : NULL;
}

static hl_status play_and_print(const struct command *command, FILE *out, struct hl_error *error)
{
    struct trial trial;
    hl_status status =
        trial_open(&trial, &command->experiment, profiler_for(command), false, error);
    if (status == HL_OK) {
        trial.player.transcript = command->format == FORMAT_TEXT ? out : NULL;
        status = trial_play(&trial, error);
    }
    progress_clear();
    if (status == HL_OK)
        status = error_from_status(
            error, print_run(&trial, command->given & OPTION_TIME, command->format, out));
    trial_close(&trial);
    return status;
}

static hl_status rerun_and_print(const struct command *command, FILE *out, struct hl_error *error)
{
    struct rerun rerun;
    hl_status status = rerun_open(&rerun, &command->experiment, profiler_for(command), true, error);
    if (status == HL_OK)
        status = rerun_play(&rerun, error);
    progress_clear();
    if (status == HL_OK)
        status = error_from_status(
            error, print_rerun(&rerun, command->given & OPTION_TIME, command->format, out));
    rerun_close(&rerun);
    return status;
}

hl_status run_run(struct command *command, struct hl_error *error)
{
    struct output output;
    if (command->strategies.count > 1)
        return FAIL(error, HL_INVALID, "run takes one profiler; `heaplab compare` takes several");
    if (command->operand_count == 1 && is_folder(command->operands[0]) &&
        source_find(command->operands[0], &command->experiment.source, NULL) != HL_OK)
        return run_suite(command, profiler_for(command), error);
    TRY(command_find_source(command, NULL, error));
    TRY(output_open(&output, command->output, error));
    hl_status status = command->experiment.recorded ? rerun_and_print(command, output.stream, error)
                                                    : play_and_print(command, output.stream, error);
    return output_close(&output, status, error);
}
