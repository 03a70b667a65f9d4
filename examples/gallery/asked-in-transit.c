/* Asks about the first object of each range as the range arrives, when the object is at neither its
 * old address nor its new one. The real runtime may crash on that.
 *
 * Remedy: wait until GarbageCollectionFinished to ask about objects. */
#include "tracker.h"

static void moved(struct hl_env *env, uint32_t count, const hl_address old_starts[],
                  const hl_address new_starts[], const uint64_t lengths[])
{
    hl_class_id type;
    tracker_moved(env, count, old_starts, new_starts, lengths);
    for (uint32_t i = 0; i < count && !fixed(env); i++)
        env->clr->GetClassFromObject(env, new_starts[i], &type);
}

TRACKER_PLUGIN("asked-in-transit", .MovedReferences2 = moved);
