/* Does a binary search of the ranges in the order in which they came. They are not in address
 * order, even within one callback.
 *
 * Remedy: sort the ranges first. */
#include "tracker.h"

static void finished(struct hl_env *env)
{
    if (fixed(env))
        tracker_sort_ranges(env->profiler);
    tracker_settle(env, tracker_follow);
}

TRACKER_PLUGIN("assumed-sorted", .GarbageCollectionFinished = finished);
