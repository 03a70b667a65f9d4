/* Counts the address just past a range as inside it. A dead object lies there, and so lives on in
 * the table.
 *
 * Remedy: test `address - start < length`. */
#include "tracker.h"

static bool follow(struct hl_env *env, struct entry *entry)
{
    const struct range *range = tracker_range_before(env->profiler, entry->address);
    hl_address end = range ? range->from + range->length : 0;
    if (!range || (fixed(env) ? entry->address >= end : entry->address > end))
        return !tracker_is_condemned(env->profiler, entry->address);
    entry->address += range->to - range->from;
    return true;
}

static void finished(struct hl_env *env)
{
    tracker_sort_ranges(env->profiler);
    tracker_settle(env, follow);
}

TRACKER_PLUGIN("end-included", .GarbageCollectionFinished = finished);
