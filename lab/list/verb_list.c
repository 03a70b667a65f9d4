#include "adapters/common/options.h"
#include "lab/command/command.h"
#include "lab/command/output.h"
#include "lab/list/catalogue.h"

static hl_status run_list(struct command *command, struct hl_error *error)
{
    if (command->operand_count > 0)
        return FAIL(error, HL_INVALID, "list takes no source");
    TRY(error_from_status(error, agent_declare_settings(&command->experiment.settings)));
    struct output output;
    TRY(output_open(&output, command->output, error));
    hl_status status =
        print_catalogue(&command->experiment.settings, command->format, output.stream);
    return output_finish(&output, status, error);
}

const struct verb list_verb = {
    .name = "list",
    .operands = "",
    .summary = "workloads, strategies and settings, with defaults",
    .run = run_list,
    .options = {&plugin_option, &format_option, &output_option},
    .formats = {FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV},
};
