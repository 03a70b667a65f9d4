/* The tables that profilers call. Each function counts the query, checks the moment and the
 * profiler's flags, and forwards to the runtime's backend. */
#ifndef PROFAPI_GUARDS_H
#define PROFAPI_GUARDS_H

#include "base/error.h"
#include "profapi/hub.h"

extern const struct hl_clr_info clr_guards;
extern const struct hl_jvmti_functions jvmti_guards;

/* `forbidden` is a set of moments; `enabled` says whether the needed flag was asked for. */
static inline hl_status admit(struct hl_env *env, unsigned forbidden, bool enabled)
{
    struct hub_env *caller = hub_env_of(env);
    caller->queries++;
    if (caller->moment & forbidden)
        return HL_FORBIDDEN;
    return enabled ? HL_OK : HL_NOT_ENABLED;
}

static inline struct hl_profiler *profiler_of(struct hl_env *env)
{
    return hub_env_of(env)->profiler;
}

/* Calls the backend's function, or has the value `otherwise` if there is none. */
#define BACKEND(surface, Function, otherwise, ...)                        \
    (profiler_of(env)->hub->backend->surface->Function                    \
         ? profiler_of(env)->hub->backend->surface->Function(__VA_ARGS__) \
         : (otherwise))

#endif
