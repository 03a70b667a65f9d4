#include "lab/cli/command.h"
#include "lab/cli/output.h"
#include "lab/cli/progress.h"
#include "lab/report/run.h"

static hl_status play_and_print(const struct command *command, FILE *out, struct hl_error *error)
{
    struct trial trial;
    hl_status status = trial_open(&trial, &command->experiment, NULL, false, error);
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

hl_status run_run(struct command *command, struct hl_error *error)
{
    struct output output;
    TRY(command_find_source(command, NULL, error));
    TRY(output_open(&output, command->output, error));
    return output_close(&output, play_and_print(command, output.stream, error), error);
}
