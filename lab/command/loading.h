/* heaplab must load a plug-in itself, to read its settings, and that runs its static constructors.
 * So `check` first has a child do it. */
#ifndef LAB_COMMAND_LOADING_H
#define LAB_COMMAND_LOADING_H

#include "base/settings.h"

/* Fails only if loading ends the child or hangs it: any other flaw is plugin_load's to tell. */
hl_status rehearse_loading(const char *path, const struct settings *settings,
                           struct hl_error *error);

#endif
