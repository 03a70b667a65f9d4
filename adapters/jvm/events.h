/* HotSpot's events become the surface's. Profilers hear nothing before VMInit or after VMDeath,
 * although HotSpot's other threads raise events at both times. The surface's VMDeath follows the
 * last census, and so may come before HotSpot's. */
#ifndef ADAPTERS_JVM_EVENTS_H
#define ADAPTERS_JVM_EVENTS_H

#include "adapters/jvm/jvm.h"

hl_status events_init(struct jvm *jvm);
void events_open(struct jvm *jvm, JNIEnv *jni);
/* Raises VMDeath and ends the recording, the first time. */
void events_close(struct jvm *jvm);

/* Brackets anything that reaches a profiler. NULL, with nothing to leave, outside the live phase.
 */
struct hub_thread *events_enter(struct jvm *jvm);
void events_leave(struct jvm *jvm);

/* Asks HotSpot for the union of what the profilers want. */
void events_subscribe(struct hl_profiler *changed);

/* Makes threads wait at their next sample, but for ten seconds at most: the wait is for a
 * collection, which a JVM that is exiting may never finish. It needs the census lock. */
void samples_delay(struct jvm *jvm, bool delay);
void wait_while_delayed(struct jvm *jvm);

/* Gives the threads that are busy allocating a moment to reach that wait. */
void samples_let_threads_arrive(const struct jvm *jvm);

/* Waits until no thread is inside a sample, and keeps it so. False if one stays there, as under a
 * debugger. */
bool samples_hold(struct jvm *jvm);
void samples_release(struct jvm *jvm);

/* Delivers every profiler's pending ObjectFree events. Safe only once marker_await has said so. */
void flush_object_frees(struct jvm *jvm, bool keep_enabled);

hl_status force_collection(struct jvm *jvm, enum cause cause);

void JNICALL on_sampled_object_alloc(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jobject object,
                                     jclass type, jlong size);
void JNICALL on_thread_start(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread);
void JNICALL on_thread_end(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread);
void JNICALL on_pause_start(jvmtiEnv *jvmti);
void JNICALL on_pause_finish(jvmtiEnv *jvmti);
void JNICALL on_object_free(jvmtiEnv *jvmti, jlong tag);

#endif
