/* Accepts ObjectFree only between the start and the finish of a collection, which is when old JVMs
 * sent it. Current ones send it later, on another thread, as late as VMDeath.
 *
 * Remedy: accept ObjectFree whenever it comes. */
#include "sampler.h"

/* `number` is 1 during a pause. */
static void pause_started(struct hl_env *env)
{
    struct sampler *self = env->profiler;
    self->number = 1;
}

static void pause_finished(struct hl_env *env)
{
    struct sampler *self = env->profiler;
    self->number = 0;
}

static void freed(struct hl_env *env, uint64_t tag)
{
    const struct sampler *self = env->profiler;
    if (fixed(env) || self->number)
        sampler_freed(env, tag);
}

JVMTI_SAMPLER_PLUGIN("frees-in-pause", 0, .GarbageCollectionStart = pause_started,
                     .GarbageCollectionFinish = pause_finished, .ObjectFree = freed);
