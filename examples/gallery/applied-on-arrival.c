/* Applies each range to the table as it arrives. A range can arrive before the one whose old place
 * it takes, and its objects are then moved a second time.
 *
 * Remedy: copy the ranges, and apply them in GarbageCollectionFinished, so that each object moves
 * once. The fix below does the same by marking each entry that has moved. */
#include "tracker.h"

enum { WAS_IN_A_RANGE = 1 };

static void moved(struct hl_env *env, uint32_t count, const hl_address old_starts[],
                  const hl_address new_starts[], const uint64_t lengths[])
{
    struct tracker *self = env->profiler;
    pthread_mutex_lock(&self->lock);
    for (size_t each = 0; each < self->entries.count; each++) {
        struct entry *entry = &self->entries.items[each];
        for (uint32_t i = 0; i < count; i++) {
            if (entry->address - old_starts[i] >= lengths[i] || (entry->note && fixed(env)))
                continue;
            entry->address += new_starts[i] - old_starts[i];
            entry->note = WAS_IN_A_RANGE;
        }
    }
    pthread_mutex_unlock(&self->lock);
}

static bool follow(struct hl_env *env, struct entry *entry)
{
    bool was_in_a_range = entry->note;
    entry->note = 0;
    return was_in_a_range || tracker_follow(env, entry);
}

static void finished(struct hl_env *env)
{
    tracker_sort_ranges(env->profiler);
    tracker_settle(env, follow);
}

TRACKER_PLUGIN("applied-on-arrival", .MovedReferences2 = moved,
               .GarbageCollectionFinished = finished);
