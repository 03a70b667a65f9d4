/* Assumes that one call of MovedReferences2 brings all of a collection's moves, and so keeps only
 * the last batch. .NET sends at most 512 ranges in a call, so small tests pass.
 *
 * Remedy: append each batch to the earlier ones. */
#include "tracker.h"

static void moved(struct hl_env *env, uint32_t count, const hl_address old_starts[],
                  const hl_address new_starts[], const uint64_t lengths[])
{
    struct tracker *self = env->profiler;
    size_t kept = 0;
    pthread_mutex_lock(&self->lock);
    for (size_t i = 0; i < self->ranges.count; i++)
        if (fixed(env) || self->ranges.items[i].from == self->ranges.items[i].to)
            self->ranges.items[kept++] = self->ranges.items[i];
    self->ranges.count = kept;
    pthread_mutex_unlock(&self->lock);
    tracker_moved(env, count, old_starts, new_starts, lengths);
}

TRACKER_PLUGIN("last-batch", .MovedReferences2 = moved);
