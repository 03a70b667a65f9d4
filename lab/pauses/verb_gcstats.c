#include "lab/command/command.h"
#include "lab/command/output.h"
#include "lab/command/progress.h"
#include "lab/pauses/report.h"

static hl_status write_result(const struct command *command, const struct gcstats *stats,
                              struct hl_error *error)
{
    struct output output;
    TRY(output_open(&output, command->output, error));
    hl_status status =
        command->format == FORMAT_TEXT
            ? print_gcstats_text(&command->experiment, stats, output.stream)
            : print_gcstats_data(&command->experiment, stats, command->format, output.stream);
    return output_finish(&output, status, error);
}

hl_status run_gcstats(struct command *command, struct hl_error *error)
{
    const struct strategy_list *strategies = &command->strategies;
    if (strategies->count > 1)
        return FAIL(error, HL_INVALID,
                    "gcstats takes one strategy; `heaplab compare` takes several");
    TRY(command_find_source(command, NULL, error));
    struct gcstats stats;
    hl_status status =
        gcstats_find(&command->experiment, strategies->count ? strategies->items[0] : NULL,
                     command->given & OPTION_TIME, &stats, error);
    progress_clear();
    if (status == HL_OK)
        status = write_result(command, &stats, error);
    gcstats_free(&stats);
    return status;
}
