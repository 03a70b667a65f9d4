/* What the recorder's files share.
 *
 * An allocation goes into its thread's lane, without a lock: the owner appends and then publishes
 * the new length, and whoever holds the lock may drain what has been published. Everything else is
 * written under the lock, after the lanes have been drained, so the file keeps every order that
 * matters. The lock is never held across a call into the runtime. */
#ifndef TRACE_RECORDER_STATE_H
#define TRACE_RECORDER_STATE_H

#include "base/error.h"
#include "trace/calls.h"
#include "trace/client.h"
#include "trace/graph.h"
#include "trace/recorder.h"
#include "trace/sink.h"
#include "trace/stacks.h"

/* Stands for a class of 0, which cannot be a key. */
#define UNKNOWN_CLASS UINT64_MAX

enum { LANE_BYTES = 8192, SHAPE_CACHE_BITS = 10 };

/* A shape is a class and a size, or a class alone if `bytes` is 0. */
struct cached_shape {
    _Atomic hl_class_id type; /* another thread clears it when the class is unloaded */
    uint32_t bytes, shape;
};

static inline void cache_shape(struct cached_shape *cached, hl_class_id type, uint32_t bytes,
                               uint32_t shape)
{
    cached->bytes = bytes;
    cached->shape = shape;
    atomic_store_explicit(&cached->type, type, memory_order_relaxed);
}

struct lane {
    struct lane *next;
    enum record_kind kind; /* allocations or calls */
    uint64_t tenant, time; /* of the latest call */
    uint64_t thread;       /* the hub's number for it */
    size_t drained;        /* needs the lock */
    _Atomic size_t published;
    hl_address expected; /* the end of the previous object */
    struct cached_shape cache[1 << SHAPE_CACHE_BITS];
    uint8_t bytes[LANE_BYTES];
};

/* A sample on the CLR surface, where only a handle can tell what became of it. */
struct followed {
    uint64_t number;
    hl_clr_handle handle;
    hl_address address;
};

typedef VEC(struct followed) followed_list;

/* Items of a heap graph that are yet to be written. */
struct graph_run {
    size_t used;
    uint64_t latest_key;
    struct map fields; /* the address of a name -> its number in the file */
    uint8_t bytes[1 << 14];
};

struct call_names {
    char namespaces[MAX_NAMESPACES_BYTES + 1];
    _Atomic uint32_t epoch;
    uint64_t ticks;         /* the toy's time */
    struct names names;     /* these two need the lock */
    struct map by_function; /* to a name's number */
};

struct recorder {
    struct client client;
    const struct hl_allocator *allocator;
    struct hl_profiler *self, *subject;
    uint32_t captured;
    uint64_t tag_bytes;
    uint64_t began_ns;
    bool one_thread;  /* the toy's threads take turns, and the file keeps their exact order */
    bool counts_heap; /* at each census, beside the subject's answer */
    struct graph_walker walker;
    struct graph_run graph_run;

    struct call_names calls;

    pthread_mutex_t lock; /* guards the rest */
    struct sink sink;
    struct lane *lanes, *last_lane;
    struct map classes, functions, shapes; /* each to its number in the file */
    struct map unloaded;                   /* class ids that the file has used up */
    struct stack_table stacks;
    uint64_t samples, last_freed;
    followed_list followed;
    uint64_t flushed_ns;
    bool stop_written;
};

extern const struct hl_clr_callbacks recorder_clr_callbacks;
extern const struct hl_jvmti_callbacks recorder_jvmti_callbacks;
/* For the toy, which can tell a recording of its JVMTI surface who asked for a collection. */
extern const struct hl_clr_callbacks recorder_trigger_callbacks;
extern const struct hl_clr_callbacks recorder_call_callbacks;

/* What to capture for this subject: enum captured. */
uint32_t recorder_plan_clr(const struct hl_profiler *subject, enum recorded_runtime runtime);
uint32_t recorder_plan_jvmti(const struct hl_profiler *subject);

/* Takes the lock and drains the lanes. */
struct sink *recorder_lock(struct recorder *recorder);
/* Also unsubscribes the recorder if its sink has halted. */
void recorder_unlock(struct recorder *recorder);

/* Nanoseconds since the recording began, or 0 without CAPTURED_TIMES. */
uint64_t recorder_clock(const struct recorder *recorder);

/* Needs the lock. */
void recorder_drain(struct recorder *recorder, struct lane *lane);

/* The rest take the lock themselves. */

/* Whether the status is HL_OK. If it is not, the recorder halts. */
bool recorder_check(struct recorder *recorder, hl_status status);

/* These two write the name if it is new. The first gives the class's number. */
uint64_t recorder_name_class(struct hl_env *env, hl_class_id type);
void recorder_name_function(struct hl_env *env, hl_function_id function);
/* The number of a class whose id is not one of the recorder's own surface. */
uint64_t recorder_class_named(struct recorder *recorder, const char *name);
hl_class_id recorder_class_in_file(struct hl_env *env, hl_class_id type);
void recorder_forget_class(struct hl_env *env, hl_class_id type);

/* For the tables that number their keys. The first takes the lock. The second needs it, and is true
 * if the key is new and its record is to be written. */
bool recorder_look_up(struct recorder *recorder, const struct map *table, uint64_t key,
                      uint64_t *number);
bool recorder_enter(struct recorder *recorder, struct map *table, uint64_t key, uint64_t *number);

void recorder_signal(struct hl_env *env, struct signal signal);
#define SIGNAL(env, ...) recorder_signal((env), (struct signal){__VA_ARGS__})

/* Defines a callback that only writes a signal.
 * SIGNALLER(name, parameters, the function that it names or 0, code, values) */
#define SIGNALLER(name, parameters, function, ...) \
    static void name parameters                    \
    {                                              \
        recorder_name_function(env, function);     \
        SIGNAL(env, __VA_ARGS__);                  \
    }
#define ENV struct hl_env *env

/* The start or finish of a collection. `collected` has a bit for each generation. JVMTI tells
 * neither that nor whether it was induced, and has no bounds. */
void recorder_edge(struct hl_env *env, enum record_kind kind, uint64_t collected, bool induced);

struct taken_sample {
    hl_class_id type;
    uint64_t bytes, interval;
    hl_address address;
};

struct taken_stack {
    hl_function_id site;
    uint32_t stack;
};

/* As much of this thread's stack as is being captured, or zeros. */
struct taken_stack recorder_take_stack(struct hl_env *env);

hl_status recorder_attach_walker(struct recorder *recorder, struct hl_error *error);

/* Returns the sample's number, counted from 1, or 0 once the recorder has halted. */
uint64_t recorder_sample(struct hl_env *env, const struct taken_sample *sample);

/* Becomes the env's slot. NULL when memory runs out. */
struct lane *recorder_add_lane(struct hl_env *env, enum record_kind kind);
/* By the lane's owner, or by any thread while they take turns. */
void recorder_empty_lane(struct recorder *recorder, struct lane *lane);

/* From GCTriggered. Writes who asked, if anyone did. */
void recorder_trigger(struct hl_env *env, uint32_t reason);

/* ObjectAllocated. */
void recorder_allocation(struct hl_env *env, hl_address object, hl_class_id type);

#endif
