#include "lab/cli/command.h"
#include "lab/cli/output.h"
#include "lab/explain/explain.h"
#include "lab/report/explanation.h"
#include "lab/report/html.h"

#include <heaplab/strategies.h>

/* One of each kind: a tag, a table, weights and spans. */
static void add_usual_strategies(struct strategy_list *strategies)
{
    static const char *const usual[] = {"header-tag", "side-table", "sampled", "old-object"};
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        strategies->items[strategies->count++] = hl_strategy_named(usual[i]);
}

static hl_status write_result(const struct command *command, json_t *result, struct hl_error *error)
{
    struct output output;
    TRY(output_open(&output, command->output, error));
    hl_status status =
        command->format == FORMAT_JSON   ? print_json(json_incref(result), output.stream)
        : command->format == FORMAT_HTML ? print_page("explain", json_incref(result), output.stream)
                                         : print_explanation(result, output.stream);
    return output_finish(&output, status, error);
}

hl_status run_explain(struct command *command, struct hl_error *error)
{
    if (command->format == FORMAT_CSV)
        return FAIL(error, HL_INVALID, "an explanation is not a table; use text, json or html");
    TRY(command_find_source(command, NULL, error));
    if (command->experiment.recorded)
        return FAIL(error, HL_INVALID,
                    "%s: a recording does not show the inside of its collector; `heaplab export` "
                    "makes a file of it that the toy can run and explain",
                    command->experiment.source.name);
    if (!(command->given & OPTION_STRATEGY))
        add_usual_strategies(&command->strategies);

    json_t *result;
    hl_status ending = explain(&command->experiment, &command->strategies,
                               command->collection ? command->collection : 1, &result, error);
    hl_status written = result ? write_result(command, result, error) : HL_OK;
    json_decref(result);
    return written == HL_OK ? ending : written;
}
