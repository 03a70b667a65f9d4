/* Applies the late ranges as it would any others: only what lay in the bounds at Started can die.
 * An object that was born or promoted since then may lie outside those. */
#include "late_tracker.h"

static void resuming(struct hl_env *env)
{
    late_tracker_end_background(env, fixed(env) ? late_tracker_follow_late : tracker_follow);
    late_tracker_resuming(env);
}

LATE_TRACKER_PLUGIN("stale-bounds", .RuntimeResumeStarted = resuming);
