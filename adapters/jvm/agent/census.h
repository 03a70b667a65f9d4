/* When the strategy is asked, and checked. One thread does so at a time, and none after the census
 * at exit. */
#ifndef ADAPTERS_JVM_AGENT_CENSUS_H
#define ADAPTERS_JVM_AGENT_CENSUS_H

#include "adapters/jvm/agent/jvm.h"

/* From a thread that the JVM does not know. */
void census_on_timer(void *jvm);

/* From a shutdown hook. By VMDeath, a concurrent collector's threads have stopped, and a forced
 * collection would never end. */
void census_at_exit(struct jvm *jvm);

/* Stands in for Runtime.gc: the program's own full collection is a census for free. */
void JNICALL census_with_runtime_gc(JNIEnv *jni, jobject runtime);

/* Checks the strategy after a collection that nobody forced. From a sample, before it is raised. */
void verify_if_due(struct jvm *jvm);

#endif
