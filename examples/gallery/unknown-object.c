/* Assumes that it has an entry for every object that it hears of. After attaching to a running
 * program it meets objects that were never announced to it, and crashes.
 *
 * Remedy: allow for objects that were allocated before the profiler attached. */
#include "tracker.h"

static void queued(struct hl_env *env, hl_address old_address)
{
    struct entry *entry = tracker_entry_at(env->profiler, old_address);
    if (entry || !fixed(env))
        entry->note++; /* NOLINT(clang-analyzer-core.NullDereference): the mistake */
}

TRACKER_PLUGIN("unknown-object", .FinalizeableObjectQueued = queued);
