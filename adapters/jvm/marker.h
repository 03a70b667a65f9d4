/* Makes an ObjectFree flush safe. HotSpot's service thread flushes after every collection. If a
 * second thread flushes the same tags, one waits for the other without yielding to safepoints, and
 * the next safepoint hangs the JVM for good. Setting the event's mode is such a flush. HotSpot also
 * makes one of its own at VMDeath, which only the last census makes harmless.
 *
 * So the agent keeps one object, the marker, tagged in an environment of its own, and lets go of it
 * before a full collection. Its death proves that the collection happened, and brings the service
 * thread into a callback, where it waits until the agent has flushed.
 *
 * One thread at a time may use a marker. */
#ifndef ADAPTERS_JVM_MARKER_H
#define ADAPTERS_JVM_MARKER_H

#include <heaplab/status.h>
#include <jvmti.h>
#include <pthread.h>
#include <stdbool.h>
#include <sys/types.h>

enum { SPARE_MARKERS = 16 };

struct marker {
    jvmtiEnv *tags;
    jobject strong;
    jobject spares[SPARE_MARKERS];
    size_t spare_count;
    jweak weak;
    jlong number; /* the present marker's tag */

    pthread_mutex_t lock;
    pthread_cond_t changed;
    jlong awaited; /* the tag whose ObjectFree stops its thread, or 0 */
    bool arrived;
    _Atomic pid_t visitor; /* the thread that last came */
};

/* The marker must not move afterwards. */
hl_status marker_init(struct marker *marker, JavaVM *vm);
/* Accepts one that is all zeros. No ObjectFree of its own may be on its way. */
void marker_destroy(struct marker *marker, JNIEnv *jni);

/* Makes the next one ready if the last has died. It may allocate, so samples must not be held.
 * Markers are allocated several at a time, because the heap may be full when one is needed. */
void marker_renew(struct marker *marker, JNIEnv *jni, bool heap_is_full);

/* Before the collection. */
void marker_drop(struct marker *marker, JNIEnv *jni);

/* After it. True if the marker died, and this is now the only thread that can flush. */
bool marker_await(struct marker *marker, JNIEnv *jni);

/* After every drop: lets the service thread go on. */
void marker_dismiss(struct marker *marker);

/* After the last dismissal: returns when the service thread has gone back to sleep, and so is out
 * of the way of the flush that HotSpot makes at VMDeath. It gives up after about a second. */
void marker_see_off(struct marker *marker, JNIEnv *jni);

#endif
