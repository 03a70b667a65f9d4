/* Asks for each object's generation after a collection, using its address from before the
 * collection.
 *
 * Remedy: apply the ranges to the table first. */
#include "tracker.h"

static void note_generations(struct hl_env *env)
{
    const struct tracker *self = env->profiler;
    struct hl_clr_bound bound;
    for (size_t i = 0; i < self->entries.count; i++)
        if (env->clr->GetObjectGeneration(env, self->entries.items[i].address, &bound) == HL_OK)
            self->entries.items[i].note = bound.generation;
}

static void finished(struct hl_env *env)
{
    if (!fixed(env))
        note_generations(env);
    tracker_finished(env);
    if (fixed(env))
        note_generations(env);
}

TRACKER_PLUGIN("stale-address", .GarbageCollectionFinished = finished);
