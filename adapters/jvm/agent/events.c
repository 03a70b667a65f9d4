#include "adapters/jvm/agent/events.h"

#include "adapters/jvm/agent/census.h"
#include "adapters/jvm/agent/names.h"
#include "profapi/jvmti_events.h"

#include <time.h>

enum { LONGEST_DELAY_S = 10, LONGEST_WAIT_S = 2 };
#define SECOND_NS UINT64_C(1000000000)

static uint64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * SECOND_NS + (uint64_t)now.tv_nsec;
}

static bool lock_out_readers(pthread_rwlock_t *lock)
{
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec += LONGEST_WAIT_S;
    return pthread_rwlock_clockwrlock(lock, CLOCK_MONOTONIC, &deadline) == 0;
}

static void release_hub_thread(void *thread)
{
    hub_thread_release(thread);
}

hl_status events_init(struct jvm *jvm)
{
    jvm->events = (pthread_rwlock_t)PTHREAD_RWLOCK_INITIALIZER;
    jvm->births = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
    return pthread_key_create(&jvm->hub_thread, release_hub_thread) == 0 ? HL_OK : HL_NO_MEMORY;
}

/* A profiler that has missed an event can no longer be right. */
static void stop_profilers(struct jvm *jvm, hl_status status)
{
    const struct hub *hub = &jvm->agent.hub;
    for (unsigned i = 0; i < hub->profiler_count; i++)
        profiler_stop(hub->profilers[i], status, NULL);
}

/* One for each system thread: pauses and ObjectFree come on threads that get no ThreadStart. */
static struct hub_thread *own_hub_thread(struct jvm *jvm)
{
    struct hub_thread *thread = pthread_getspecific(jvm->hub_thread);
    if (thread)
        return thread;
    thread = hub_thread_acquire(&jvm->agent.hub, NULL);
    if (thread && pthread_setspecific(jvm->hub_thread, thread) == 0)
        return thread;
    stop_profilers(jvm, HL_NO_MEMORY);
    return NULL;
}

struct hub_thread *events_enter(struct jvm *jvm)
{
    if (pthread_rwlock_tryrdlock(&jvm->events) != 0)
        return NULL;
    struct hub_thread *thread = jvm->live ? own_hub_thread(jvm) : NULL;
    if (!thread)
        events_leave(jvm);
    return thread;
}

void events_leave(struct jvm *jvm)
{
    pthread_rwlock_unlock(&jvm->events);
}

void events_open(struct jvm *jvm)
{
    struct hub_thread *thread = own_hub_thread(jvm);
    jvm->live = true;
    if (thread)
        jvmti_vm_init(thread, EVERY_PROFILER);
}

void events_close(struct jvm *jvm)
{
    flush_object_frees(jvm);
    jvm->live = false;
    struct hub_thread *thread = own_hub_thread(jvm);
    lock_out_readers(&jvm->events);
    if (thread)
        jvmti_vm_death(thread);
}

void events_subscribe(struct hl_profiler *changed)
{
    struct jvm *jvm = changed->hub->runtime;
    const struct hub *hub = changed->hub;
    profiler_set sampling = hub_listeners(hub, EVENT_SampledObjectAlloc);
    uint64_t interval = INT32_MAX;
    for (profiler_set left = sampling; left;)
        interval = min_u64(interval, hub->profilers[profiler_set_pop(&left)]->sample_interval);
    if (sampling) {
        jvm->interval = interval;
        CALL(jvm->jvmti, SetHeapSamplingInterval, (jint)interval);
    }
    notify(jvm->jvmti, sampling != 0, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC);
    notify(jvm->jvmti, hub_listeners(hub, EVENT_ThreadEnd) != 0, JVMTI_EVENT_THREAD_END);
}

void samples_delay(struct jvm *jvm, bool delay)
{
    jvm->hold_until_ns = delay ? now_ns() + LONGEST_DELAY_S * SECOND_NS : 0;
}

bool samples_hold(struct jvm *jvm)
{
    return lock_out_readers(&jvm->births);
}

void samples_release(struct jvm *jvm)
{
    pthread_rwlock_unlock(&jvm->births);
}

/* HotSpot flushes whenever the event's mode is set, even to what it already is. Turning it off and
 * on again would lose the deaths in between. */
void flush_object_frees(struct jvm *jvm)
{
    const struct hub *hub = &jvm->agent.hub;
    for (profiler_set left = hub_listeners(hub, EVENT_ObjectFree); left;)
        notify(hub->profilers[profiler_set_pop(&left)]->runtime_data, true,
               JVMTI_EVENT_OBJECT_FREE);
}

hl_status force_collection(struct jvm *jvm, enum cause cause)
{
    jvm->asking[cause]++;
    jvmtiError error = (*jvm->jvmti)->ForceGarbageCollection(jvm->jvmti);
    jvm->asking[cause]--;
    return status_of(error);
}

static void raise_sample(struct jvm *jvm, jobject object, jclass type, jlong size)
{
    struct hub_thread *thread = events_enter(jvm);
    if (!thread)
        return;
    struct hl_jvmti_sample sample = {.size = sizeof sample,
                                     .object = (hl_jobject)object,
                                     .bytes = (uint64_t)size,
                                     .interval = jvm->interval};
    hl_status status = class_id_of(jvm, type, &sample.type);
    if (status == HL_OK)
        jvmti_sampled_object_alloc(thread, EVERY_PROFILER, &sample);
    else if (jvm->live)
        stop_profilers(jvm, status);
    events_leave(jvm);
}

void JNICALL on_sampled_object_alloc(UNUSED jvmtiEnv *jvmti, UNUSED JNIEnv *jni,
                                     UNUSED jthread thread, jobject object, jclass type, jlong size)
{
    struct jvm *jvm = loaded_jvm;
    if (!hub_listeners(&jvm->agent.hub, EVENT_SampledObjectAlloc))
        return;
    if (!jvm->sampled_any)
        jvm->sampled_any = true;
    while (jvm->hold_until_ns && now_ns() < jvm->hold_until_ns)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    if (jvm->agent.witness)
        verify_if_due(jvm);
    pthread_rwlock_rdlock(&jvm->births);
    raise_sample(jvm, object, type, size);
    pthread_rwlock_unlock(&jvm->births);
}

/* False if the profilers were not told. */
static bool raise_plain(struct jvm *jvm, void (*raise)(struct hub_thread *thread))
{
    struct hub_thread *thread = events_enter(jvm);
    if (!thread)
        return false;
    raise(thread);
    events_leave(jvm);
    return true;
}

void JNICALL on_thread_start(UNUSED jvmtiEnv *jvmti, JNIEnv *jni, jthread thread)
{
    struct jvm *jvm = loaded_jvm;
    if (hub_listeners(&jvm->agent.hub, EVENT_ThreadStart))
        raise_plain(jvm, jvmti_thread_start);
    if (jvm->exit_hook && CALL(jni, IsSameObject, thread, jvm->exit_hook))
        census_at_exit(jvm);
}

void JNICALL on_thread_end(UNUSED jvmtiEnv *jvmti, UNUSED JNIEnv *jni, UNUSED jthread thread)
{
    raise_plain(loaded_jvm, jvmti_thread_end);
}

void JNICALL on_pause_start(UNUSED jvmtiEnv *jvmti)
{
    loaded_jvm->in_pause = raise_plain(loaded_jvm, jvmti_garbage_collection_start);
}

/* JVMTI gives no reason for a pause, so it is put down to whoever is waiting for a collection. The
 * one at start-up is not called full, or it would pass for an answer about the program. */
static void finish_pause(struct hub_thread *thread)
{
    static const char *const names[] = {[CAUSE_START_UP] = "heaplab start-up",
                                        [CAUSE_PROFILER] = "ForceGarbageCollection",
                                        [CAUSE_PROGRAM] = "System.gc()",
                                        [CAUSE_CENSUS] = "heaplab census"};
    struct jvm *jvm = thread->hub->runtime;
    int cause = 0;
    while (cause < CAUSE_COUNT && !jvm->asking[cause])
        cause++;
    if (cause < CAUSE_COUNT)
        recorder_pause_cause(jvm->agent.recorder, names[cause], cause != CAUSE_START_UP, true);
    jvmti_garbage_collection_finish(thread);
}

void JNICALL on_pause_finish(UNUSED jvmtiEnv *jvmti)
{
    if (loaded_jvm->in_pause)
        raise_plain(loaded_jvm, finish_pause);
    loaded_jvm->pauses++;
}

void JNICALL on_object_free(jvmtiEnv *jvmti, jlong tag)
{
    struct hub_thread *thread = events_enter(loaded_jvm);
    if (!thread)
        return;
    const struct hub *hub = thread->hub;
    for (unsigned i = 0; i < hub->profiler_count; i++)
        if (hub->profilers[i]->runtime_data == jvmti)
            jvmti_object_free(thread, hub->profilers[i], (uint64_t)tag);
    events_leave(loaded_jvm);
}
