/* Loads a plug-in, and refuses one that the rest of heaplab could not safely read. A plug-in is
 * never unloaded: results and settings point into it. */
#ifndef PROFAPI_PLUGIN_H
#define PROFAPI_PLUGIN_H

#include "base/settings.h"

#include <heaplab/strategy.h>
#include <limits.h>

struct plugin {
    char path[PATH_MAX]; /* absolute */
    struct hl_strategy
        strategy; /* a whole one, even if the plug-in was built for an older release */
};

/* Also declares the strategy's settings. A message starts with the path as it was given. */
hl_status plugin_load(struct plugin *plugin, const char *path, struct settings *settings,
                      struct hl_error *error);

/* For a strategy from outside heaplab: copies it, checks that it has what it claims, and declares
 * its settings. A message speaks of the profiler as "it". */
hl_status strategy_admit(struct hl_strategy *strategy, const struct hl_strategy *given,
                         struct settings *settings, struct hl_error *error);

#endif
