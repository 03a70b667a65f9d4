/* The part of a surface that every runtime shares. The toy, the agents and replay each own a hub.
 * They raise events through clr_events.h and jvmti_events.h, and supply a backend that answers
 * queries. The hub keeps each profiler's mask, per-thread slots and costs, and refuses a call that
 * is forbidden at that moment before the backend sees it.
 *
 * Raising an event takes no lock and writes only to the caller's hub_thread. */
#ifndef PROFAPI_HUB_H
#define PROFAPI_HUB_H

#include "base/meter.h"
#include "base/random.h"
#include "base/settings.h"
#include "profapi/conduct.h"

#include <heaplab/clr.h>
#include <heaplab/jvmti.h>
#include <heaplab/profiler.h>
#include <pthread.h>

enum { HUB_MAX_PROFILERS = 64, SIZE_CLASSES = 64 };

#define MANY_PASSED_OVER (UINT64_C(1) << 62)

/* Bit i stands for hub->profilers[i]. */
typedef uint64_t profiler_set;
#define EVERY_PROFILER UINT64_MAX

enum surface { SURFACE_JVMTI, SURFACE_CLR };

/* The settings that apply to every strategy. */
extern const struct hl_setting *const profiler_settings[];

/* One of them, tag.bytes, and its values. */
extern const struct hl_setting tag_bytes_setting;
enum { TAG_IN_SPARE_WORD, TAG_IN_EXTRA_WORD };

/* One profiler on one thread. */
struct hub_env {
    struct hl_env public;
    struct hl_profiler *profiler;
    struct hub_thread *thread;
    /* The profiler's, kept here since it is called for every object. */
    void (*object_allocated)(struct hl_env *env, hl_address object, hl_class_id type);
    enum moment moment;
    uint64_t callbacks, queries, deaths_reported, header_tags_set;
    struct random choices;
    bool chose;              /* what `chooses` last said */
    uint64_t visits;         /* the backend adds to this */
    struct conduct *conduct; /* the profiler's */
    const char *inside;      /* with a conduct: the profiler's function that is running */
};

/* Used by one thread at a time. Kept after its thread ends, and given to the next that starts. */
struct hub_thread {
    struct hub *hub;
    void *runtime_thread; /* the runtime's own */
    struct hub_thread *next, *next_idle;
    uint64_t number;
    /* Nearly every listener asks for a new object's size. A runtime may put it here while it
     * announces the object, to spare them the way to its backend; otherwise the address is 0.
     * The size is always set while an object is announced. The two lie apart, or the compiler
     * would join their stores in a vector register, from which they are slower to read back. */
    hl_address newborn;
    bool announcing_late; /* the thread's stack is no longer the new object's */
    uint64_t newborn_bytes;
    uint64_t *newborn_tag;  /* its tag word, if only one profiler tags and the runtime says where */
    hl_address context_end; /* the runtime's own, and kept when the thread ends */
    hl_address counted_end; /* the same: how much of that context has been counted as allocated */
    hl_address sampled;     /* the object of its latest AllocationSampled */
    uint64_t tenants;       /* how many threads have had it */
    bool forcing;           /* a collection that it causes now is a profiler's, not the program's */
    struct hub_env envs[HUB_MAX_PROFILERS];
};

struct hl_profiler {
    struct hl_strategy strategy;
    struct hub *hub;
    unsigned index;
    enum surface surface;
    struct hl_clr_callbacks clr;
    struct hl_jvmti_callbacks jvmti;
    struct hl_host host;
    struct settings settings;
    uint64_t run_seed;  /* from which its host's is drawn */
    void *state;        /* what Initialize left in env->profiler */
    void *runtime_data; /* the backend's own, such as this profiler's tag table */

    struct conduct *conduct; /* or NULL */
    profiler_tap *tap;       /* or NULL */

    /* What it has asked for. */
    uint32_t mask_low, mask_high;
    bool may_monitor_gc; /* it had MONITOR_GC when Initialize returned */
    uint64_t keywords;
    uint32_t capabilities;
    uint64_t jvmti_events; /* bit (event - HL_JVMTI_VM_INIT) */
    uint64_t sample_interval;

    /* total = tags + runtime + own, and own includes identity. The backend feeds the first two. */
    struct meter total, tags, runtime, own, identity;

    /* With track.fraction: the bytes of the objects that it did not follow, by size. Entry k is for
     * sizes of up to 2^k. It stays at MANY_PASSED_OVER once the exact sum no longer matters. */
    _Atomic uint64_t passed_over[SIZE_CLASSES];

    /* Whoever checks or uses its deaths. Called on the thread that reports them. */
    void (*died)(void *user, const hl_id *ids, size_t count);
    void *died_user;

    /* It has set a header tag while answering, so it does more when it is refereed than when not.
     */
    atomic_bool tags_when_asked;

    _Atomic hl_status stopped;
    uint64_t stopped_at;         /* the hub's `allocations` then */
    struct hl_error stop_reason; /* whole before `stopped` is set */
};

typedef void class_count_visitor(void *user, hl_class_id type, uint64_t objects, uint64_t bytes);

/* What a runtime supplies. A NULL table means it has no such surface, and a NULL function that it
 * does not support the call. The functions that subscribe (SetEventMask2, EventPipeStartSession,
 * AddCapabilities, SetEventNotificationMode, SetHeapSamplingInterval) are optional: the hub calls
 * them first so that they can refuse, and then records the request itself. */
struct hub_backend {
    const struct hl_clr_info *clr;
    const struct hl_jvmti_functions *jvmti;
    bool shows_refills; /* the ContextRefill extension, ClassPrepare and ResourceExhausted */
    bool writes_graphs; /* It gives a recorder the heap graph itself, and wants no walker. */
    bool ticks;         /* the Tick extension */
    /* All optional. `attach` runs before Initialize and may refuse; `detach` runs after destroy. */
    hl_status (*attach)(struct hl_profiler *profiler, struct hl_error *error);
    void (*detach)(struct hl_profiler *profiler);
    void (*subscriptions_changed)(struct hl_profiler *profiler);
    /* Delivers the ObjectFree events that the runtime still holds back for the profiler. */
    void (*deliver_frees)(struct hl_profiler *profiler);
    /* Whether the reference may no longer be used. A weak one that has only cleared still may. */
    bool (*has_ended)(struct hl_env *env, hl_jobject reference);
    /* Counts the heap by class, faster than a walk would. HL_UNSUPPORTED if it cannot just now. */
    hl_status (*count_heap)(struct hl_env *env, class_count_visitor *visit, void *user);
};

struct hub {
    const struct hub_backend *backend;
    void *runtime;
    const struct hl_allocator *allocator;

    struct hl_profiler *profilers[HUB_MAX_PROFILERS];
    unsigned profiler_count;
    _Atomic profiler_set listeners[EVENT_COUNT]; /* subscribed, with or without a callback */

    pthread_mutex_t lock;             /* guards the thread lists and stop reasons */
    atomic_bool answering_in_transit; /* clr_guards.c lets in one such call at a time */
    struct hub_thread *threads, *idle;
    struct hub_thread *control; /* runs Initialize, destroy and the public questions */

    bool muted;  /* profilers start, but hear nothing yet */
    bool ending; /* the program is over, so any further collection is heaplab's own */

    /* 0 unless the latest collection ended in a census (census.h). Each census has another value.
     */
    uint64_t census;

    profiler_set limited;        /* by profiler.limit */
    const uint64_t *allocations; /* if the runtime counts every object: that count */

    struct conduct *next_conduct; /* if set, the next profiler to attach takes it */
    profiler_set watched;         /* those that have a conduct or a tap */

    hub_tap *tap; /* if set, sees every event that has a listener */
    void *tap_user;
};

hl_status hub_init(struct hub *hub, const struct hub_backend *backend, void *runtime,
                   const struct hl_allocator *allocator);
/* Destroys the profilers, last first, while the backend still answers. */
void hub_destroy(struct hub *hub);

/* Starts a strategy; no event may be in flight. HL_UNSUPPORTED, with the reason, if it cannot exist
 * on this runtime. */
hl_status hub_attach(struct hub *hub, const struct hl_strategy *strategy,
                     const struct settings *settings, uint64_t seed, struct hl_profiler **attached,
                     struct hl_error *error);

/* NULL when memory runs out. */
struct hub_thread *hub_thread_acquire(struct hub *hub, void *runtime_thread);
void hub_thread_release(struct hub_thread *thread);

/* Whether the profiler has asked for the event, even if it is muted or has stopped. */
bool profiler_subscribes(const struct hl_profiler *profiler, enum event event);

/* Recomputes the listener sets after a change in what the profiler has asked for. */
void hub_resubscribe(struct hl_profiler *profiler);

/* The first reason is the one that is kept. */
void profiler_stop(struct hl_profiler *profiler, hl_status status, const char *reason);

/* The tag words that are in the heap for this profiler now. One that has stopped keeps its last. */
void profiler_set_tag_bytes(struct hl_profiler *profiler, uint64_t bytes);
/* The bytes that its tag adds to each object, if it asks for a tag. */
uint64_t profiler_tag_width(const struct hl_profiler *profiler);

static inline profiler_set hub_listeners(const struct hub *hub, enum event event)
{
    return atomic_load_explicit(&hub->listeners[event], memory_order_relaxed);
}

static inline profiler_set profiler_bit(const struct hl_profiler *profiler)
{
    return UINT64_C(1) << profiler->index;
}

/* Removes and returns the lowest index in a set that is not empty. */
static inline unsigned profiler_set_pop(profiler_set *set)
{
    unsigned index = (unsigned)__builtin_ctzll(*set);
    *set &= *set - 1;
    return index;
}

/* For backends, which are handed the profiler's env. */
static inline struct hub_env *hub_env_of(struct hl_env *env)
{
    return (struct hub_env *)env;
}

static inline void *hub_runtime_of(struct hl_env *env)
{
    return hub_env_of(env)->thread->hub->runtime;
}

/* Charges each profiler in the set for objects that the runtime visited because of it. */
void hub_charge_visits(struct hub_thread *thread, profiler_set profilers, uint64_t visits);

#endif
