/* After a full collection, takes every object that is in no range for dead. A frozen object is in
 * none. */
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
