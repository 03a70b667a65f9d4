/* Trusts the generations that a background collection's GarbageCollectionStarted names. The ranges
 * and the Finished that follow in that pause belong to a young collection, so every older object
 * looks dead.
 *
 * Remedy: take the generation from the latest GCStart. */
#include "late_tracker.h"

static void numbered(struct hl_env *env, uint32_t number, uint32_t generation, uint32_t reason,
                     uint32_t type)
{
    struct tracker *self = env->profiler;
    if (self->announced && !fixed(env))
        self->in_background = true;
    else
        late_tracker_numbered(env, number, generation, reason, type);
}

LATE_TRACKER_PLUGIN("young-as-full", .GCStart = numbered);
