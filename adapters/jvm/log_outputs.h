/* Changes where HotSpot logs what, with the diagnostic command VM.log. A JVM without the module
 * jdk.management has no way in, and then these do nothing. Call them at VMInit. */
#ifndef ADAPTERS_JVM_LOG_OUTPUTS_H
#define ADAPTERS_JVM_LOG_OUTPUTS_H

#include <jvmti.h>
#include <stdbool.h>

/* The JVM opens the file anew. `selection` holds the command's arguments `what` and `decorators`.
 */
bool log_output_add(jvmtiEnv *jvmti, JNIEnv *jni, int file, const char *selection);

/* HotSpot logs an error whenever it tells an agent of an OutOfMemoryError. This keeps that line out
 * of the program's stdout and stderr, unless the user asked for JVMTI's messages there. */
void log_outputs_mute_jvmti(jvmtiEnv *jvmti, JNIEnv *jni);

#endif
