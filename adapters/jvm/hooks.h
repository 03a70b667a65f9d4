/* Three moments that JVMTI has no event for: the program's first class, its calls of System.gc(),
 * and the start of its exit or halt. No bytecode is changed. */
#ifndef ADAPTERS_JVM_HOOKS_H
#define ADAPTERS_JVM_HOOKS_H

#include "adapters/jvm/jvm.h"

/* At VMInit. */
void hooks_install(struct jvm *jvm, JNIEnv *jni);

void JNICALL on_class_prepare(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jclass type);
void JNICALL on_native_method_bind(jvmtiEnv *jvmti, JNIEnv *jni, jthread thread, jmethodID method,
                                   void *address, void **new_address);

#endif
