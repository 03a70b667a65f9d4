/* Expects ranges on the thread that started the collection, as they come under workstation GC, and
 * keeps its "in a collection" flag for that thread alone. Server GC sends ranges from each heap's
 * own thread.
 *
 * Remedy: share the collection's state between threads. Gather the ranges under a lock, or in a
 * buffer for each thread. */
#include "tracker.h"

static void started(struct hl_env *env, const bool collected[HL_CLR_GENERATIONS], bool induced)
{
    env->slot = env->profiler;
    tracker_started(env, collected, induced);
}

static void moved(struct hl_env *env, uint32_t count, const hl_address old_starts[],
                  const hl_address new_starts[], const uint64_t lengths[])
{
    if (env->slot || fixed(env))
        tracker_moved(env, count, old_starts, new_starts, lengths);
}

TRACKER_PLUGIN("one-thread", .GarbageCollectionStarted = started, .MovedReferences2 = moved);
