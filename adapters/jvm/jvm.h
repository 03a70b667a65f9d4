/* The JVMTI agent's state. HotSpot lets one environment have allocation samples, so the agent's own
 * takes every event and hands it on. Each profiler has a further environment, for its tags and its
 * ObjectFree events alone.
 *
 * A pause wants no lock that is held across a call into the JVM. */
#ifndef ADAPTERS_JVM_JVM_H
#define ADAPTERS_JVM_JVM_H

#include "adapters/common/agent.h"
#include "adapters/jvm/gc_log.h"
#include "adapters/jvm/marker.h"
#include "base/names.h"
#include "profapi/hub.h"

#include <time.h>

/* The longest that the program waits for another thread of the agent. */
enum { PATIENCE_S = 30 };

/* Why a collection was asked for. */
enum cause { CAUSE_START_UP, CAUSE_PROFILER, CAUSE_PROGRAM, CAUSE_CENSUS, CAUSE_COUNT };

struct jvm {
    struct agent agent;
    JavaVM *vm;
    jvmtiEnv *jvmti; /* its tags are class ids */
    pid_t process;   /* A child that was forked has this state too. */
    unsigned reference_bytes;
    struct gc_log gc_log;

    /* events.c */
    pthread_key_t hub_thread;
    atomic_bool live;               /* from VMInit to VMDeath */
    pthread_rwlock_t events;        /* read by every event; written for good at VMDeath */
    pthread_rwlock_t births;        /* read by every sample; written while a census is read */
    _Atomic pthread_t holder;       /* the thread that has locked `births` for writing, or 0 */
    _Atomic uint64_t hold_until_ns; /* samples wait until then; 0 if they need not */
    _Atomic uint64_t delayed;       /* how many times a thread has begun to wait so */
    _Atomic uint64_t interval;      /* the shortest that a profiler wants */
    _Atomic unsigned asking[CAUSE_COUNT]; /* how many threads are waiting for a collection */
    atomic_bool sampled_any, closed;
    bool in_pause, borrowed_samples;
    jclass cloneable;

    /* names.c */
    pthread_mutex_t names_lock; /* never held across a call into the JVM */
    struct names names;
    struct map method_names;

    /* census.c */
    atomic_bool exiting, ran_out_of_memory;
    pthread_mutex_t census_lock; /* guards the next three */
    struct marker marker;
    bool noted_skip, tried_last;

    /* ground_truth.c */
    _Atomic uint64_t births_since_check, survivors;
    bool noted_lost_tags;

    /* tags.c */
    pthread_mutex_t walk_lock;

    /* hooks.c */
    jobject hook_starter, platform_loader;
    jmethodID run, runtime_gc, halt;
    void(JNICALL *real_runtime_gc)(JNIEnv *jni, jobject runtime);
    void(JNICALL *real_halt)(JNIEnv *jni, jclass shutdown, jint status);
};

/* A JNI native method is given nothing of ours, so there has to be a global. */
extern struct jvm *loaded_jvm;

#define UNUSED __attribute__((unused))
#define CALL(env, Function, ...) ((*(env))->Function((env), __VA_ARGS__))

static inline hl_status status_of(jvmtiError error)
{
    switch (error) {
    case JVMTI_ERROR_NONE:
        return HL_OK;
    case JVMTI_ERROR_OUT_OF_MEMORY:
        return HL_NO_MEMORY;
    case JVMTI_ERROR_NOT_AVAILABLE:
        return HL_UNSUPPORTED;
    case JVMTI_ERROR_MUST_POSSESS_CAPABILITY:
        return HL_NOT_ENABLED;
    case JVMTI_ERROR_WRONG_PHASE:
    case JVMTI_ERROR_UNATTACHED_THREAD:
        return HL_FORBIDDEN;
    default:
        return HL_INVALID;
    }
}

static inline hl_status notify(jvmtiEnv *jvmti, bool enable, jvmtiEvent event)
{
    return status_of(
        CALL(jvmti, SetEventNotificationMode, enable ? JVMTI_ENABLE : JVMTI_DISABLE, event, NULL));
}

static inline hl_status current_jni(const struct jvm *jvm, JNIEnv **jni)
{
    return CALL(jvm->vm, GetEnv, (void **)jni, JNI_VERSION_1_8) == JNI_OK ? HL_OK : HL_FORBIDDEN;
}

static inline struct timespec seconds_from_now(int seconds)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    time.tv_sec += seconds;
    return time;
}

/* backend.c */
/* The JVMTI surface's functions, answered by HotSpot. */
extern const struct hub_backend jvm_backend;

/* hooks.c */
/* At VMInit. */
void hooks_install(struct jvm *jvm, JNIEnv *jni);

void JNICALL on_class_prepare(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jclass type);
void JNICALL on_native_method_bind(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jmethodID method,
                                   void *address, void **new_address);

/* names.c */
hl_status class_id_of(struct jvm *jvm, jclass type, hl_class_id *id);
hl_status class_id_named(struct jvm *jvm, const char *name, hl_class_id *id);

/* Names last for ever. */
hl_status class_name_of(struct jvm *jvm, hl_class_id id, const char **name);
/* Such as "java.lang.String.concat". */
hl_status method_name_of(struct jvm *jvm, hl_function_id method, const char **name);

/* walks.c */
hl_status walk_heap(struct hl_env *env, hl_jvmti_heap_visitor *visit, void *user);
hl_status walk_references(struct hl_env *env, hl_jobject from, hl_jvmti_reference_visitor *visit,
                          void *user);

/* ground_truth.c */
extern const struct hl_strategy jvm_ground_truth;

/* Whether so much has been born since the last check that another is due. */
bool ground_truth_is_due(const struct jvm *jvm);

/* Flushes ObjectFree, judges the strategy, and counts the objects that were never announced.
 * Samples must be held, and the flush safe. */
void ground_truth_check(struct jvm *jvm, JNIEnv *jni, struct hub_thread *thread);

#endif
