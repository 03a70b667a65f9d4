/* A handle of the surface is HotSpot's own jobject, and a function id its jmethodID. No call leaves
 * a local reference or a Java exception behind. */
#include "adapters/jvm/jvm.h"

#include "adapters/jvm/tags.h"
#include "base/error.h"

static hl_status add_capabilities(struct hl_env *env, uint32_t capabilities)
{
    const struct jvm *jvm = hub_runtime_of(env);
    const jvmtiCapabilities sampling = {.can_generate_sampled_object_alloc_events = 1};
    if (!(capabilities & HL_JVMTI_CAN_GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS))
        return HL_OK;
    hl_status status = status_of(CALL(jvm->jvmti, AddCapabilities, &sampling));
    if (status == HL_UNSUPPORTED)
        env->host->stop(env, status,
                        "another agent has the JVM's allocation samples, and the JVM gives them to "
                        "only one agent");
    return status;
}

static hl_status set_notification_mode(struct hl_env *env, bool enable, enum hl_jvmti_event event)
{
    /* The event stays on in HotSpot, and the hub drops it. This flush is the profiler's own wish,
     * and has the risk that marker.h describes. */
    if (event == HL_JVMTI_OBJECT_FREE && !enable)
        return notify(tags_of(env), true, JVMTI_EVENT_OBJECT_FREE);
    return HL_OK;
}

/* A thread keeps to the gap that it drew last, however the interval is changed. */
static hl_status set_sampling_interval(struct hl_env *env, int32_t interval)
{
    const struct jvm *jvm = hub_runtime_of(env);
    if (interval > 0 || !jvm->agent.attached)
        return HL_OK;
    return env->host->stop(env, HL_UNSUPPORTED,
                           "a JVM does not announce every object to an agent that attaches; for "
                           "exact identity, use --strategy jvmti-tag");
}

static hl_status collect(struct hl_env *env)
{
    return force_collection(hub_runtime_of(env), CAUSE_PROFILER);
}

static hl_status get_size(struct hl_env *env, hl_jobject object, uint64_t *bytes)
{
    return status_of(CALL(tags_of(env), GetObjectSize, (jobject)object, (jlong *)bytes));
}

static hl_status get_class(struct hl_env *env, hl_jobject object, hl_class_id *id)
{
    struct jvm *jvm = hub_runtime_of(env);
    JNIEnv *jni;
    TRY(current_jni(jvm, &jni));
    /* JNI crashes on a weak reference that has cleared. */
    jobject held = CALL(jni, NewLocalRef, (jobject)object);
    if (!held)
        return HL_INVALID;
    jclass type = CALL(jni, GetObjectClass, held);
    hl_status status = class_id_of(jvm, type, id);
    CALL(jni, DeleteLocalRef, type);
    CALL(jni, DeleteLocalRef, held);
    return status;
}

static hl_status get_stack(struct hl_env *env, uint32_t capacity, uint32_t *count,
                           hl_function_id frames[])
{
    jvmtiFrameInfo few[64];
    size_t wanted = min_u64(capacity, INT32_MAX), bytes = wanted * sizeof *few;
    jvmtiFrameInfo *found = wanted <= COUNT_OF(few) ? few : memory_take(&system_allocator, bytes);
    *count = 0;
    if (!found)
        return HL_NO_MEMORY;
    jint depth = 0;
    hl_status status =
        status_of(CALL(tags_of(env), GetStackTrace, NULL, 0, (jint)wanted, found, &depth));
    for (; status == HL_OK && *count < (uint32_t)depth; ++*count)
        frames[*count] = (uintptr_t)found[*count].method;
    if (found != few)
        memory_free(&system_allocator, found, bytes);
    return status;
}

static hl_status new_weak(struct hl_env *env, hl_jobject object, hl_jobject *weak)
{
    JNIEnv *jni;
    TRY(current_jni(hub_runtime_of(env), &jni));
    *weak = (hl_jobject)CALL(jni, NewWeakGlobalRef, (jobject)object);
    if (*weak)
        return HL_OK;
    bool thrown = (*jni)->ExceptionCheck(jni);
    (*jni)->ExceptionClear(jni);
    return thrown ? HL_NO_MEMORY : HL_INVALID;
}

static hl_status delete_weak(struct hl_env *env, hl_jobject weak)
{
    JNIEnv *jni;
    TRY(current_jni(hub_runtime_of(env), &jni));
    CALL(jni, DeleteWeakGlobalRef, (jweak)weak);
    return HL_OK;
}

static hl_status is_same(struct hl_env *env, hl_jobject a, hl_jobject b, bool *same)
{
    JNIEnv *jni;
    TRY(current_jni(hub_runtime_of(env), &jni));
    *same = CALL(jni, IsSameObject, (jobject)a, (jobject)b);
    return HL_OK;
}

static hl_status get_hash_code(struct hl_env *env, hl_jobject object, uint32_t *hash)
{
    return status_of(CALL(tags_of(env), GetObjectHashCode, (jobject)object, (jint *)hash));
}

static void detach(struct hl_profiler *profiler)
{
    jvmtiEnv *tags = profiler->runtime_data;
    (*tags)->DisposeEnvironment(tags);
}

static hl_status attach(struct hl_profiler *profiler, struct hl_error *error)
{
    const struct jvm *jvm = profiler->hub->runtime;
    jvmtiEnv *tags;
    TRY(error_from_status(error, new_tag_environment(jvm->vm, on_object_free, &tags)));
    profiler->runtime_data = tags;
    return HL_OK;
}

static const struct hl_jvmti_functions functions = {
    .size = sizeof functions,
    .AddCapabilities = add_capabilities,
    .SetEventNotificationMode = set_notification_mode,
    .SetHeapSamplingInterval = set_sampling_interval,
    .GetTag = tags_get,
    .SetTag = tags_set,
    .IterateThroughHeap = walk_heap,
    .FollowReferences = walk_references,
    .ForceGarbageCollection = collect,
    .GetObjectSize = get_size,
    .GetObjectClass = get_class,
    .GetClassName = class_name_of,
    .GetMethodName = method_name_of,
    .GetStackTrace = get_stack,
    .NewWeakGlobalRef = new_weak,
    .DeleteWeakGlobalRef = delete_weak,
    .IsSameObject = is_same,
    .GetObjectHashCode = get_hash_code,
};

const struct hub_backend jvm_backend = {
    .jvmti = &functions,
    .attach = attach,
    .detach = detach,
    .subscriptions_changed = events_subscribe,
    .count_heap = histogram_count,
};
