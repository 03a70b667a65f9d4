/* Call stacks. The runtime's walk passes through methods that have no metadata, but does not report
 * them: compiled expressions, DynamicMethods and its own stubs. Their objects would be blamed on
 * their callers, so the agent finds those frames and puts them back. */
#ifndef ADAPTERS_CLR_STACKS_H
#define ADAPTERS_CLR_STACKS_H

#include "adapters/clr/agent.h"

/* The backend's DoStackSnapshot. */
hl_status stacks_take(struct hl_env *env, uint32_t capacity, uint32_t *count,
                      hl_function_id frames[]);

#endif
