/* After a full collection, treats every object that is in no range as dead. A frozen object, such
 * as a string literal, is announced like any other, but is in no range and never dies.
 *
 * Remedy: let an object die only if it lies in the bounds of a collected generation. */
#include "tracker.h"

static bool follow(struct hl_env *env, struct entry *entry)
{
    const struct tracker *self = env->profiler;
    if (self->oldest == HL_CLR_GEN2 && !fixed(env))
        return tracker_move(self, entry);
    return tracker_follow(env, entry);
}

static void finished(struct hl_env *env)
{
    tracker_sort_ranges(env->profiler);
    tracker_settle(env, follow);
}

TRACKER_PLUGIN("frozen-dropped", .GarbageCollectionFinished = finished);
