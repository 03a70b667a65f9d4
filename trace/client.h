/* A profiler whose state is made before it is attached, as the recorder's is. The state begins with
 * a `struct client`, and the strategy's list of settings points at it, which is how Initialize
 * finds it. */
#ifndef TRACE_CLIENT_H
#define TRACE_CLIENT_H

#include "profapi/hub.h"

struct client {
    const struct hl_setting *no_settings[1];
};

/* For Initialize and OnLoad. Sets env->profiler, so from here on `destroy` will be called. */
static inline void *client_adopt(struct hl_env *env)
{
    return env->profiler = (void *)hub_env_of(env)->profiler->strategy.settings;
}

#endif
