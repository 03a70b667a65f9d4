/* Searches the ranges by halving, in the order in which they came. */
#include "tracker.h"

static void finished(struct hl_env *env)
{
    if (fixed(env))
        tracker_sort_ranges(env->profiler);
    tracker_settle(env, tracker_follow);
}

TRACKER_PLUGIN("assumed-sorted", .GarbageCollectionFinished = finished);
