/* Believes the generations in a background collection's Started. The ranges and the Finished that
 * follow in that pause are a young collection's, so every older object looks dead. */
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
