/* Small things that several strategies need. */
#ifndef PROFILERS_COMMON_SUPPORT_H
#define PROFILERS_COMMON_SUPPORT_H

#include "base/error.h"

#include <heaplab/strategy.h>

/* Stops the profiler unless the call that was to `purpose` succeeded. */
static inline hl_status require(struct hl_env *env, hl_status status, const char *purpose)
{
    if (status != HL_OK) {
        struct hl_error reason;
        error_set(&reason, "it cannot %s: %s", purpose, hl_status_text(status));
        env->host->stop(env, status, reason.message);
    }
    return status;
}

static inline hl_status out_of_memory(struct hl_env *env)
{
    return require(env, HL_NO_MEMORY, "grow its tables");
}

/* Whether an exact strategy is to follow the object that it has just been told of. */
static inline bool follows(struct hl_env *env)
{
    return env->host->share >= 1 || env->host->chooses(env);
}

static inline double weight_of_followed(const struct hl_env *env)
{
    return 1 / env->host->share;
}

/* Collects deaths so that the host is called once for many. */
struct obituary {
    struct hl_env *env;
    size_t count;
    hl_id ids[256];
};

static inline void obituary_publish(struct obituary *obituary)
{
    if (obituary->count)
        obituary->env->host->died(obituary->env, obituary->ids, obituary->count);
    obituary->count = 0;
}

static inline void obituary_add(struct obituary *obituary, hl_id id)
{
    obituary->ids[obituary->count++] = id;
    if (obituary->count == COUNT_OF(obituary->ids))
        obituary_publish(obituary);
}

#endif
