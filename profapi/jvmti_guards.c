#include "profapi/guards.h"

#define FORWARD(Function, ...) BACKEND(jvmti, Function, HL_UNSUPPORTED, __VA_ARGS__)
#define ABOUT_OBJECT(Function, ...) \
    (check_reference(env, #Function, object), object ? FORWARD(Function, __VA_ARGS__) : HL_INVALID)

enum { NOT_LIVE = MOMENT_STARTING | MOMENT_SEALED };

static void check_reference(struct hl_env *env, const char *call, hl_jobject reference)
{
    const struct hub_env *caller = hub_env_of(env);
    const struct hub_backend *backend = caller->conduct ? caller->thread->hub->backend : NULL;
    if (backend && backend->has_ended && backend->has_ended(env, reference))
        refuse_handle(env, call);
}

static bool can(struct hl_env *env, uint32_t capabilities)
{
    return (profiler_of(env)->capabilities & capabilities) == capabilities;
}

static hl_status add_capabilities(struct hl_env *env, uint32_t capabilities)
{
    TRY(admit(env, "AddCapabilities", MOMENT_SEALED, true));
    if (capabilities >= 2 * HL_JVMTI_CAN_GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS)
        return HL_UNSUPPORTED;
    TRY(BACKEND(jvmti, AddCapabilities, HL_OK, env, capabilities));
    profiler_of(env)->capabilities |= capabilities;
    return HL_OK;
}

static hl_status capability_for(enum hl_jvmti_event event, uint32_t *capability)
{
    switch (event) {
    case HL_JVMTI_VM_INIT:
    case HL_JVMTI_VM_DEATH:
    case HL_JVMTI_THREAD_START:
    case HL_JVMTI_THREAD_END:
    case HL_JVMTI_CONTEXT_REFILL:
    case HL_JVMTI_CLASS_PREPARE:
    case HL_JVMTI_RESOURCE_EXHAUSTED:
    case HL_JVMTI_TICK:
        *capability = 0;
        return HL_OK;
    case HL_JVMTI_GARBAGE_COLLECTION_START:
    case HL_JVMTI_GARBAGE_COLLECTION_FINISH:
        *capability = HL_JVMTI_CAN_GENERATE_GARBAGE_COLLECTION_EVENTS;
        return HL_OK;
    case HL_JVMTI_OBJECT_FREE:
        *capability = HL_JVMTI_CAN_GENERATE_OBJECT_FREE_EVENTS;
        return HL_OK;
    case HL_JVMTI_SAMPLED_OBJECT_ALLOC:
        *capability = HL_JVMTI_CAN_GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS;
        return HL_OK;
    }
    return HL_INVALID;
}

static bool is_shown(const struct hub_backend *backend, enum hl_jvmti_event event)
{
    if (event == HL_JVMTI_CONTEXT_REFILL || event == HL_JVMTI_CLASS_PREPARE ||
        event == HL_JVMTI_RESOURCE_EXHAUSTED)
        return backend->shows_refills;
    return event != HL_JVMTI_TICK || backend->ticks;
}

static hl_status set_notification_mode(struct hl_env *env, bool enable, enum hl_jvmti_event event)
{
    struct hl_profiler *profiler = profiler_of(env);
    uint32_t capability;
    TRY(capability_for(event, &capability));
    TRY(admit(env, "SetEventNotificationMode", MOMENT_SEALED, !enable || can(env, capability)));
    if (!is_shown(profiler->hub->backend, event))
        return HL_UNSUPPORTED;
    TRY(BACKEND(jvmti, SetEventNotificationMode, HL_OK, env, enable, event));
    uint64_t bit = UINT64_C(1) << (event - HL_JVMTI_VM_INIT);
    profiler->jvmti_events = enable ? profiler->jvmti_events | bit : profiler->jvmti_events & ~bit;
    hub_resubscribe(profiler);
    return HL_OK;
}

static hl_status set_sampling_interval(struct hl_env *env, int32_t interval)
{
    TRY(admit(env, "SetHeapSamplingInterval", MOMENT_SEALED,
              can(env, HL_JVMTI_CAN_GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS)));
    if (interval < 0)
        return HL_INVALID;
    TRY(BACKEND(jvmti, SetHeapSamplingInterval, HL_OK, env, interval));
    profiler_of(env)->sample_interval = (uint64_t)interval;
    hub_resubscribe(profiler_of(env));
    return HL_OK;
}

/* Defines the guard of a call that takes an object and one more argument, of the given type. */
#define OBJECT_GUARD(name, Function, type, enabled)                             \
    static hl_status name(struct hl_env *env, hl_jobject object, type argument) \
    {                                                                           \
        TRY(admit(env, #Function, NOT_LIVE, enabled));                          \
        return ABOUT_OBJECT(Function, env, object, argument);                   \
    }

OBJECT_GUARD(get_tag, GetTag, uint64_t *, can(env, HL_JVMTI_CAN_TAG_OBJECTS))
OBJECT_GUARD(set_tag, SetTag, uint64_t, can(env, HL_JVMTI_CAN_TAG_OBJECTS))
OBJECT_GUARD(get_size, GetObjectSize, uint64_t *, true)
OBJECT_GUARD(get_class, GetObjectClass, hl_class_id *, true)
OBJECT_GUARD(get_hash_code, GetObjectHashCode, uint32_t *, true)

static hl_status iterate_heap(struct hl_env *env, hl_jvmti_heap_visitor *visit, void *user)
{
    TRY(admit(env, "IterateThroughHeap", NOT_LIVE, can(env, HL_JVMTI_CAN_TAG_OBJECTS)));
    struct hub_env *caller = hub_env_of(env);
    enum moment outside = caller->moment;
    caller->moment = MOMENT_SEALED;
    hl_status status = FORWARD(IterateThroughHeap, env, visit, user);
    caller->moment = outside;
    return status;
}

/* From VMDeath it would hang HotSpot under ZGC. */
static hl_status force_collection(struct hl_env *env)
{
    TRY(admit(env, "ForceGarbageCollection", NOT_LIVE | MOMENT_ENDING, true));
    hub_env_of(env)->thread->forcing = true;
    hl_status status = FORWARD(ForceGarbageCollection, env);
    hub_env_of(env)->thread->forcing = false;
    return status;
}

static hl_status get_class_name(struct hl_env *env, hl_class_id type, const char **name)
{
    TRY(admit(env, "GetClassName", NOT_LIVE, true));
    return FORWARD(GetClassName, env, type, name);
}

static hl_status get_method_name(struct hl_env *env, hl_function_id method, const char **name)
{
    TRY(admit(env, "GetMethodName", NOT_LIVE, true));
    return FORWARD(GetMethodName, env, method, name);
}

static hl_status get_stack(struct hl_env *env, uint32_t capacity, uint32_t *count,
                           hl_function_id frames[])
{
    TRY(admit(env, "GetStackTrace", NOT_LIVE, true));
    return FORWARD(GetStackTrace, env, capacity, count, frames);
}

static hl_status new_weak(struct hl_env *env, hl_jobject object, hl_jobject *weak)
{
    TRY(admit(env, "NewWeakGlobalRef", NOT_LIVE, true));
    return count_handles(env, 1, ABOUT_OBJECT(NewWeakGlobalRef, env, object, weak));
}

static hl_status delete_weak(struct hl_env *env, hl_jobject weak)
{
    TRY(admit(env, "DeleteWeakGlobalRef", NOT_LIVE, true));
    if (!weak)
        return HL_OK;
    return count_handles(
        env, -1, of_handle(env, "DeleteWeakGlobalRef", FORWARD(DeleteWeakGlobalRef, env, weak)));
}

static hl_status is_same(struct hl_env *env, hl_jobject a, hl_jobject b, bool *same)
{
    TRY(admit(env, "IsSameObject", NOT_LIVE, true));
    check_reference(env, "IsSameObject", a);
    check_reference(env, "IsSameObject", b);
    return FORWARD(IsSameObject, env, a, b, same);
}

static hl_status follow_references(struct hl_env *env, hl_jobject from,
                                   hl_jvmti_reference_visitor *visit, void *user)
{
    TRY(admit(env, "FollowReferences", NOT_LIVE, can(env, HL_JVMTI_CAN_TAG_OBJECTS)));
    struct hub_env *caller = hub_env_of(env);
    enum moment outside = caller->moment;
    caller->moment = MOMENT_SEALED;
    hl_status status = FORWARD(FollowReferences, env, from, visit, user);
    caller->moment = outside;
    return status;
}

static hl_status get_loaded_classes(struct hl_env *env, hl_jvmti_class_visitor *visit, void *user)
{
    TRY(admit(env, "GetLoadedClasses", NOT_LIVE, true));
    return FORWARD(GetLoadedClasses, env, visit, user);
}

static hl_status get_tagged(struct hl_env *env, hl_jvmti_tagged_visitor *visit, void *user)
{
    TRY(admit(env, "GetObjectsWithTags", NOT_LIVE, can(env, HL_JVMTI_CAN_TAG_OBJECTS)));
    return FORWARD(GetObjectsWithTags, env, visit, user);
}

static hl_status new_global(struct hl_env *env, hl_jobject object, hl_jobject *global)
{
    TRY(admit(env, "NewGlobalRef", NOT_LIVE, true));
    return count_handles(env, 1, ABOUT_OBJECT(NewGlobalRef, env, object, global));
}

static hl_status delete_global(struct hl_env *env, hl_jobject global)
{
    TRY(admit(env, "DeleteGlobalRef", NOT_LIVE, true));
    if (!global)
        return HL_OK;
    return count_handles(env, -1,
                         of_handle(env, "DeleteGlobalRef", FORWARD(DeleteGlobalRef, env, global)));
}

const struct hl_jvmti_functions jvmti_guards = {
    .size = sizeof jvmti_guards,
    .AddCapabilities = add_capabilities,
    .SetEventNotificationMode = set_notification_mode,
    .SetHeapSamplingInterval = set_sampling_interval,
    .GetTag = get_tag,
    .SetTag = set_tag,
    .IterateThroughHeap = iterate_heap,
    .ForceGarbageCollection = force_collection,
    .GetObjectSize = get_size,
    .GetObjectClass = get_class,
    .GetClassName = get_class_name,
    .GetMethodName = get_method_name,
    .GetStackTrace = get_stack,
    .NewWeakGlobalRef = new_weak,
    .DeleteWeakGlobalRef = delete_weak,
    .IsSameObject = is_same,
    .GetObjectHashCode = get_hash_code,
    .FollowReferences = follow_references,
    .GetLoadedClasses = get_loaded_classes,
    .GetObjectsWithTags = get_tagged,
    .NewGlobalRef = new_global,
    .DeleteGlobalRef = delete_global,
};
