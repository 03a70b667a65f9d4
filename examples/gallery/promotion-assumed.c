/* Counts each object's generation for itself, one up for each collection that it survives, and
 * takes a young collection to leave the older ones alone. */
#include "tracker.h"

/* An entry's note is its generation. */
static bool follow(struct hl_env *env, struct entry *entry)
{
    const struct tracker *self = env->profiler;
    if (entry->note > self->oldest && !fixed(env))
        return true;
    if (entry->note < HL_CLR_GEN2)
        entry->note++;
    return tracker_follow(env, entry);
}

static void finished(struct hl_env *env)
{
    tracker_sort_ranges(env->profiler);
    tracker_settle(env, follow);
}

TRACKER_PLUGIN("promotion-assumed", .GarbageCollectionFinished = finished);
