#include "lab/command/command.h"
#include "lab/command/output.h"
#include "lab/pauses/report.h"

static hl_status run_gcstats(struct command *command, struct hl_error *error)
{
    const struct hl_strategy *strategy;
    TRY(command_find_strategy(command, &strategy, error));
    TRY(command_find_source(command, NULL, error));
    struct gcstats stats;
    struct output output;
    hl_status status = gcstats_find(&command->experiment, strategy,
                                    option_given(command, &time_option), &stats, error);
    if (status == HL_OK && (status = output_open(&output, command->output, error)) == HL_OK) {
        status = print_gcstats(&command->experiment, &stats, command->format, output.stream);
        status = output_finish(&output, status, error);
    }
    gcstats_free(&stats);
    return status;
}

const struct verb gcstats_verb = {
    .name = "gcstats",
    .operands = "SOURCE",
    .summary = "show a program's collections and pauses, and what caused them",
    .run = run_gcstats,
    .options = {STRATEGY_OPTIONS, RUN_OPTIONS, &time_option},
    .formats = {FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV, FORMAT_HTML},
};
