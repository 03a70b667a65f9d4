/* Sorts the ranges, and applies each to the table in turn. With regions an object can move upward,
 * into a range that is still to come, and is then moved again.
 *
 * Remedy: look each old address up once. */
#include "tracker.h"

static bool follow(struct hl_env *env, struct entry *entry)
{
    const struct tracker *self = env->profiler;
    bool in_a_range = false;
    for (size_t i = 0; i < self->ranges.count; i++) {
        const struct range *range = &self->ranges.items[i];
        if (entry->address - range->from >= range->length)
            continue;
        entry->address += range->to - range->from;
        in_a_range = true;
        if (fixed(env))
            break;
    }
    return in_a_range || !tracker_is_condemned(self, entry->address);
}

static void finished(struct hl_env *env)
{
    tracker_sort_ranges(env->profiler);
    tracker_settle(env, follow);
}

TRACKER_PLUGIN("sorted-in-place", .GarbageCollectionFinished = finished);
