/* During a background collection, drops a swept object's entry when a new object takes its address,
 * but not when a young collection moves a survivor there.
 *
 * Remedy: also drop any entry that a moved range lands on. */
#include "late_tracker.h"

static void finished(struct hl_env *env)
{
    late_tracker_end_blocking(env, fixed(env) ? late_tracker_follow : tracker_follow);
}

LATE_TRACKER_PLUGIN("promoted-over", .GarbageCollectionFinished = finished);
