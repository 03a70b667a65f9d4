/* Assumes that collections do not nest, and ignores a GarbageCollectionStarted that comes during a
 * background collection. That event starts a young collection, which moves and frees objects.
 *
 * Remedy: follow each young collection as usual. */
#include "late_tracker.h"

static void started(struct hl_env *env, const bool collected[HL_CLR_GENERATIONS], bool induced)
{
    const struct tracker *self = env->profiler;
    if (!self->in_background || fixed(env))
        late_tracker_started(env, collected, induced);
}

LATE_TRACKER_PLUGIN("nesting-ignored", .GarbageCollectionStarted = started);
