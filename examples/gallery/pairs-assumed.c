/* Assumes that GarbageCollectionStarted and Finished alternate, and ignores a Finished that follows
 * no Started. Such a Finished ends a background collection, whose deaths are then missed.
 *
 * Remedy: act on every Finished, and keep no count of open collections. */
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
