/* Applies a background collection's late ranges in GarbageCollectionFinished, as if the program
 * were still stopped. The program has run since the ranges came, so its newest objects are in none
 * of them, and look dead.
 *
 * Remedy: apply the late ranges in RuntimeResumeStarted. */
#include "late_tracker.h"

static void resuming(struct hl_env *env)
{
    const struct tracker *self = env->profiler;
    if (!self->has_late_ranges || fixed(env))
        late_tracker_resuming(env);
}

static void finished(struct hl_env *env)
{
    late_tracker_end_background(env, late_tracker_follow_late);
    late_tracker_finished(env);
}

LATE_TRACKER_PLUGIN("finished-as-pause", .RuntimeResumeStarted = resuming,
                    .GarbageCollectionFinished = finished);
