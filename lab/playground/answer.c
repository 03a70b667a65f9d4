/* The playground's one way into WebAssembly. It answers with the JSON that `heaplab explain` gives,
 * made by the same code. The page makes a new instance for each question, so nothing is freed.
 *
 * The JSON differs from the native program's in two ways only. A strategy's own memory is smaller,
 * because pointers have 4 bytes, and `settings` leaves out those of other sources. */
#include "lab/explain/explain.h"
#include "profilers/registry.h"
#include "referee/referee.h"
#include "workloads/scenario.h"

/* A browser's tab has less time and memory than the program. A scenario may raise these. */
#define BROWSER_LIMITS "scenario.steps=10000000 scenario.memory=48MiB"

/* `question` is "outline", "lines" or "gc", as in explain's options, and `number` is that option's.
 * `given` has assignments as for --set. A failure that leaves no result is {"error": MESSAGE}. */
const char *playground_answer(const char *path, const char *question, uint32_t number,
                              const char *given, const char *strategy);
/* The name and summary of each strategy that gives answers. */
const char *playground_strategies(void);

static hl_status configure(struct experiment *experiment, const char *given, struct hl_error *error)
{
    struct settings *settings = &experiment->settings;
    TRY(vm_declare_settings(settings));
    TRY(strategies_declare_settings(settings));
    TRY(settings_declare(settings, scenario_file.settings));
    TRY(settings_declare(settings, referee_settings));
    /* What counts as assigned would win over the scenario's own settings. */
    TRY(settings_parse(settings, BROWSER_LIMITS, error));
    for (size_t i = 0; i < settings->count; i++)
        settings->values[i].assigned = false;
    TRY(settings_parse(settings, given, error));
    return scenario_configure(experiment->source.name, settings, &experiment->seed, false, error);
}

static hl_status answer(struct experiment *experiment, const char *question, uint32_t number,
                        const char *given, const char *strategy, json_t **result,
                        struct hl_error *error)
{
    struct strategy_list strategies = {1};
    TRY(strategy_lookup(strategy, &strategies.items[0], error));
    TRY(configure(experiment, given, error));
    if (strcmp(question, "outline") == 0)
        return outline_scenario(experiment, strategies.items[0], result, error);
    return (strcmp(question, "gc") == 0 ? explain : explain_line)(experiment, &strategies, number,
                                                                  result, error);
}

const char *playground_answer(const char *path, const char *question, uint32_t number,
                              const char *given, const char *strategy)
{
    struct experiment experiment = {.source = {path, &scenario_file}, .seed = 1};
    struct hl_error error = {"out of memory"};
    json_t *result = NULL;
    answer(&experiment, question, number, given, strategy, &result, &error);
    return json_dumps(result ? result : json_pack("{s:o}", "error", json_text(error.message)),
                      JSON_COMPACT | JSON_REAL_PRECISION(9));
}

const char *playground_strategies(void)
{
    json_t *list = json_array();
    const struct hl_strategy *each;
    for (size_t i = 0; (each = hl_strategy_at(i)); i++)
        if (each->list)
            json_array_append_new(
                list, json_pack("{s:s, s:s}", "name", each->name, "summary", each->summary));
    return json_dumps(list, JSON_COMPACT);
}
