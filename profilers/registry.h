#ifndef PROFILERS_REGISTRY_H
#define PROFILERS_REGISTRY_H

#include "base/settings.h"

#include <heaplab/strategies.h>

/* An unknown name's message lists the known ones. */
hl_status strategy_lookup(const char *name, const struct hl_strategy **strategy,
                          struct hl_error *error);

/* Declares the settings of every built-in strategy, and the ones that apply to all. */
hl_status strategies_declare_settings(struct settings *settings);

#endif
