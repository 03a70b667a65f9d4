#include "adapters/jvm/marker.h"

#include "adapters/common/process.h"
#include "adapters/jvm/tags.h"
#include "base/error.h"

#include <unistd.h>

static void JNICALL on_marker_free(UNUSED jvmtiEnv *jvmti, jlong tag)
{
    IN_SESSION(jvm);
    if (!jvm)
        return;
    struct marker *marker = &jvm->marker;
    JNIEnv *jni;
    /* Older JVMs send this from the thread that collects. It must not wait, and need not. */
    bool may_wait = current_jni(jvm, &jni) == HL_OK;
    pthread_mutex_lock(&marker->lock);
    marker->arrived |= tag == marker->awaited;
    marker->visitor = gettid();
    pthread_cond_broadcast(&marker->changed);
    while (may_wait && tag == marker->awaited)
        pthread_cond_wait(&marker->changed, &marker->lock);
    pthread_mutex_unlock(&marker->lock);
}

hl_status marker_init(struct marker *marker, JavaVM *vm)
{
    pthread_mutex_init(&marker->lock, NULL);
    pthread_cond_init(&marker->changed, NULL);
    marker->number = (jlong)salt_of(MARKER_OWNER);
    return new_tag_environment(vm, on_marker_free, &marker->tags);
}

void marker_destroy(struct marker *marker, JNIEnv *jni)
{
    if (marker->tags)
        (*marker->tags)->DisposeEnvironment(marker->tags);
    CALL(jni, DeleteGlobalRef, marker->strong);
    if (marker->weak)
        CALL(jni, DeleteWeakGlobalRef, marker->weak);
    while (marker->spare_count)
        CALL(jni, DeleteGlobalRef, marker->spares[--marker->spare_count]);
}

static void restock(struct marker *marker, JNIEnv *jni)
{
    while (marker->spare_count < SPARE_MARKERS) {
        jobject object = CALL(jni, NewByteArray, 0);
        (*jni)->ExceptionClear(jni);
        jobject spare = object ? CALL(jni, NewGlobalRef, object) : NULL;
        CALL(jni, DeleteLocalRef, object);
        if (!spare)
            return;
        marker->spares[marker->spare_count++] = spare;
    }
}

void marker_renew(struct marker *marker, JNIEnv *jni, bool heap_is_full)
{
    if (marker->spare_count < SPARE_MARKERS / 2 && !heap_is_full)
        restock(marker, jni);
    if (marker->strong || marker->spare_count == 0)
        return;
    if (marker->weak)
        CALL(jni, DeleteWeakGlobalRef, marker->weak);
    jobject object = marker->spares[marker->spare_count - 1];
    marker->weak = CALL(jni, NewWeakGlobalRef, object);
    (*jni)->ExceptionClear(jni);
    if (marker->weak && CALL(marker->tags, SetTag, object, ++marker->number) == JVMTI_ERROR_NONE)
        marker->strong = marker->spares[--marker->spare_count];
}

static void set_awaited(struct marker *marker, jlong tag)
{
    pthread_mutex_lock(&marker->lock);
    marker->awaited = tag;
    marker->arrived = false;
    pthread_cond_broadcast(&marker->changed);
    pthread_mutex_unlock(&marker->lock);
}

void marker_drop(struct marker *marker, JNIEnv *jni)
{
    if (!marker->strong)
        return;
    set_awaited(marker, marker->number);
    CALL(jni, DeleteGlobalRef, marker->strong);
    marker->strong = NULL;
}

bool marker_await(struct marker *marker, JNIEnv *jni)
{
    if (!marker->awaited || (marker->strong = CALL(jni, NewGlobalRef, marker->weak)))
        return false;
    struct timespec deadline = seconds_from_now(PATIENCE_S);
    pthread_mutex_lock(&marker->lock);
    while (!marker->arrived &&
           pthread_cond_clockwait(&marker->changed, &marker->lock, CLOCK_MONOTONIC, &deadline) == 0)
        continue;
    bool arrived = marker->arrived;
    pthread_mutex_unlock(&marker->lock);
    return arrived;
}

void marker_dismiss(struct marker *marker)
{
    set_awaited(marker, 0);
}

/* It might be asleep at a safepoint instead. But a JNI call waits for the end of one, which wakes
 * it, so it is asked for several times over. */
void marker_see_off(struct marker *marker, JNIEnv *jni)
{
    enum { SIGHTINGS = 3, POLLS = 5000, POLL_US = 200 };
    for (int polls = 0, asleep = 0; asleep < SIGHTINGS && polls < POLLS; polls++) {
        usleep(POLL_US);
        CALL(jni, IsSameObject, marker->weak, NULL);
        asleep = process_status(marker->visitor).state == 'R' ? 0 : asleep + 1;
    }
}
