/* The surface's functions that use a profiler's own tags.
 *
 * HotSpot sends the pending ObjectFree events of every environment to the one that walks the heap.
 * So every environment listens all the time, and a tag names its owner: the strategy's are stored
 * as they are, and the agent's own, which are small numbers, with a salt in the top bits. */
#ifndef ADAPTERS_JVM_TAGS_H
#define ADAPTERS_JVM_TAGS_H

#include "adapters/jvm/jvm.h"

enum { STRATEGY_OWNER = 0, MARKER_OWNER = HUB_MAX_PROFILERS }; /* or a profiler's index */
enum { SALT_SHIFT = 40, FIRST_SALT = 0xC1A500 };

static inline uint64_t salt_of(unsigned owner)
{
    return owner == STRATEGY_OWNER ? 0 : (uint64_t)(FIRST_SALT + owner) << SALT_SHIFT;
}

static inline unsigned owner_of(jlong tag)
{
    uint64_t owner = ((uint64_t)tag >> SALT_SHIFT) - FIRST_SALT;
    return owner <= MARKER_OWNER ? (unsigned)owner : STRATEGY_OWNER;
}

hl_status new_tag_environment(JavaVM *vm, jvmtiEventObjectFree on_free, jvmtiEnv **tags);

static inline jvmtiEnv *tags_of(struct hl_env *env)
{
    return hub_env_of(env)->profiler->runtime_data;
}

/* Visits each object that has this tag, as it is stored. The objects are held meanwhile. */
hl_status tags_visit(jvmtiEnv *tags, JNIEnv *jni, jlong tag,
                     void (*visit)(JNIEnv *jni, jobject object, void *user), void *user);

hl_status tags_get(struct hl_env *env, hl_jobject object, uint64_t *tag);
hl_status tags_set(struct hl_env *env, hl_jobject object, uint64_t tag);

#endif
