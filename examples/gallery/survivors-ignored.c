/* Handles only the ranges that move. Survivors of a sweep, and those in the large and pinned heaps,
 * then look dead.
 *
 * Remedy: treat each range of SurvivingReferences2 as a move to the same address. */
#include "tracker.h"

static void surviving(struct hl_env *env, uint32_t count, const hl_address starts[],
                      const uint64_t lengths[])
{
    if (fixed(env))
        tracker_surviving(env, count, starts, lengths);
}

TRACKER_PLUGIN("survivors-ignored", .SurvivingReferences2 = surviving);
