#include "adapters/common/options.h"

#include "base/error.h"
#include "profilers/registry.h"
#include "trace/recorder.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const struct hl_setting verify_setting =
    HL_SETTING(SWITCH, "record.verify",
               "check the strategy's answers against the real runtime, as `record --verify` does",
               .initial = 0);
const struct hl_setting census_period_setting =
    HL_SETTING(COUNT, "record.every_ms",
               "milliseconds between censuses, as `record --snapshot-every` sets; 0 turns periodic "
               "censuses off",
               .max = UINT64_C(365) * 24 * 3600 * 1000);
const struct hl_setting exit_census_setting =
    HL_SETTING(SWITCH, "record.exit_census",
               "take a last census when the program exits or heaplab detaches", .initial = 1);

const struct hl_setting arguments_setting =
    HL_SETTING(SWITCH, "record.arguments",
               "record the program's whole command line, which may hold passwords", .initial = 0);

const struct hl_setting *const agent_settings[] = {&verify_setting, &census_period_setting,
                                                   &exit_census_setting, &arguments_setting, NULL};

static hl_status read_output(struct agent_options *options, const char *text,
                             struct hl_error *error)
{
    if (strlen(text) >= sizeof options->output)
        return FAIL(error, HL_LIMIT, "the path is too long");
    snprintf(options->output, sizeof options->output, "%s", text);
    return HL_OK;
}

static hl_status read_strategy(struct agent_options *options, const char *text,
                               struct hl_error *error)
{
    return strategy_lookup(text, &options->strategy, error);
}

static hl_status read_plugin(struct agent_options *options, const char *text,
                             struct hl_error *error)
{
    options->strategy = &options->plugin.strategy;
    return plugin_load(&options->plugin, text, &options->settings, error);
}

static hl_status read_calls(struct agent_options *options, const char *text, struct hl_error *error)
{
    TRY(namespaces_check(text, error));
    snprintf(options->calls, sizeof options->calls, "%s", text);
    return HL_OK;
}

static hl_status read_seed(struct agent_options *options, const char *text, struct hl_error *error)
{
    errno = 0;
    options->seed = strtoull(text, NULL, 10);
    if (errno || !*text || text[strspn(text, "0123456789")])
        return FAIL(error, HL_INVALID, "the seed must be a whole number, not '%.200s'", text);
    return HL_OK;
}

static hl_status read_settings(struct agent_options *options, const char *text,
                               struct hl_error *error)
{
    return settings_parse(&options->settings, text, error);
}

static const struct {
    const char *variable, *prefix;
    hl_status (*read)(struct agent_options *options, const char *text, struct hl_error *error);
} fields[] = {
    {OUTPUT_VARIABLE, "output=", read_output}, {STRATEGY_VARIABLE, "strategy=", read_strategy},
    {PLUGIN_VARIABLE, "plugin=", read_plugin}, {SEED_VARIABLE, "seed=", read_seed},
    {CALLS_VARIABLE, "calls=", read_calls},    {SETTINGS_VARIABLE, "", read_settings},
};

static hl_status read_item(struct agent_options *options, const char *item, struct hl_error *error)
{
    size_t i = 0;
    while (strncmp(item, fields[i].prefix, strlen(fields[i].prefix)) != 0)
        i++;
    return fields[i].read(options, item + strlen(fields[i].prefix), error);
}

static hl_status read_string(struct agent_options *options, const char *text,
                             struct hl_error *error)
{
    char item[PATH_MAX];
    while (text && *text) {
        size_t length = 0;
        for (; *text && (*text != ',' || *++text == ','); text++) {
            if (length + 1 == sizeof item)
                return FAIL(error, HL_LIMIT, "an option is longer than %zu bytes", length);
            item[length++] = *text;
        }
        item[length] = '\0';
        TRY(read_item(options, item, error));
    }
    return HL_OK;
}

hl_status agent_declare_settings(struct settings *settings)
{
    static const struct hl_setting *const captures[] = {&record_stacks_setting,
                                                        &record_graph_setting, NULL};
    TRY(settings_declare(settings, agent_settings));
    TRY(settings_declare(settings, captures));
    return strategies_declare_settings(settings);
}

hl_status agent_options_parse(struct agent_options *options, const char *text,
                              struct hl_error *error)
{
    *options = (struct agent_options){.output = "heaplab.hlt", .seed = 1};
    TRY(error_from_status(error, agent_declare_settings(&options->settings)));
    return read_string(options, text, error);
}

hl_status agent_options_read(struct agent_options *options, const char *text,
                             struct hl_error *error)
{
    TRY(agent_options_parse(options, NULL, error));
    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        const char *value = getenv(fields[i].variable);
        hl_status status = value && *value ? fields[i].read(options, value, error) : HL_OK;
        if (status != HL_OK) {
            error_prefix(error, "%s: ", fields[i].variable);
            return status;
        }
    }
    return read_string(options, text, error);
}

void agent_options_print_settings(const struct agent_options *options, FILE *stream)
{
    for (size_t i = 0; i < options->settings.count; i++) {
        const struct setting_value *entry = &options->settings.values[i];
        if (entry->assigned)
            fprintf(stream, "%s=%s ", entry->setting->key,
                    setting_format(entry->setting, entry->value).text);
    }
}

void agent_options_print(const struct agent_options *options, FILE *stream)
{
    if (options->plugin.path[0]) {
        fputs("plugin=", stream);
        for (const char *at = options->plugin.path; *at; at++)
            fprintf(stream, *at == ',' ? "%c," : "%c", *at);
        fputc(',', stream);
    } else if (options->strategy) {
        fprintf(stream, "strategy=%s,", options->strategy->name);
    }
    fprintf(stream, "seed=%" PRIu64 ",", options->seed);
    agent_options_print_settings(options, stream);
}
