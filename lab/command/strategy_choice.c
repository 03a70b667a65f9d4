/* Which strategies a command runs: built-in ones by name, plug-ins, and foreign binaries. */
#include "lab/command/command.h"
#include "lab/run/child.h"
#include "profilers/registry.h"

#include <fcntl.h>
#include <unistd.h>

enum { LOADING_LIMIT_MS = 3000 };

/* One that is on the list already keeps its place. */
static hl_status add_strategy(struct strategy_list *list, const struct hl_strategy *strategy,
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

static hl_status read_strategies(struct command *command, struct given_option *given,
                                 struct hl_error *error)
{
    char *names = given->text;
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

struct child_load {
    const char *path;
    struct settings settings;
    struct plugin plugin;
};

/* What the plug-in prints is dropped, since standard output is for the report. */
static void load_quietly(void *user, void *result)
{
    (void)result;
    struct child_load *load = user;
    dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);
    plugin_load(&load->plugin, load->path, &load->settings, &(struct hl_error){""});
}

/* heaplab must load a plug-in itself to read its settings, and that runs its static constructors.
 * This fails only if they end a child or hang it; plugin_load reports every other flaw. */
static hl_status load_in_child(const char *path, const struct settings *settings,
                               struct hl_error *error)
{
    struct child_load load = {path, *settings};
    struct child_task task = {load_quietly, &load, LOADING_LIMIT_MS};
    struct child_ending ending;
    TRY(run_in_child(&task, &(char){0}, 1, &ending, error));
    if (ending.fate == CHILD_RETURNED)
        return HL_OK;
    child_describe(ending, error);
    error_prefix(error, "%.1000s: it ", path);
    error_append(error, "%s", " while it was being loaded; look at its static constructors");
    return HL_INVALID;
}

static hl_status read_plugin(struct command *command, struct given_option *given,
                             struct hl_error *error)
{
    const char *path = given->text;
    if (command->plugin_count == MAX_PLUGINS)
        return FAIL(error, HL_LIMIT, "one command takes at most %d plug-ins", MAX_PLUGINS);
    struct plugin *plugin = &command->plugins[command->plugin_count];
    if (command->verb->distrusts_plugins)
        TRY(load_in_child(path, &command->experiment.settings, error));
    hl_status status = plugin_load(plugin, path, &command->experiment.settings, error);
    if (status != HL_OK) {
        advise_preloading(error, error->message);
        return status;
    }
    const char *name = plugin->strategy.name;
    if (hl_strategy_named(name) || plugin_named(command, name))
        return FAIL(error, HL_INVALID, "%.1000s: there is a strategy named %s already", path, name);
    command->plugin_count++;
    return HL_OK;
}

const struct verb_option strategy_option = {
    "--strategy", "A,B", "the strategies to use, from `heaplab list`; some commands take only one",
    read_strategies};
const struct verb_option plugin_option = {
    "--plugin", "FILE.so", "add a strategy of your own from this shared library; repeatable",
    read_plugin, .input = "a plug-in"};

hl_status command_add_own_strategies(struct command *command, struct hl_error *error)
{
    for (size_t i = 0; i < command->plugin_count; i++)
        TRY(add_strategy(&command->strategies, &command->plugins[i].strategy, error));
    command->experiment.callback_limit_ms = option_number(command, &callback_limit_option);
    TRY(binaries_open(&command->binaries, error));
    for (size_t i = 0; i < command->binaries.count; i++)
        TRY(add_strategy(&command->strategies, &command->binaries.items[i].opened.strategy, error));
    return HL_OK;
}

hl_status command_find_strategy(const struct command *command, const struct hl_strategy **strategy,
                                struct hl_error *error)
{
    if (command->strategies.count > 1)
        return FAIL(error, HL_INVALID, "%s takes one strategy; `heaplab compare` takes several",
                    command->verb->name);
    *strategy = command->strategies.count ? command->strategies.items[0] : NULL;
    return HL_OK;
}
