/* Treats an object that is queued for finalization as dead. It is still in the heap, and its
 * finalizer may resurrect it.
 *
 * Remedy: decide what died from the ranges alone. */
#include "tracker.h"

enum { QUEUED = 1 };

static void queued(struct hl_env *env, hl_address old_address)
{
    struct entry *entry = tracker_entry_at(env->profiler, old_address);
    if (entry)
        entry->note = QUEUED;
}

static bool follow(struct hl_env *env, struct entry *entry)
{
    return (entry->note != QUEUED || fixed(env)) && tracker_follow(env, entry);
}

static void finished(struct hl_env *env)
{
    tracker_sort_ranges(env->profiler);
    tracker_settle(env, follow);
}

TRACKER_PLUGIN("finalized-as-dead", .FinalizeableObjectQueued = queued,
               .GarbageCollectionFinished = finished);
