/* A profiler whose state is made before it is attached, as the recorder's is. The state begins with
 * a `struct client`, and the strategy's list of settings points at it, which is how Initialize
 * finds it. */
#ifndef TRACE_CLIENT_H
#define TRACE_CLIENT_H

#include "base/error.h"
#include "base/vec.h"
#include "profapi/hub.h"
#include "trace/format.h"

struct client {
    const struct hl_setting *no_settings[1];
};

/* For Initialize and OnLoad. Sets env->profiler, so from here on `destroy` will be called. */
static inline void *client_adopt(struct hl_env *env)
{
    return env->profiler = (void *)hub_env_of(env)->profiler->strategy.settings;
}

/* This thread's innermost frames, on either surface. */
static inline hl_status stack_snapshot(struct hl_env *env, uint32_t capacity, uint32_t *count,
                                       hl_function_id frames[])
{
    return (env->clr ? env->clr->DoStackSnapshot : env->jvmti->GetStackTrace)(env, capacity, count,
                                                                              frames);
}

typedef VEC(struct hl_clr_bound) bound_list;

/* Replaces the list with the runtime's generation bounds. */
static inline hl_status bounds_read(struct hl_env *env, const struct hl_allocator *allocator,
                                    bound_list *bounds)
{
    uint32_t count = 64;
    do {
        if (count > MAX_BOUNDS)
            return HL_LIMIT;
        if (!vec_reserve(allocator, bounds, count))
            return HL_NO_MEMORY;
        TRY(env->clr->GetGenerationBounds(env, (uint32_t)bounds->capacity, &count, bounds->items));
    } while (count > bounds->capacity);
    bounds->count = count;
    return HL_OK;
}

#endif
