#include "lab/command/strategy_choice.h"

#include "lab/command/loading.h"
#include "profilers/registry.h"

hl_status add_strategy(struct strategy_list *list, const struct hl_strategy *strategy,
                       struct hl_error *error)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == strategy)
            return HL_OK;
    if (list->count == COUNT_OF(list->items))
        return FAIL(error, HL_LIMIT, "one command takes at most %zu strategies", list->count);
    list->items[list->count++] = strategy;
    return HL_OK;
}

static const struct hl_strategy *plugin_named(const struct command *command, const char *name)
{
    for (size_t i = 0; i < command->plugin_count; i++)
        if (strcmp(command->plugins[i].strategy.name, name) == 0)
            return &command->plugins[i].strategy;
    return NULL;
}

hl_status take_strategies(struct command *command, char *names, struct hl_error *error)
{
    for (const char *name; (name = strsep(&names, ","));) {
        name += strspn(name, " ");
        const struct hl_strategy *strategy = plugin_named(command, name);
        if (!strategy)
            TRY(strategy_lookup(name, &strategy, error));
        TRY(add_strategy(&command->strategies, strategy, error));
    }
    return HL_OK;
}

hl_status command_add_built_ins(struct command *command, struct hl_error *error)
{
    struct strategy_list others = command->strategies;
    command->strategies.count = 0;
    for (size_t i = 0; hl_strategy_at(i); i++)
        TRY(add_strategy(&command->strategies, hl_strategy_at(i), error));
    for (size_t i = 0; i < others.count; i++)
        TRY(add_strategy(&command->strategies, others.items[i], error));
    return HL_OK;
}

static hl_status load_plugin(struct command *command, const char *path, struct hl_error *error)
{
    if (command->plugin_count == MAX_PLUGINS)
        return FAIL(error, HL_LIMIT, "one command takes at most %d plug-ins", MAX_PLUGINS);
    struct plugin *plugin = &command->plugins[command->plugin_count];
    if (command->verb->options & OPTION_CHECK)
        TRY(rehearse_loading(path, &command->experiment.settings, error));
    TRY(plugin_load(plugin, path, &command->experiment.settings, error));
    const char *name = plugin->strategy.name;
    if (hl_strategy_named(name) || plugin_named(command, name))
        return FAIL(error, HL_INVALID, "%.1000s: there is a strategy named %s already", path, name);
    command->plugin_count++;
    return HL_OK;
}

hl_status load_plugins(struct command *command, char **words, struct hl_error *error)
{
    static const char joined[] = "--plugin=";
    for (; *words && strcmp(*words, "--") != 0; words++) {
        if (strcmp(*words, "--plugin") == 0 && words[1])
            TRY(load_plugin(command, *++words, error));
        else if (strncmp(*words, joined, strlen(joined)) == 0)
            TRY(load_plugin(command, *words + strlen(joined), error));
    }
    return HL_OK;
}
