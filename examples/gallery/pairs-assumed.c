/* Takes Started and Finished to come in pairs, and passes over a Finished that has no Started. That
 * one ends a background collection. */
#include "sampler.h"

static void started(struct hl_env *env, const bool collected[HL_CLR_GENERATIONS], bool induced)
{
    (void)collected;
    (void)induced;
    struct sampler *self = env->profiler;
    self->number = 1;
}

/* `number` is 1 from a Started to the next Finished. */
static void finished(struct hl_env *env)
{
    struct sampler *self = env->profiler;
    if (self->number || fixed(env))
        sampler_read_handles(env);
    self->number = 0;
}

CLR_SAMPLER_PLUGIN("pairs-assumed", .GarbageCollectionStarted = started,
                   .GarbageCollectionFinished = finished);
