#include "profapi/plugin.h"

#include "base/error.h"
#include "base/memory.h"

#include <dlfcn.h>
#include <errno.h>
#include <heaplab/plugin.h>
#include <stdlib.h>

enum { MAX_NAME = 40, MAX_CHOICE = sizeof(struct setting_text) - 1 };

/* Names go into tables, file names, option strings and commands, and need no quoting in any. */
static bool is_plain(const char *name, size_t longest)
{
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-";
    return name && name[0] && name[0] != '-' && name[0] != '.' && !name[strspn(name, allowed)] &&
           strlen(name) <= longest;
}

static hl_status find_entry(void *library, const struct hl_plugin **entry, struct hl_error *error)
{
    if ((*entry = dlsym(library, "hl_plugin_entry")))
        return HL_OK;
    if (dlsym(library, "Agent_OnLoad"))
        return FAIL(error, HL_INVALID, "it is a JVMTI agent, not a plug-in; use --agentpath");
    if (dlsym(library, "DllGetClassObject"))
        return FAIL(error, HL_INVALID, "it is a CLR profiler, not a plug-in; use --clr-profiler");
    return FAIL(
        error, HL_INVALID,
        "it is not a heaplab plug-in: it lacks HL_PLUGIN(strategy), from <heaplab/plugin.h>");
}

static hl_status check_answers(const struct hl_strategy *strategy, struct hl_error *error)
{
    if (!strategy->clr && !strategy->jvmti)
        return FAIL(error, HL_INVALID, "its strategy has callbacks for neither surface");
    if (strategy->answers && !strategy->list)
        return FAIL(error, HL_INVALID, "its strategy claims answers, but has no `list`");
    if (strategy->list &&
        !(strategy->answers & (HL_ANSWERS_EXACT | HL_ANSWERS_ESTIMATE | HL_ANSWERS_BOUNDED)))
        return FAIL(error, HL_INVALID,
                    "its strategy has `list`, so `answers` needs HL_ANSWERS_EXACT, "
                    "HL_ANSWERS_ESTIMATE or HL_ANSWERS_BOUNDED");
    if ((strategy->answers & HL_ANSWERS_CENSUS) &&
        (strategy->answers != (HL_ANSWERS_CENSUS | HL_ANSWERS_EXACT | HL_ANSWERS_IDENTITY) ||
         strategy->jvmti))
        return FAIL(error, HL_INVALID,
                    "HL_ANSWERS_CENSUS goes with HL_ANSWERS_EXACT and HL_ANSWERS_IDENTITY alone, "
                    "and only on the CLR surface");
    if (!(strategy->answers & HL_ANSWERS_IDENTITY))
        return HL_OK;
    if (strategy->clr && !strategy->find_address)
        return FAIL(error, HL_INVALID, "its strategy claims identity, but has no `find_address`");
    if (strategy->jvmti && !strategy->find_handle)
        return FAIL(error, HL_INVALID, "its strategy claims identity, but has no `find_handle`");
    return HL_OK;
}

static bool has_valid_choices(const struct hl_setting *setting)
{
    size_t count = 0;
    for (; setting->choices && setting->choices[count]; count++)
        if (!is_plain(setting->choices[count], MAX_CHOICE))
            return false;
    return setting->initial < count;
}

/* A key that heaplab has already, such as sample.interval, is shared, so it must mean the same. */
static hl_status check_setting(const struct hl_setting *setting, const struct settings *declared,
                               struct hl_error *error)
{
    if (setting->size < offsetof(struct hl_setting, choices) + sizeof setting->choices ||
        (unsigned)setting->kind > HL_SETTING_FRACTION || !is_plain(setting->key, MAX_NAME) ||
        !setting->help)
        return FAIL(error, HL_INVALID,
                    "a setting is malformed; declare each with HL_SETTING, and with a key of up to "
                    "%d letters, digits and _ . -",
                    MAX_NAME);
    if (setting->kind == HL_SETTING_CHOICE && !has_valid_choices(setting))
        return FAIL(error, HL_INVALID,
                    "%s needs choices made of letters, digits and _ . -, and the index of one as "
                    "its initial value",
                    setting->key);
    const struct setting_value *taken = settings_find(declared, setting->key);
    if (taken && taken->setting != setting &&
        (taken->setting->kind != setting->kind || setting->kind == HL_SETTING_CHOICE))
        return FAIL(error, HL_INVALID, "the setting %s exists already, with another meaning",
                    setting->key);
    return HL_OK;
}

hl_status strategy_admit(struct hl_strategy *strategy, const struct hl_strategy *given,
                         struct settings *settings, struct hl_error *error)
{
    if (!given || given->size <= offsetof(struct hl_strategy, name))
        return FAIL(error, HL_INVALID, "its strategy must set .size = sizeof (struct hl_strategy)");
    copy_sized(strategy, sizeof *strategy, given, given->size);
    strategy->size = sizeof *strategy;
    if (!strategy->summary)
        strategy->summary = "";
    if (!is_plain(strategy->name, MAX_NAME))
        return FAIL(error, HL_INVALID,
                    "its strategy needs a name of up to %d letters, digits and _ . -", MAX_NAME);
    TRY(check_answers(strategy, error));
    for (const struct hl_setting *const *each = strategy->settings; each && *each; each++)
        TRY(check_setting(*each, settings, error));
    if (settings_declare(settings, strategy->settings) != HL_OK)
        return FAIL(error, HL_LIMIT,
                    "it has too many settings: with heaplab's own there may be at most %d",
                    SETTINGS_MAX);
    return HL_OK;
}

static hl_status load(struct plugin *plugin, const char *path, struct settings *settings,
                      struct hl_error *error)
{
    if (!realpath(path, plugin->path))
        return FAIL(error, HL_IO, "%s", strerror(errno));
    void *library = dlopen(plugin->path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return FAIL(error, HL_INVALID, "it cannot be loaded: %s", dlerror());
    const struct hl_plugin *entry;
    TRY(find_entry(library, &entry, error));
    if (entry->abi != HL_PLUGIN_ABI)
        return FAIL(error, HL_UNSUPPORTED,
                    "it was built for plug-in ABI %u, but heaplab %s has ABI %d; rebuild it with "
                    "this version's headers",
                    entry->abi, HEAPLAB_VERSION, HL_PLUGIN_ABI);
    return strategy_admit(&plugin->strategy, entry->strategy, settings, error);
}

hl_status plugin_load(struct plugin *plugin, const char *path, struct settings *settings,
                      struct hl_error *error)
{
    hl_status status = load(plugin, path, settings, error);
    if (status != HL_OK)
        error_prefix(error, "%.1000s: ", path);
    return status;
}
