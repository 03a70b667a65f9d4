/* Takes it that every object it hears of was announced to it. A profiler that attaches to a running
 * program meets many that were not. */
#include "tracker.h"

static void queued(struct hl_env *env, hl_address old_address)
{
    struct entry *entry = tracker_entry_at(env->profiler, old_address);
    if (entry || !fixed(env))
        entry->note++; /* NOLINT(clang-analyzer-core.NullDereference): the mistake */
}

TRACKER_PLUGIN("unknown-object", .FinalizeableObjectQueued = queued);
