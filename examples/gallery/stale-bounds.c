/* Applies a background collection's late ranges as it would any others, so only objects in the
 * bounds that it saved at GarbageCollectionStarted can die. An object that was born or promoted
 * since then may lie outside those bounds, and its death is missed.
 *
 * Remedy: ignore the bounds. The late ranges cover the whole heap, so any object outside them is
 * dead unless it is frozen. */
#include "late_tracker.h"

static void resuming(struct hl_env *env)
{
    late_tracker_end_background(env, fixed(env) ? late_tracker_follow_late : tracker_follow);
    late_tracker_resuming(env);
}

LATE_TRACKER_PLUGIN("stale-bounds", .RuntimeResumeStarted = resuming);
