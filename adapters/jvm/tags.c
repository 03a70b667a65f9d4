#include "adapters/jvm/tags.h"

#include "base/error.h"

hl_status new_tag_environment(JavaVM *vm, jvmtiEventObjectFree on_free, jvmtiEnv **tags)
{
    const jvmtiEventCallbacks callbacks = {.ObjectFree = on_free};
    const jvmtiCapabilities wanted = {.can_tag_objects = 1, .can_generate_object_free_events = 1};
    if (CALL(vm, GetEnv, (void **)tags, JVMTI_VERSION_11) != JNI_OK)
        return HL_UNSUPPORTED;
    TRY(status_of(CALL(*tags, AddCapabilities, &wanted)));
    TRY(status_of(CALL(*tags, SetEventCallbacks, &callbacks, sizeof callbacks)));
    return notify(*tags, true, JVMTI_EVENT_OBJECT_FREE);
}

hl_status tags_visit(jvmtiEnv *tags, JNIEnv *jni, jlong tag,
                     void (*visit)(JNIEnv *jni, jobject object, void *user), void *user)
{
    jobject *objects = NULL;
    jint count = 0;
    TRY(push_frame(jni, 1));
    hl_status status = status_of(CALL(tags, GetObjectsWithTags, 1, &tag, &count, &objects, NULL));
    expect_local_references(jni);
    for (jint i = 0; status == HL_OK && i < count; i++)
        visit(jni, objects[i], user);
    CALL(tags, Deallocate, (unsigned char *)objects);
    CALL(jni, PopLocalFrame, NULL);
    return status;
}

/* During a walk, a class carries a mark (marks.h) in place of its tag. */
hl_status tags_get(struct hl_env *env, hl_jobject object, uint64_t *tag)
{
    hl_status status = status_of(CALL(tags_of(env), GetTag, (jobject)object, (jlong *)tag));
    if (status == HL_OK && *tag >> SALT_SHIFT == FIRST_SALT) {
        struct jvm *jvm = hub_runtime_of(env);
        pthread_mutex_lock(&jvm->walk_lock);
        status = status_of(CALL(tags_of(env), GetTag, (jobject)object, (jlong *)tag));
        pthread_mutex_unlock(&jvm->walk_lock);
    }
    if (status == HL_OK && *tag)
        *tag -= salt_of(hub_env_of(env)->profiler->index);
    return status;
}

hl_status tags_set(struct hl_env *env, hl_jobject object, uint64_t tag)
{
    unsigned owner = hub_env_of(env)->profiler->index;
    uint64_t stored = tag ? tag + salt_of(owner) : 0;
    if (tag && (owner_of((jlong)stored) != owner || stored >> SALT_SHIFT == FIRST_SALT))
        return HL_LIMIT;
    return status_of(CALL(tags_of(env), SetTag, (jobject)object, (jlong)stored));
}
