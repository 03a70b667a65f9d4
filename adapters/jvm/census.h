/* When the strategy is asked, and checked. One thread does so at a time. */
#ifndef ADAPTERS_JVM_CENSUS_H
#define ADAPTERS_JVM_CENSUS_H

#include "adapters/jvm/jvm.h"

/* From a thread that the JVM does not know. `user` is the struct jvm. */
void census_on_timer(void *user);

/* The program's own full collection is a census for free. This makes the real call. */
void census_with_runtime_gc(struct jvm *jvm, JNIEnv *jni, jobject runtime);

/* Takes a census if the verifier has enough new objects to check. From a sample, before it is
 * raised. */
void census_if_check_is_due(struct jvm *jvm, JNIEnv *jni);

/* Takes a census at the program's first OutOfMemoryError for the heap, before it is thrown. */
void JNICALL on_resource_exhausted(jvmtiEnv *jvmti, JNIEnv *jni, jint flags, const void *reserved,
                                   const char *description);

/* Takes the last census, and ends the recording with it. VMDeath would be too late: a concurrent
 * collector's threads have stopped by then, and a forced collection would never end. */
void census_at_exit(struct jvm *jvm, JNIEnv *jni);

#endif
