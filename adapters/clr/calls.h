/* The enter and leave hooks. The runtime compiles them into each method for which its mapper asks,
 * so a method outside the namespaces of `record --calls` costs nothing when it runs. */
#ifndef ADAPTERS_CLR_CALLS_H
#define ADAPTERS_CLR_CALLS_H

#include "adapters/clr/agent.h"

/* What the runtime's mask needs beside MONITOR_ENTERLEAVE: frames for hooks written in C, and JIT
 * events for the say in inlining. */
#define CALL_HOOK_FLAGS \
    (HL_CLR_MONITOR_ENTERLEAVE | COR_PRF_ENABLE_FRAME_INFO | HL_CLR_MONITOR_JIT_COMPILATION)

/* In Initialize, once the mask is set. */
hresult calls_install_hooks(struct clr_agent *agent);

/* A hooked method that was inlined would never be seen to be called. */
JITInlining_method calls_judge_inlining;

#endif
