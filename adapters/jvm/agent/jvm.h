/* The JVMTI agent's state. HotSpot lets one environment have allocation samples, so the agent's own
 * takes every event and hands it on. Each profiler has a further environment, for its tags and its
 * ObjectFree events alone.
 *
 * No lock here is wanted by a pause or by ObjectFree, so a collection never waits for the agent. */
#ifndef ADAPTERS_JVM_AGENT_JVM_H
#define ADAPTERS_JVM_AGENT_JVM_H

#include "adapters/common/agent.h"
#include "base/names.h"

#include <jvmti.h>

/* Why a collection was asked for. */
enum cause { CAUSE_START_UP, CAUSE_PROFILER, CAUSE_PROGRAM, CAUSE_CENSUS, CAUSE_COUNT };

struct jvm {
    struct agent agent;
    JavaVM *vm;
    jvmtiEnv *jvmti; /* its tags are class ids */

    /* events.c */
    pthread_key_t hub_thread;
    atomic_bool live;               /* from VMInit to VMDeath */
    pthread_rwlock_t events;        /* read by every event; written for good at VMDeath */
    pthread_rwlock_t births;        /* read by every sample; written while a census is read */
    _Atomic uint64_t hold_until_ns; /* samples wait until then; 0 if they need not */
    _Atomic uint64_t interval;      /* the shortest that a profiler wants */
    _Atomic uint64_t pauses;
    _Atomic unsigned asking[CAUSE_COUNT]; /* how many threads are waiting for a collection */
    atomic_bool sampled_any;
    bool in_pause;

    /* names.c */
    pthread_mutex_t names_lock; /* never held across a call into the JVM */
    struct names names;
    struct map method_names;

    /* census.c */
    pthread_mutex_t census_lock; /* guards the next two */
    bool exiting, noted_skip;
    atomic_bool took_exit_census;

    /* witness.c */
    _Atomic uint64_t pauses_at_check;
    _Atomic int64_t births_until_check;

    /* tags.c */
    pthread_mutex_t walk_lock;

    /* hooks.c */
    jobject exit_hook, platform_loader;
    jmethodID runtime_gc;
    void(JNICALL *real_runtime_gc)(JNIEnv *jni, jobject runtime);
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

#endif
