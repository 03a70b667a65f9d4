/* Call stacks. The runtime's walk leaves out methods that have no metadata: compiled expressions,
 * DynamicMethods and its own stubs. Their objects would be blamed on their callers.
 *
 * Managed code and the runtime both keep a chain of frame pointers on Linux. So the agent follows
 * that chain between each two frames that the runtime reports, and asks whose code each return
 * address is in. */
#ifndef ADAPTERS_CLR_AGENT_STACKS_H
#define ADAPTERS_CLR_AGENT_STACKS_H

#include "adapters/clr/agent/agent.h"

/* For a function that the runtime calls. Notes where the chain starts, since the code between here
 * and a profiler's request for a stack may keep none. */
#define NOTE_RUNTIME_FRAME(thread) \
    ((thread)->runtime_frame = *(const uint64_t *)__builtin_frame_address(0))

/* The backend's DoStackSnapshot. */
hl_status stacks_take(struct hl_env *env, uint32_t capacity, uint32_t *count,
                      hl_function_id frames[]);

#endif
