#include "lab/cli/command.h"
#include "lab/cli/output.h"
#include "lab/report/live.h"

static hl_status write_result(const struct command *command, const struct live_set *set,
                              struct hl_error *error)
{
    struct output output;
    TRY(output_open(&output, command->output, error));
    hl_status status = print_live(&command->experiment, set, command->format, output.stream);
    return output_close(&output, error_from_status(error, status), error);
}

hl_status run_live(struct command *command, struct hl_error *error)
{
    const struct strategy_list *strategies = &command->strategies;
    if (strategies->count > 1)
        return FAIL(error, HL_INVALID, "live takes one strategy; `heaplab compare` takes several");
    TRY(command_find_source(command, NULL, error));
    bool as_recorded = !(command->given & (OPTION_SET | OPTION_SEED));
    struct live_set set;
    hl_status status =
        live_find(&command->experiment, strategies->count ? strategies->items[0] : NULL,
                  as_recorded, &set, error);
    if (status == HL_OK)
        status = write_result(command, &set, error);
    live_free(&set);
    return status;
}
