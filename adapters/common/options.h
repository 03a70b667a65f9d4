/* What an agent is told: by the HEAPLAB_* variables, and then by its option string, which wins.
 * The string is KEY=VALUE items separated by commas, and ",," stands for a comma in a value. */
#ifndef ADAPTERS_COMMON_OPTIONS_H
#define ADAPTERS_COMMON_OPTIONS_H

#include "base/settings.h"
#include "profapi/plugin.h"
#include "trace/calls.h"

#include <heaplab/strategy.h>
#include <limits.h>
#include <stdio.h>

#define OUTPUT_VARIABLE "HEAPLAB_OUTPUT"
#define STRATEGY_VARIABLE "HEAPLAB_STRATEGY"
#define PLUGIN_VARIABLE "HEAPLAB_PLUGIN"
#define CALLS_VARIABLE "HEAPLAB_CALLS"
#define SEED_VARIABLE "HEAPLAB_SEED"
#define SETTINGS_VARIABLE "HEAPLAB_SET"

extern const struct hl_setting verify_setting, census_period_setting, exit_census_setting,
    arguments_setting;
extern const struct hl_setting *const agent_settings[];

struct agent_options {
    char output[PATH_MAX];
    const struct hl_strategy *strategy;   /* NULL: the runtime's default */
    struct plugin plugin;                 /* its path is empty if there is none */
    char calls[MAX_NAMESPACES_BYTES + 1]; /* empty if calls are not recorded */
    uint64_t seed;
    struct settings settings;
};

/* The agent's own, and every strategy's. */
hl_status agent_declare_settings(struct settings *settings);

/* `text` may be NULL. */
hl_status agent_options_read(struct agent_options *options, const char *text,
                             struct hl_error *error);
/* The same without the variables. */
hl_status agent_options_parse(struct agent_options *options, const char *text,
                              struct hl_error *error);

/* As an option string: the settings that were assigned, and those with the strategy and the seed.
 */
void agent_options_print_settings(const struct agent_options *options, FILE *stream);
void agent_options_print(const struct agent_options *options, FILE *stream);

#endif
