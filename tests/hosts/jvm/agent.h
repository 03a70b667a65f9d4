/* What the agents of these tests share. Each prints its observations after "> ". */
#ifndef TESTS_HOSTS_JVM_AGENT_H
#define TESTS_HOSTS_JVM_AGENT_H

#include <jvmti.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define UNUSED __attribute__((unused))
#define CALL(env, Function, ...) ((*(env))->Function((env), __VA_ARGS__))
#define SAY(...) (printf("> " __VA_ARGS__), putchar('\n'))

/* An environment that listens to each of these events that it has a callback for. */
static inline jvmtiEnv *join(JavaVM *vm, jvmtiCapabilities wanted, jvmtiEventCallbacks callbacks)
{
    jvmtiEnv *jvmti;
    void *slots[sizeof callbacks / sizeof(void *)];
    CALL(vm, GetEnv, (void **)&jvmti, JVMTI_VERSION_11);
    CALL(jvmti, AddCapabilities, &wanted);
    CALL(jvmti, SetEventCallbacks, &callbacks, sizeof callbacks);
    if (wanted.can_generate_sampled_object_alloc_events)
        CALL(jvmti, SetHeapSamplingInterval, 0);
    memcpy(slots, &callbacks, sizeof slots);
    for (unsigned i = 0; i < sizeof slots / sizeof *slots; i++)
        if (slots[i])
            CALL(jvmti, SetEventNotificationMode, JVMTI_ENABLE, JVMTI_MIN_EVENT_TYPE_VAL + i, NULL);
    return jvmti;
}

static inline jthread new_thread(JNIEnv *jni, const char *name)
{
    jclass type = CALL(jni, FindClass, "java/lang/Thread");
    jmethodID create = CALL(jni, GetMethodID, type, "<init>", "(Ljava/lang/String;)V");
    return CALL(jni, NewObject, type, create, CALL(jni, NewStringUTF, name));
}

#endif
