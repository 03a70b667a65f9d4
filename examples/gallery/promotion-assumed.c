/* Works out each object's generation for itself, by adding one for each collection that the object
 * survives. A survivor can stay young or be demoted, and its next move or its death is then missed.
 *
 * Remedy: read the generation bounds in every GarbageCollectionStarted. */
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
