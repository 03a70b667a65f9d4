/* Applies the late ranges at GarbageCollectionFinished, as if the program were still stopped. It
 * has been running since they came, and the objects that it has made are in none of them. */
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
