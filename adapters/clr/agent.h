/* The CLR surface on a real CoreCLR. The runtime is asked for the union of what the profilers on
 * the hub want, and its callbacks and EventPipe events are passed on to them.
 *
 * There is one agent in a process. It is made when the library loads, and never destroyed. */
#ifndef ADAPTERS_CLR_AGENT_H
#define ADAPTERS_CLR_AGENT_H

#include "adapters/clr/census.h"
#include "adapters/clr/collections.h"
#include "adapters/clr/com_server.h"
#include "adapters/clr/frames.h"
#include "adapters/clr/names.h"
#include "adapters/common/agent.h"

/* The runtime's settings, as distinct from any one profiler's. */
struct subscriptions {
    uint64_t keywords;     /* of the one EventPipe session; fixed once the program runs */
    bool applied;          /* Initialize is over, so changes go straight to the runtime */
    atomic_bool decoy;     /* MONITOR_GC is on only to keep background collections off */
    bool hooked;           /* methods are compiled with enter and leave hooks */
    bool sampling_refused; /* a profiler asked for samples that the runtime does not take */
};

enum { SIZES_TO_COMPARE = 4096 };

/* The first versions of .NET that have EnumerateGCHeapObjects and AllocationSampled. */
enum { FIRST_WITH_ENUMERATION = 9, FIRST_WITH_SAMPLES = 10 };

struct clr_agent {
    struct com_server server; /* first, so that a callback's `self` is the agent */
    struct com *info;
    uint16_t major_version;   /* of the runtime */
    pthread_key_t thread_key; /* its destructor gives a thread's hub_thread back */
    uint32_t large_object_bytes;
    atomic_bool entry_assembly_loaded;
    _Atomic int32_t sizes_to_compare; /* before layout.h is trusted; -1 if it never will be */
    _Atomic uint64_t runtime_provider;
    struct subscriptions subscriptions;
    struct collections collections;
    struct census_plan census;
    struct clr_names names;
    struct frame_cache frames;
    struct agent common;
};

static inline struct clr_agent *clr_agent_of(struct hl_env *env)
{
    return hub_runtime_of(env);
}

/* Stops every profiler, and ends the recording with a note of the reason. */
void clr_agent_give_up(struct clr_agent *agent, const char *reason);

/* agent.c. Some callbacks are given nothing of ours, so there has to be a global. */
extern struct clr_agent *loaded_agent;
Initialize_method clr_agent_initialize;

/* callbacks.c. NULL, after giving up, if memory ran out. */
extern com_method *const clr_agent_callbacks[COM_CALLBACK_SLOTS];
struct hub_thread *clr_agent_thread(struct clr_agent *agent);
void clr_agent_thread_ended(void *thread);

/* backend.c */
extern const struct hub_backend clr_backend;
hl_status status_of(hresult result);

/* witness.c */
extern const struct hl_strategy clr_witness;

#endif
