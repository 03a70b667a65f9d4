/* A session of an agent that is attached: its start, and an end that leaves the JVM as it was.
 *
 * HotSpot may still be inside a callback after its event has been turned off. So a callback finds
 * the agent through session_enter, and the agent is freed only once none is left inside. */
#include "adapters/jvm/jvm.h"

#include <malloc.h>
#include <unistd.h>

struct jvm *_Atomic loaded_jvm;

static atomic_uint callbacks_inside;

/* Held while a session starts or ends, so that the next finds nothing of the last. */
static pthread_mutex_t changing = PTHREAD_MUTEX_INITIALIZER;

struct jvm *session_enter(void)
{
    callbacks_inside++;
    struct jvm *jvm = loaded_jvm;
    if (!jvm)
        callbacks_inside--;
    return jvm;
}

void session_leave(struct jvm **entered)
{
    if (*entered)
        callbacks_inside--;
}

/* ObjectFree must be off, or no profiler may have tagged anything; marker.h says why. */
static void release(struct jvm *jvm, JNIEnv *jni)
{
    enum { POLL_MICROSECONDS = 1000 };
    loaded_jvm = NULL;
    while (callbacks_inside)
        usleep(POLL_MICROSECONDS);
    events_release(jvm, jni);
    hooks_remove(jvm, jni);
    marker_destroy(&jvm->marker, jni);
    bool log_is_closed = gc_log_close(&jvm->gc_log, jvm->jvmti, jni);
    for (size_t i = 0; i < jvm->agent.verifier.objects.count; i++)
        CALL(jni, DeleteWeakGlobalRef, jvm->agent.verifier.objects.items[i].weak);
    names_free(&system_allocator, &jvm->names);
    map_free(&system_allocator, &jvm->method_names);
    agent_release(&jvm->agent);
    if (jvm->jvmti)
        (*jvm->jvmti)->DisposeEnvironment(jvm->jvmti);
    if (log_is_closed) /* Otherwise the log's thread still uses its part. */
        memory_free(&system_allocator, jvm, sizeof *jvm);
}

/* HotSpot frees the handles behind tags a little later, on a thread of its own. They lie between
 * the tags, so until then the C library can give none of that memory back to the system. */
static void give_memory_back(void)
{
    enum { TRIES = 3 };
    for (int tries = 0; tries < TRIES; tries++) {
        sleep(1);
        malloc_trim(0);
    }
}

void session_detach(void *user)
{
    struct jvm *jvm = user;
    JavaVM *vm = jvm->vm;
    JNIEnv *jni;
    bool tagged_all = jvm->agent.options.strategy == &census_tags_strategy ||
                      recorder_takes_graphs(jvm->agent.recorder);
    /* A thread needs an object, so this fails for as long as the heap is full. */
    while (!attach_own_thread(jvm, &jni)) {
        recorder_flush(jvm->agent.recorder);
        sleep(1);
    }
    pthread_mutex_lock(&changing);
    census_before_detach(jvm, jni);
    release(jvm, jni);
    pthread_mutex_unlock(&changing);
    (*vm)->DetachCurrentThread(vm);
    if (tagged_all)
        give_memory_back();
}

static jint begin(JavaVM *vm, JNIEnv *jni, const char *invitation)
{
    struct hl_error error;
    struct jvm *jvm = memory_zeroed(&system_allocator, sizeof *jvm);
    if (!jvm || !agent_accept(&jvm->agent, invitation)) {
        memory_free(&system_allocator, jvm, sizeof *jvm);
        return JNI_ERR;
    }
    hl_status status = entry_prepare(jvm, vm, NULL, &error);
    loaded_jvm = jvm;
    if (status == HL_OK && entry_go_live(jvm, jni))
        return JNI_OK;
    if (status == HL_OK)
        events_stop(jvm);
    agent_refuse(&jvm->agent,
                 status == HL_OK ? "the agent could not start a thread" : error.message);
    release(jvm, jni);
    return JNI_OK;
}

/* The options are heaplab's invitation (control.h). So only `record --pid` can attach this agent:
 * `jcmd JVMTI.agent_load` cannot, and nor can the JVM host under vm.attach. */
JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM *vm, char *options, UNUSED void *reserved)
{
    JNIEnv *jni;
    jint result = JNI_OK;
    if (!options || CALL(vm, GetEnv, (void **)&jni, JNI_VERSION_1_8) != JNI_OK)
        return JNI_ERR;
    pthread_mutex_lock(&changing);
    if (loaded_jvm)
        control_refuse(options,
                       "heaplab is recording it already; `heaplab snapshot FILE` asks that "
                       "recording for a census");
    else
        result = begin(vm, jni, options);
    pthread_mutex_unlock(&changing);
    return result;
}
