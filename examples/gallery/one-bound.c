/* Keeps one bound for each generation. With regions or server GC a generation has several, and
 * deaths in the others are missed.
 *
 * Remedy: keep every bound that GetGenerationBounds gives. */
#include "tracker.h"

static void started(struct hl_env *env, const bool collected[HL_CLR_GENERATIONS], bool induced)
{
    struct tracker *self = env->profiler;
    struct hl_clr_bound of_generation[HL_CLR_GENERATIONS] = {0};
    tracker_started(env, collected, induced);
    if (fixed(env))
        return;
    for (size_t i = 0; i < self->condemned.count; i++)
        of_generation[self->condemned.items[i].generation] = self->condemned.items[i];
    self->condemned.count = 0;
    for (int generation = 0; generation < HL_CLR_GENERATIONS; generation++)
        PUSH(env, &self->condemned, of_generation[generation]);
}

TRACKER_PLUGIN("one-bound", .GarbageCollectionStarted = started);
