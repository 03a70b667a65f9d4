/* Keeps a range's length in 32 bits, as the older MovedReferences callback did. On a large heap,
 * one range can be longer than 4 GiB.
 *
 * Remedy: use the callbacks whose names end in 2, and keep lengths in 64 bits. */
#include "tracker.h"

static void moved(struct hl_env *env, uint32_t count, const hl_address old_starts[],
                  const hl_address new_starts[], const uint64_t lengths[])
{
    for (uint32_t i = 0; i < count; i++) {
        uint64_t length = fixed(env) ? lengths[i] : (uint32_t)lengths[i];
        tracker_add_range(env, (struct range){old_starts[i], new_starts[i], length});
    }
}

static void surviving(struct hl_env *env, uint32_t count, const hl_address starts[],
                      const uint64_t lengths[])
{
    moved(env, count, starts, starts, lengths);
}

TRACKER_PLUGIN("lengths-32", .MovedReferences2 = moved, .SurvivingReferences2 = surviving);
