/* Leaves its work to threads of its own, and says after how many allocations each thing happened.
 */
#include "tests/hosts/jvm/agent.h"

#include <pthread.h>
#include <unistd.h>

static jrawMonitorID monitor, timer;
static long allocations, pauses, dumps;
static bool dying, stopped;
static pthread_t first_thread;

static jint JNICALL count(UNUSED jlong class_tag, UNUSED jlong size, UNUSED jlong *tag,
                          UNUSED jint length, void *objects)
{
    ++*(long *)objects;
    return 0;
}

static void JNICALL work(jvmtiEnv *jvmti, UNUSED JNIEnv *jni, UNUSED void *argument)
{
    SAY("started at %ld, on %s thread", allocations,
        pthread_equal(pthread_self(), first_thread) ? "the same" : "another");
    CALL(jvmti, RawMonitorEnter, monitor);
    for (long objects = 0; !dying; objects = 0) {
        if (dumps) {
            dumps = 0;
            CALL(jvmti, RawMonitorExit, monitor);
            (*jvmti)->ForceGarbageCollection(jvmti);
            CALL(jvmti, IterateThroughHeap, 0, NULL,
                 &(jvmtiHeapCallbacks){.heap_iteration_callback = count}, &objects);
            SAY("dumped %ld objects at %ld", objects, allocations);
            CALL(jvmti, RawMonitorEnter, monitor);
        } else if (pauses) {
            SAY("woken by %ld pauses at %ld", pauses, allocations);
            pauses = 0;
        } else {
            CALL(jvmti, RawMonitorWait, monitor, 0);
        }
    }
    stopped = true;
    CALL(jvmti, RawMonitorNotifyAll, monitor);
    CALL(jvmti, RawMonitorExit, monitor);
}

static void JNICALL keep_time(jvmtiEnv *jvmti, UNUSED JNIEnv *jni, UNUSED void *argument)
{
    CALL(jvmti, RawMonitorEnter, timer);
    while (CALL(jvmti, RawMonitorWait, timer, 4) == JVMTI_ERROR_NONE)
        SAY("timer at %ld", allocations);
}

static void JNICALL spin(jvmtiEnv *jvmti, UNUSED JNIEnv *jni, UNUSED void *argument)
{
    while (allocations < 10) {
        CALL(jvmti, RawMonitorEnter, monitor);
        CALL(jvmti, RawMonitorExit, monitor);
    }
    SAY("spun until %ld", allocations);
    usleep(2000);
    SAY("slept until %ld", allocations);
}

static void signal_worker(jvmtiEnv *jvmti, long *counter)
{
    CALL(jvmti, RawMonitorEnter, monitor);
    ++*counter;
    CALL(jvmti, RawMonitorNotify, monitor);
    CALL(jvmti, RawMonitorExit, monitor);
}

static void JNICALL on_pause(jvmtiEnv *jvmti)
{
    signal_worker(jvmti, &pauses);
}

static void JNICALL on_dump(jvmtiEnv *jvmti)
{
    signal_worker(jvmti, &dumps);
}

static void JNICALL on_sample(UNUSED jvmtiEnv *jvmti, UNUSED JNIEnv *jni, UNUSED jthread thread,
                              UNUSED jobject object, UNUSED jclass type, UNUSED jlong size)
{
    allocations++;
}

static void JNICALL on_death(jvmtiEnv *jvmti, UNUSED JNIEnv *jni)
{
    CALL(jvmti, RawMonitorEnter, monitor);
    dying = true;
    CALL(jvmti, RawMonitorNotify, monitor);
    while (!stopped)
        CALL(jvmti, RawMonitorWait, monitor, 0);
    CALL(jvmti, RawMonitorExit, monitor);
    SAY("joined");
}

/* It can only attach, which the host does once the program is there. */
JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM *vm, UNUSED char *options, UNUSED void *reserved)
{
    JNIEnv *jni;
    jvmtiEnv *jvmti = join(vm,
                           (jvmtiCapabilities){.can_tag_objects = 1,
                                               .can_generate_garbage_collection_events = 1,
                                               .can_generate_sampled_object_alloc_events = 1},
                           (jvmtiEventCallbacks){.VMDeath = on_death,
                                                 .SampledObjectAlloc = on_sample,
                                                 .DataDumpRequest = on_dump,
                                                 .GarbageCollectionFinish = on_pause});
    first_thread = pthread_self();
    CALL(vm, GetEnv, (void **)&jni, JNI_VERSION_1_8);
    CALL(jvmti, CreateRawMonitor, "work", &monitor);
    CALL(jvmti, CreateRawMonitor, "timer", &timer);
    CALL(jvmti, RunAgentThread, new_thread(jni, "worker"), work, NULL, JVMTI_THREAD_MAX_PRIORITY);
    CALL(jvmti, RunAgentThread, new_thread(jni, "timer"), keep_time, NULL,
         JVMTI_THREAD_MIN_PRIORITY);
    CALL(jvmti, RunAgentThread, new_thread(jni, "spinner"), spin, NULL, JVMTI_THREAD_MIN_PRIORITY);
    return JNI_OK;
}
