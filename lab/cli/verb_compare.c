#include "lab/cli/command.h"
#include "lab/cli/output.h"
#include "lab/report/comparison.h"

#include <heaplab/strategies.h>

static hl_status print(const struct comparison *comparison, enum format format, FILE *out)
{
    if (format == FORMAT_JSON)
        return print_json(comparison_json(comparison), out);
    if (format == FORMAT_CSV)
        return print_json_as_csv(comparison_rows(comparison), out);
    return print_comparison_text(comparison, out);
}

hl_status run_compare(struct command *command, struct hl_error *error)
{
    struct strategy_list *strategies = &command->strategies;
    TRY(command_find_source(command, "server", error));
    if (!(command->given & OPTION_STRATEGY))
        while ((strategies->items[strategies->count] = hl_strategy_at(strategies->count)))
            strategies->count++;

    struct comparison comparison;
    TRY(compare(&command->experiment, strategies, command->given & OPTION_TIME, &comparison,
                error));
    for (size_t i = 0; i < comparison.count; i++)
        if (comparison.outcomes[i].verdict == VERDICT_WRONG)
            command->exit_code = EXIT_WRONG;

    struct output output;
    TRY(output_open(&output, command->output, error));
    return output_close(
        &output, error_from_status(error, print(&comparison, command->format, output.stream)),
        error);
}
