#include "lab/command/command.h"
#include "lab/command/output.h"
#include "lab/explain/explain.h"
#include "lab/output/html.h"
#include "workloads/scenario.h"

#include <heaplab/strategies.h>

static const struct verb_option gc_option = {"--gc", "N", "which collection to explain (default 1)",
                                             read_count, .initial = 1};

static hl_status read_lines(struct command *command, struct given_option *given,
                            struct hl_error *error)
{
    return strcmp(given->text, "0") == 0 ? HL_OK : read_count(command, given, error);
}

static const struct verb_option lines_option = {
    "--lines", "N", "instead of a collection, show a scenario's heap after N lines have run",
    read_lines};
static const struct verb_option outline_option = {
    "--outline", NULL, "list a scenario's lines, collections and costs; needs --format json"};

/* One of each kind: a tag, a table, weights and spans. */
static struct strategy_list with_usual_strategies(struct strategy_list strategies, bool tag)
{
    static const char *const usual[] = {"header-tag", "side-table", "sampled", "old-object"};
    for (size_t i = !tag; i < COUNT_OF(usual); i++)
        strategies.items[strategies.count++] = hl_strategy_named(usual[i]);
    return strategies;
}

static bool were_all_asked_for(const json_t *result)
{
    FOR_EACH (collection, result, "collections")
        if (!is_at(collection, "reason", "Induced") &&
            !is_at(collection, "reason", "InducedNotForced") &&
            !is_at(collection, "reason", "Heaplab"))
            return false;
    return true;
}

/* A tag's word fills the heap sooner, and collection N must be the one that other verbs call N. So
 * the tag is shown only for a scenario in which no collection comes from the heap filling up. It
 * would also turn background collections off. */
static hl_status explain_as_usual(const struct command *command, uint64_t number, json_t **result,
                                  struct hl_error *error)
{
    const struct experiment *experiment = &command->experiment;
    if (experiment->source.kind == &scenario_file && !vm_wants_background(&experiment->settings)) {
        struct strategy_list tagged = with_usual_strategies(command->strategies, true);
        hl_status ending = explain(experiment, &tagged, number, result, error);
        if (*result && were_all_asked_for(*result))
            return ending;
        json_decref(*result);
    }
    struct strategy_list untagged = with_usual_strategies(command->strategies, false);
    return explain(experiment, &untagged, number, result, error);
}

static hl_status explain_replayed(const struct command *command, json_t **result,
                                  struct hl_error *error)
{
    uint64_t number = option_given(command, &gc_option) ? option_number(command, &gc_option) : 0;
    bool were_named = option_given(command, &strategy_option);
    struct strategy_list strategies =
        were_named ? command->strategies : with_usual_strategies(command->strategies, false);
    return explain_recording(&command->experiment, &strategies, were_named, number, result, error);
}

/* These two are what the playground steps through. */
static hl_status explain_scenario(const struct command *command, json_t **result,
                                  struct hl_error *error)
{
    const struct experiment *experiment = &command->experiment;
    const struct strategy_list *strategies = &command->strategies;
    bool is_outline = option_given(command, &outline_option);
    if (option_given(command, &gc_option) || (is_outline && option_given(command, &lines_option)))
        return FAIL(error, HL_INVALID, "give only one of --gc, --lines and --outline");
    if (experiment->source.kind != &scenario_file)
        return FAIL(error, HL_INVALID, "%s is not a scenario, so it has no lines",
                    experiment->source.name);
    if (!is_outline)
        return explain_line(experiment, strategies, option_number(command, &lines_option), result,
                            error);
    if (command->format != FORMAT_JSON || strategies->count > 1)
        return FAIL(error, HL_INVALID, "--outline needs --format json, and takes one strategy");
    return outline_scenario(experiment, strategies->count ? strategies->items[0] : NULL, result,
                            error);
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

static hl_status run_explain(struct command *command, struct hl_error *error)
{
    TRY(command_find_source(command, NULL, error));
    json_t *result = NULL;
    uint64_t number = option_number(command, &gc_option);
    hl_status ending =
        option_given(command, &lines_option) || option_given(command, &outline_option)
            ? explain_scenario(command, &result, error)
        : command->experiment.traits.is_fixed ? explain_replayed(command, &result, error)
        : option_given(command, &strategy_option)
            ? explain(&command->experiment, &command->strategies, number, &result, error)
            : explain_as_usual(command, number, &result, error);
    hl_status written = result ? write_result(command, result, error) : HL_OK;
    json_decref(result);
    return written == HL_OK ? ending : written;
}

const struct verb explain_verb = {
    .name = "explain",
    .operands = "SOURCE",
    .summary = "show one collection phase by phase, and what each strategy made of it",
    .run = run_explain,
    .options = {STRATEGY_OPTIONS, RUN_OPTIONS, &gc_option, &lines_option, &outline_option},
    .formats = {FORMAT_TEXT, FORMAT_JSON, FORMAT_HTML},
    .why_no_csv = "an explanation is not a table; use text, json or html",
};
