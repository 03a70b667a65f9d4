/* What the runtime is asked for.
 *
 * A background collection frees objects while the program allocates, and sends its ranges later. A
 * strategy that takes ranges, and does not declare that it handles these, needs background
 * collections off. The runtime turns them off for good if MONITOR_GC is set when Initialize
 * returns, so the agent sets it as a decoy, and drops it at the first module load, before there is
 * a heap to walk. */
#ifndef ADAPTERS_CLR_SUBSCRIPTIONS_H
#define ADAPTERS_CLR_SUBSCRIPTIONS_H

#include "adapters/clr/agent.h"

/* The backend's two functions. */
hl_status subscriptions_set_mask(struct hl_env *env, uint32_t low, uint32_t high);
hl_status subscriptions_start_session(struct hl_env *env, uint64_t keywords,
                                      uint64_t sample_interval);

/* At the end of Initialize. Notes in the recording what this changes for the program. */
hl_status subscriptions_apply(struct clr_agent *agent, struct hl_error *error);

void subscriptions_drop_decoy(struct clr_agent *agent);

static inline bool ranges_come_as_events(const struct clr_agent *agent)
{
    return agent->subscriptions.keywords & HL_CLR_KEYWORD_GC_RANGES;
}

#endif
