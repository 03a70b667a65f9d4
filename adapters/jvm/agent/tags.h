/* The surface's functions that use a profiler's own tags. */
#ifndef ADAPTERS_JVM_AGENT_TAGS_H
#define ADAPTERS_JVM_AGENT_TAGS_H

#include "adapters/jvm/agent/jvm.h"

/* ObjectFree starts off. */
hl_status new_tag_environment(JavaVM *vm, jvmtiEventObjectFree on_free, jvmtiEnv **tags);

static inline jvmtiEnv *tags_of(struct hl_env *env)
{
    return hub_env_of(env)->profiler->runtime_data;
}

hl_status tags_get(struct hl_env *env, hl_jobject object, uint64_t *tag);
hl_status tags_set(struct hl_env *env, hl_jobject object, uint64_t tag);
hl_status tags_walk_heap(struct hl_env *env, hl_jvmti_heap_visitor *visit, void *user);

#endif
