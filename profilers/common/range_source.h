/* What every side table asks of the CLR surface. */
#ifndef PROFILERS_COMMON_RANGE_SOURCE_H
#define PROFILERS_COMMON_RANGE_SOURCE_H

#include "base/vec.h"
#include "profilers/common/support.h"

#include <heaplab/clr.h>

extern const struct hl_setting *const range_settings[];

/* Asks for every allocation, and for ranges from the source that the setting names. */
hl_status subscribe_to_ranges(struct hl_env *env);
/* Also for the pauses and GCStart events by which late ranges are told from others. */
hl_status subscribe_to_late_ranges(struct hl_env *env);

typedef VEC(struct hl_clr_bound) bound_list;

/* Stops the profiler if it fails. Either way, free the list to the host's `memory`. */
hl_status read_bounds(struct hl_env *env, bound_list *bounds);

static inline bool is_collected(const struct hl_clr_bound *bound,
                                const bool collected[HL_CLR_GENERATIONS])
{
    return (uint32_t)bound->generation < HL_CLR_GENERATIONS && collected[bound->generation] &&
           bound->length > 0;
}

void stop_unread(struct hl_env *env, hl_status status);

/* Stops the profiler if it fails. */
static inline bool read_size(struct hl_env *env, hl_address object, uint64_t *bytes)
{
    hl_status status = env->clr->GetObjectSize2(env, object, bytes);
    if (status != HL_OK)
        stop_unread(env, status);
    return status == HL_OK;
}

/* False if the new object is not to be tracked. */
static inline bool size_if_followed(struct hl_env *env, hl_address object, uint64_t *bytes)
{
    return follows(env) && read_size(env, object, bytes);
}

#endif
