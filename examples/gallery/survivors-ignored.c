/* Listens only to the ranges that move. After a sweep, every survivor looks dead. */
#include "tracker.h"

static void surviving(struct hl_env *env, uint32_t count, const hl_address starts[],
                      const uint64_t lengths[])
{
    if (fixed(env))
        tracker_surviving(env, count, starts, lengths);
}

TRACKER_PLUGIN("survivors-ignored", .SurvivingReferences2 = surviving);
