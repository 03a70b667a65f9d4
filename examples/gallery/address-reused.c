/* Waits for a background collection's late ranges to learn what died. By then a new object has
 * taken a dead one's address, so the dead one seems to be in a range too.
 *
 * Remedy: during a background collection, drop any entry whose address a new object covers. */
#include "late_tracker.h"

static void allocated(struct hl_env *env, hl_address object, hl_class_id type)
{
    if (fixed(env))
        late_tracker_allocated(env, object, type);
    else
        tracker_allocated(env, object, type);
}

LATE_TRACKER_PLUGIN("address-reused", .ObjectAllocated = allocated);
