/* Keeps a pointer to the `lengths` of MovedReferences2, and reads them once the collection is over.
 * The runtime lends that array only for the callback, and then fills it again.
 *
 * Remedy: use the array inside the callback, or copy it. */
#include "tracker.h"

static _Thread_local const uint64_t *last_lengths;
static _Thread_local uint32_t last_count;

static void add_up(struct hl_env *env)
{
    for (; last_count > 0; last_count--)
        env->touched += last_lengths[last_count - 1];
}

static void moved(struct hl_env *env, uint32_t count, const hl_address old_starts[],
                  const hl_address new_starts[], const uint64_t lengths[])
{
    tracker_moved(env, count, old_starts, new_starts, lengths);
    last_lengths = lengths;
    last_count = count;
    if (fixed(env))
        add_up(env);
}

static void finished(struct hl_env *env)
{
    add_up(env);
    tracker_finished(env);
}

TRACKER_PLUGIN("array-kept", .MovedReferences2 = moved, .GarbageCollectionFinished = finished);
