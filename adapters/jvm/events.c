/* HotSpot's events become the surface's. Profilers hear nothing before VMInit or after VMDeath,
 * although HotSpot's other threads raise events at both times. The surface's VMDeath follows the
 * last census, and so may come before HotSpot's. */
#include "adapters/jvm/jvm.h"
#include "adapters/jvm/tags.h"
#include "base/clock.h"
#include "profapi/jvmti_events.h"

#include <unistd.h>

enum { LONGEST_DELAY_S = 10, LONGEST_WAIT_S = 5 };
#define SECOND_NS UINT64_C(1000000000)

static bool lock_out_readers(pthread_rwlock_t *lock)
{
    struct timespec deadline = seconds_from_now(LONGEST_WAIT_S);
    return pthread_rwlock_clockwrlock(lock, CLOCK_MONOTONIC, &deadline) == 0;
}

static void release_hub_thread(void *thread)
{
    IN_SESSION(jvm);
    if (jvm)
        hub_thread_release(thread);
}

hl_status events_init(struct jvm *jvm)
{
    jvm->events = (pthread_rwlock_t)PTHREAD_RWLOCK_INITIALIZER;
    jvm->births = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
    jvm->has_hub_thread_key = pthread_key_create(&jvm->hub_thread, release_hub_thread) == 0;
    return jvm->has_hub_thread_key ? HL_OK : HL_NO_MEMORY;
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

static bool wants_every_object(const struct jvm *jvm)
{
    return hub_listeners(&jvm->agent.hub, EVENT_SampledObjectAlloc) && jvm->interval == 0;
}

void events_open(struct jvm *jvm, JNIEnv *jni)
{
    jclass cloneable = CALL(jni, FindClass, "java/lang/Cloneable");
    (*jni)->ExceptionClear(jni);
    jvm->cloneable = CALL(jni, NewGlobalRef, cloneable);
    struct hub_thread *thread = own_hub_thread(jvm);
    jvm->awaits_older_objects =
        jvm->agent.attached && profiler_subscribes(jvm->agent.subject, EVENT_SampledObjectAlloc);
    jvm->live = true;
    if (thread)
        jvmti_vm_init(thread, EVERY_PROFILER);
    /* JDK 17 announces nothing from an allocation buffer that it has already handed out. A
     * collection takes them all back. */
    if (wants_every_object(jvm))
        force_collection(jvm, CAUSE_START_UP);
}

bool events_stop(struct jvm *jvm)
{
    if (atomic_exchange(&jvm->closed, true))
        return false;
    jvm->live = false;
    gc_log_drain(&jvm->gc_log);
    struct hub_thread *thread = own_hub_thread(jvm);
    lock_out_readers(&jvm->events);
    if (thread && jvm->in_pause)
        jvmti_garbage_collection_finish(thread);
    if (thread)
        jvmti_vm_death(thread);
    if (wants_every_object(jvm) && !jvm->sampled_any)
        agent_note(&jvm->agent,
                   "the JVM announced no object, which can happen on JDK 17 with -XX:-UseTLAB");
    return true;
}

void events_close(struct jvm *jvm)
{
    if (events_stop(jvm))
        agent_finish(&jvm->agent);
}

/* The interval is the whole JVM's, so the next agent finds the default again. */
void events_release(struct jvm *jvm, JNIEnv *jni)
{
    enum { DEFAULT_INTERVAL = 512 * KIB };
    if (jvm->jvmti) {
        CALL(jvm->jvmti, SetEventCallbacks, NULL, 0);
        CALL(jvm->jvmti, SetHeapSamplingInterval, DEFAULT_INTERVAL);
    }
    CALL(jni, DeleteGlobalRef, jvm->cloneable);
    if (jvm->has_hub_thread_key)
        pthread_key_delete(jvm->hub_thread);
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
    notify(jvm->jvmti, hub_listeners(hub, EVENT_ThreadStart) != 0, JVMTI_EVENT_THREAD_START);
    notify(jvm->jvmti, hub_listeners(hub, EVENT_ThreadEnd) != 0, JVMTI_EVENT_THREAD_END);
}

/* With a strategy that takes no samples, the agent takes them for the length of a census. */
static void borrow_samples(struct jvm *jvm, bool borrow)
{
    const jvmtiCapabilities sampling = {.can_generate_sampled_object_alloc_events = 1};
    if (borrow == jvm->borrowed_samples ||
        (jvm->agent.subject->capabilities & HL_JVMTI_CAN_GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS) ||
        (borrow && CALL(jvm->jvmti, AddCapabilities, &sampling) != JVMTI_ERROR_NONE))
        return;
    jvm->borrowed_samples = borrow;
    notify(jvm->jvmti, borrow, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC);
    if (!borrow)
        CALL(jvm->jvmti, RelinquishCapabilities, &sampling);
}

void samples_delay(struct jvm *jvm, bool delay)
{
    borrow_samples(jvm, delay);
    jvm->hold_until_ns = delay ? monotonic_ns() + LONGEST_DELAY_S * SECOND_NS : 0;
}

void wait_while_delayed(struct jvm *jvm)
{
    jvm->delayed++;
    while (jvm->hold_until_ns && monotonic_ns() < jvm->hold_until_ns)
        usleep(1000);
}

void samples_let_threads_arrive(const struct jvm *jvm)
{
    enum { QUIET_MS = 3, LONGEST_MS = 50 };
    for (int waited = 0, quiet = 0; quiet < QUIET_MS && waited < LONGEST_MS; waited++) {
        uint64_t delayed = jvm->delayed;
        usleep(1000);
        quiet = jvm->delayed == delayed ? quiet + 1 : 0;
    }
}

bool samples_hold(struct jvm *jvm)
{
    if (!lock_out_readers(&jvm->births))
        return false;
    jvm->holder = pthread_self();
    return true;
}

void samples_release(struct jvm *jvm)
{
    jvm->holder = 0;
    pthread_rwlock_unlock(&jvm->births);
}

/* HotSpot flushes whenever the event's mode is set, even to what it already is. Turning it off and
 * on again would lose the deaths in between. */
void flush_object_frees(struct jvm *jvm, bool keep_enabled)
{
    const struct hub *hub = &jvm->agent.hub;
    for (unsigned i = 0; i < hub->profiler_count; i++)
        notify(hub->profilers[i]->runtime_data, keep_enabled, JVMTI_EVENT_OBJECT_FREE);
}

hl_status force_collection(struct jvm *jvm, enum cause cause)
{
    jvm->asking[cause]++;
    jvmtiError error = (*jvm->jvmti)->ForceGarbageCollection(jvm->jvmti);
    jvm->asking[cause]--;
    return status_of(error);
}

void raise_sample(struct jvm *jvm, jobject object, jclass type)
{
    struct hub_thread *thread = events_enter(jvm);
    if (!thread)
        return;
    /* On JDK 17 the size that comes with the event overflows from 2 GiB up. */
    jlong size = 0;
    hl_status status = status_of(CALL(jvm->jvmti, GetObjectSize, object, &size));
    struct hl_jvmti_sample sample = {.size = sizeof sample,
                                     .object = (hl_jobject)object,
                                     .bytes = (uint64_t)size,
                                     .interval = jvm->interval};
    if (status == HL_OK)
        status = class_id_of(jvm, type, &sample.type);
    if (status == HL_OK)
        jvmti_sampled_object_alloc(thread, EVERY_PROFILER, &sample);
    else if (jvm->live)
        stop_profilers(jvm, status);
    events_leave(jvm);
}

/* Some objects are announced half made, and the heap is corrupt if generational ZGC promotes one
 * meanwhile: a clone is then filled in without barriers (JDK-8383421), and a Class has no static
 * fields yet for the promotion to prepare. So the agent never keeps such an object's event waiting
 * for a collection. A collection can still overtake one by chance, as with any sampling agent. */
static bool can_sit_out_collection(const struct jvm *jvm, JNIEnv *jni, jclass type)
{
    char *signature;
    if (!jvm->cloneable ||
        CALL(jvm->jvmti, GetClassSignature, type, &signature, NULL) != JVMTI_ERROR_NONE)
        return false;
    bool primitive_array = strlen(signature) == strlen("[B");
    bool is_class = strcmp(signature, "Ljava/lang/Class;") == 0;
    CALL(jvm->jvmti, Deallocate, (unsigned char *)signature);
    return !is_class && (primitive_array || !CALL(jni, IsAssignableFrom, type, jvm->cloneable));
}

void JNICALL on_sampled_object_alloc(UNUSED jvmtiEnv *jvmti, JNIEnv *jni, UNUSED jthread thread,
                                     jobject object, jclass type, UNUSED jlong size)
{
    IN_SESSION(jvm);
    /* A heap walk first allocates the objects that the compiler had kept in registers. In a census
     * they go unannounced: this thread holds the samples back, and is in the midst of an answer. */
    if (!jvm || !jvm->live || pthread_equal(jvm->holder, pthread_self()))
        return;
    if (!jvm->sampled_any)
        jvm->sampled_any = true;
    if ((jvm->hold_until_ns || ground_truth_is_due(jvm)) &&
        can_sit_out_collection(jvm, jni, type)) {
        wait_while_delayed(jvm);
        census_if_check_is_due(jvm, jni);
    }
    if (!hub_listeners(&jvm->agent.hub, EVENT_SampledObjectAlloc))
        return;
    pthread_rwlock_rdlock(&jvm->births);
    if (!jvm->agent.attached || !older_objects_include(jvm, object))
        raise_sample(jvm, object, type);
    pthread_rwlock_unlock(&jvm->births);
}

static void raise_plain(void (*raise)(struct hub_thread *thread))
{
    IN_SESSION(jvm);
    struct hub_thread *thread = jvm ? events_enter(jvm) : NULL;
    if (!thread)
        return;
    raise(thread);
    events_leave(jvm);
}

void JNICALL on_thread_start(UNUSED jvmtiEnv *jvmti, UNUSED JNIEnv *jni, UNUSED jthread thread)
{
    raise_plain(jvmti_thread_start);
}

void JNICALL on_thread_end(UNUSED jvmtiEnv *jvmti, UNUSED JNIEnv *jni, UNUSED jthread thread)
{
    raise_plain(jvmti_thread_end);
}

static void start_pause(struct hub_thread *thread)
{
    struct jvm *jvm = thread->hub->runtime;
    gc_log_drain(&jvm->gc_log);
    jvm->in_pause = true;
    jvmti_garbage_collection_start(thread);
}

void JNICALL on_pause_start(UNUSED jvmtiEnv *jvmti)
{
    raise_plain(start_pause);
}

/* JVMTI gives no reason for a pause, so it is put down to whoever is waiting for a collection. The
 * one at start-up is not called full, or it would pass for an answer about the program. */
static void finish_pause(struct hub_thread *thread)
{
    static const char *const names[] = {[CAUSE_START_UP] = "heaplab start-up",
                                        [CAUSE_PROFILER] = "ForceGarbageCollection",
                                        [CAUSE_PROGRAM] = PROGRAM_CAUSE,
                                        [CAUSE_CENSUS] = "heaplab census"};
    struct jvm *jvm = thread->hub->runtime;
    gc_log_drain(&jvm->gc_log);
    if (!jvm->in_pause)
        return;
    jvm->in_pause = false;
    int cause = 0;
    while (cause < CAUSE_COUNT && !jvm->asking[cause])
        cause++;
    if (cause < CAUSE_COUNT)
        recorder_pause_cause(jvm->agent.recorder, names[cause], cause != CAUSE_START_UP, true);
    jvmti_garbage_collection_finish(thread);
}

void JNICALL on_pause_finish(UNUSED jvmtiEnv *jvmti)
{
    raise_plain(finish_pause);
}

/* HotSpot goes on sending a batch of these after their environment has been disposed of. */
static bool is_of_this_session(const struct hub *hub, const jvmtiEnv *jvmti)
{
    for (unsigned i = 0; i < hub->profiler_count; i++)
        if (hub->profilers[i]->runtime_data == jvmti)
            return true;
    return false;
}

void JNICALL on_object_free(jvmtiEnv *jvmti, jlong tag)
{
    IN_SESSION(jvm);
    struct hub_thread *thread = jvm ? events_enter(jvm) : NULL;
    if (!thread)
        return;
    const struct hub *hub = thread->hub;
    unsigned owner = owner_of(tag);
    if (owner < hub->profiler_count && is_of_this_session(hub, jvmti))
        jvmti_object_free(thread, hub->profilers[owner], (uint64_t)tag - salt_of(owner));
    events_leave(jvm);
}
