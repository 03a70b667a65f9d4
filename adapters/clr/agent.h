/* The CLR surface on a real CoreCLR. The runtime is asked for the union of what the profilers on
 * the hub want, and its callbacks and EventPipe events are passed on to them.
 *
 * A process has one agent at a time. One that starts with the runtime is never destroyed.
 *
 * The agent relies on behaviour that .NET does not document, so check these files against each new
 * version: subscriptions.c (background GC stays off), exit.c (the order in which EventPipe closes),
 * stacks.c and frames.h (dynamic methods), layout.h (an object's size), collections.h (when swept
 * memory is reused), graph.c and fields.c (statics), and allocations.h (unannounced objects). */
#ifndef ADAPTERS_CLR_AGENT_H
#define ADAPTERS_CLR_AGENT_H

#include "adapters/clr/collections.h"
#include "adapters/clr/com_server.h"
#include "adapters/clr/frames.h"
#include "adapters/clr/graph.h"
#include "adapters/clr/names.h"
#include "adapters/common/agent.h"

/* The runtime's settings, as distinct from any one profiler's. */
struct subscriptions {
    uint64_t keywords; /* of the one EventPipe session; fixed once the program runs */
    _Atomic uint64_t session, exit_session; /* 0 until they have started */
    bool applied;          /* Initialize is over, so changes go straight to the runtime */
    atomic_bool decoy;     /* MONITOR_GC is on only to keep background collections off */
    bool hooked;           /* methods are compiled with enter and leave hooks */
    bool tag_free_refused; /* a profiler asked for TaggedObjectFreed */
    bool sampling_refused; /* a profiler asked for samples that the runtime does not take */
};

enum { SIZES_TO_COMPARE = 4096 };

/* The first versions of .NET that have EnumerateGCHeapObjects and AllocationSampled. */
enum { FIRST_WITH_ENUMERATION = 9, FIRST_WITH_SAMPLES = 10 };

struct clr_agent {
    struct com *info;
    uint16_t major_version;   /* of the runtime */
    pthread_key_t thread_key; /* its destructor gives a thread's hub_thread back */
    bool has_thread_key;
    atomic_bool deaf; /* it was attached, and no full collection has started since */
    uint32_t large_object_bytes;
    atomic_bool entry_assembly_loaded;
    _Atomic int32_t sizes_to_compare; /* before layout.h is trusted; -1 if it never will be */
    _Atomic uint64_t runtime_provider;
    struct subscriptions subscriptions;
    struct collections collections;
    struct census_plan census;
    struct clr_graph graph;
    address_list unannounced; /* ground_truth.c's: sorted, and changed only in a pause */
    struct clr_names names;
    struct frame_cache frames;
    struct agent common;
};

static inline struct clr_agent *clr_agent_of(struct hl_env *env)
{
    return hub_runtime_of(env);
}

/* agent.c. Some callbacks are given nothing of ours, so there has to be a global. */
extern struct clr_agent *_Atomic loaded_agent;
Initialize_method clr_agent_initialize;
/* `agent` becomes the loaded one, even if this fails. */
hl_status clr_agent_start(struct clr_agent *agent, struct com *unknown, struct hl_error *error);

/* attach.c */
InitializeForAttach_method attach_begin;
ProfilerAttachComplete_method attach_completed;
void attach_end(void *user);
hl_status attach_check_strategy(const struct clr_agent *agent, struct hl_error *error);

/* The loaded agent, which is not freed until it has been left; or NULL. */
struct clr_agent *clr_agent_enter(void);
void clr_agent_leave(struct clr_agent *const *agent);

/* The first line of anything that the runtime calls. Declares `agent`, which is left at the end of
 * the scope, and returns `result` if there is none. */
#define WITH_AGENT(result)                                                                       \
    struct clr_agent *const agent __attribute__((cleanup(clr_agent_leave))) = clr_agent_enter(); \
    if (!agent)                                                                                  \
    return result /* NOLINT(bugprone-macro-parentheses): it may be empty */

/* callbacks.c. NULL, after giving up, if memory ran out. */
extern com_method *const clr_agent_callbacks[COM_CALLBACK_SLOTS];
struct hub_thread *clr_agent_thread(struct clr_agent *agent);
void clr_agent_thread_ended(void *thread);

/* The same for a callback that raises an event. It also declares `thread`, and returns if the agent
 * is deaf or there is no memory for the thread. */
#define IN_CALLBACK(result)                                                   \
    (void)self;                                                               \
    WITH_AGENT(result);                                                       \
    struct hub_thread *thread = agent->deaf ? NULL : clr_agent_thread(agent); \
    if (!thread)                                                              \
    return (result)

/* backend.c */
extern const struct hub_backend clr_backend;
hl_status status_of(hresult result);

/* ground_truth.c */
extern const struct hl_strategy clr_ground_truth;
void ground_truth_release(struct clr_agent *agent);

/* exit.c */
/* Call it before any other session is started. */
hresult exit_watch(struct clr_agent *agent);

Shutdown_method clr_agent_shutdown;

/* heap_walk.c */
typedef void heap_visitor(void *user, hl_address object);
/* Visits every object, frozen ones included. Call it only as a blocking collection
 * finishes, with no background collection under way: each generation bound is then filled from end
 * to end with objects and gaps. HL_UNSUPPORTED if the memory does not read that way. */
hl_status heap_walk(struct clr_agent *agent, heap_visitor *visit, void *user);

/* program_start.c */
/* Call for each module that has loaded. The first after the core library is the entry assembly. */
void program_start_see_module(struct clr_agent *agent, uint64_t module);

/* stacks.c */
/* The backend's DoStackSnapshot. */
hl_status stacks_take(struct hl_env *env, uint32_t capacity, uint32_t *count,
                      hl_function_id frames[]);

/* handlers.c */
ExceptionThrown_method exception_thrown;
ExceptionUnwindFunctionEnter_method unwind_entered;
ExceptionCatcherEnter_method catcher_entered;
/* For catch and finally blocks alike. */
ExceptionUnwindFinallyEnter_method handler_entered;
ExceptionUnwindFinallyLeave_method handler_left;
void handlers_free(struct hub_thread *thread);

/* calls.c */
/* What the runtime's mask needs beside MONITOR_ENTERLEAVE: frames for hooks written in C, and JIT
 * events for the say in inlining. */
#define CALL_HOOK_FLAGS \
    (HL_CLR_MONITOR_ENTERLEAVE | COR_PRF_ENABLE_FRAME_INFO | HL_CLR_MONITOR_JIT_COMPILATION)

/* In Initialize, once the mask is set. */
hresult calls_install_hooks(struct clr_agent *agent);

/* A hooked method that was inlined would never be seen to be called. */
JITInlining_method calls_judge_inlining;

/* subscriptions.c */
/* The backend's two functions. */
hl_status subscriptions_set_mask(struct hl_env *env, uint32_t low, uint32_t high);
hl_status subscriptions_start_session(struct hl_env *env, uint64_t keywords,
                                      uint64_t sample_interval);

/* At the end of Initialize. Notes in the recording what this changes for the program. */
hl_status subscriptions_apply(struct clr_agent *agent, struct hl_error *error);

void subscriptions_drop_decoy(struct clr_agent *agent);

/* Asks the runtime for nothing more. */
void subscriptions_cancel(struct clr_agent *agent);

static inline bool ranges_come_as_events(const struct clr_agent *agent)
{
    return agent->subscriptions.keywords & HL_CLR_KEYWORD_GC_RANGES;
}

#endif
