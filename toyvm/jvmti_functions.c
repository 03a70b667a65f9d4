/* The toy's side of the JVMTI surface. A jobject is the address of a slot that holds a local
 * reference, the odd number 2 * index + 1 for an entry in the profiler's weak references, or
 * 4 * index + 2 for one in its global references. */
#include "toyvm/surfaces.h"

static struct handle_table *weak_references(struct hl_env *env)
{
    return &attachment_of(env)->handles[WEAK_HANDLES];
}

static bool is_weak(struct hl_env *env, hl_jobject handle)
{
    return ((uintptr_t)handle & 1) && handle_exists(weak_references(env), (uintptr_t)handle >> 1);
}

static struct handle_table *global_references(struct hl_env *env)
{
    return &attachment_of(env)->handles[STRONG_HANDLES];
}

static bool is_global(struct hl_env *env, hl_jobject handle)
{
    return (uintptr_t)handle % 4 == 2 &&
           handle_exists(global_references(env), (uintptr_t)handle / 4);
}

/* NULL for NULL, and for a weak reference that has cleared or was deleted. */
static hl_ref referent(struct hl_env *env, hl_jobject handle)
{
    if ((uintptr_t)handle % 4 == 2)
        return is_global(env, handle)
                   ? handle_cells(global_references(env), (uintptr_t)handle / 4)->object
                   : NULL;
    if (!((uintptr_t)handle & 1))
        return handle ? *(hl_ref *)handle : NULL;
    return is_weak(env, handle) ? handle_cells(weak_references(env), (uintptr_t)handle >> 1)->object
                                : NULL;
}

bool toy_reference_has_ended(struct hl_env *env, hl_jobject handle)
{
    return handle && !is_weak(env, handle) && !referent(env, handle);
}

static hl_ref referent_after_safepoint(struct hl_env *env, hl_jobject handle)
{
    reach_safepoint(env);
    return referent(env, handle);
}

static hl_status set_notification_mode(struct hl_env *env, bool enable, enum hl_jvmti_event event)
{
    if (!enable && event == HL_JVMTI_OBJECT_FREE)
        deliver_pending_frees(hub_runtime_of(env));
    return HL_OK;
}

static hl_status get_tag(struct hl_env *env, hl_jobject handle, uint64_t *tag)
{
    hl_ref object = referent_after_safepoint(env, handle);
    if (!object)
        return HL_INVALID;
    *tag = tag_get(&attachment_of(env)->tags, object);
    return HL_OK;
}

static hl_status set_tag(struct hl_env *env, hl_jobject handle, uint64_t tag)
{
    hl_ref object = referent_after_safepoint(env, handle);
    if (!object)
        return HL_INVALID;
    return tag_set(heap_of(env), &attachment_of(env)->tags, object, tag) ? HL_OK : HL_NO_MEMORY;
}

struct iteration {
    struct hl_env *env;
    hl_jvmti_heap_visitor *visit;
    void *user;
    hl_status status;
};

static bool iterate_one(void *context, hl_ref object)
{
    struct iteration *iteration = context;
    const struct heap *heap = heap_of(iteration->env);
    struct tag_table *tags = &attachment_of(iteration->env)->tags;
    uint64_t before = tag_get(tags, object), tag = before;
    hub_env_of(iteration->env)->visits++;
    bool more =
        iteration->visit(iteration->user, class_of(object), heap_size_of(heap, object), &tag);
    if (tag != before && !tag_set(heap, tags, object, tag))
        iteration->status = HL_NO_MEMORY;
    return more && iteration->status == HL_OK;
}

static hl_status iterate_heap(struct hl_env *env, hl_jvmti_heap_visitor *visit, void *user)
{
    struct iteration iteration = {env, visit, user, HL_OK};
    vm_close_contexts(hub_runtime_of(env));
    heap_walk(heap_of(env), iterate_one, &iteration);
    return iteration.status;
}

static hl_status get_size(struct hl_env *env, hl_jobject handle, uint64_t *bytes)
{
    hl_ref object = referent_after_safepoint(env, handle);
    if (!object)
        return HL_INVALID;
    *bytes = heap_size_of(heap_of(env), object);
    return HL_OK;
}

static hl_status get_class(struct hl_env *env, hl_jobject handle, hl_class_id *type)
{
    hl_ref object = referent_after_safepoint(env, handle);
    if (!object)
        return HL_INVALID;
    *type = class_of(object);
    return HL_OK;
}

static hl_status new_weak(struct hl_env *env, hl_jobject handle, hl_jobject *weak)
{
    hl_ref object = referent_after_safepoint(env, handle);
    size_t index;
    if (!object)
        return HL_INVALID;
    if (!handle_add(heap_of(env), weak_references(env), object, NULL, &index))
        return HL_NO_MEMORY;
    *weak = (hl_jobject)(index << 1 | 1); /* NOLINT(performance-no-int-to-ptr) */
    return HL_OK;
}

static hl_status delete_weak(struct hl_env *env, hl_jobject weak)
{
    if (!is_weak(env, weak))
        return HL_INVALID;
    handle_remove(weak_references(env), (uintptr_t)weak >> 1);
    return HL_OK;
}

static hl_status is_same(struct hl_env *env, hl_jobject a, hl_jobject b, bool *same)
{
    *same = referent(env, a) == referent(env, b);
    return HL_OK;
}

static hl_status get_hash_code(struct hl_env *env, hl_jobject handle, uint32_t *hash)
{
    struct attachment *attachment = attachment_of(env);
    hl_ref object = referent_after_safepoint(env, handle);
    if (!object)
        return HL_INVALID;
    uint64_t number = tag_get(&attachment->hash_codes, object);
    if (!number && !tag_set(heap_of(env), &attachment->hash_codes, object,
                            number = ++attachment->objects_hashed))
        return HL_NO_MEMORY;
    /* An odd multiplier gives no two the same, so costs do not depend on who asked first. */
    *hash = (uint32_t)number * 0x9E3779B1U;
    return HL_OK;
}

static hl_status follow_references(struct hl_env *env, hl_jobject from,
                                   hl_jvmti_reference_visitor *visit, void *user)
{
    hl_ref object = referent(env, from);
    return from && !object ? HL_INVALID : toy_follow_references(env, object, visit, user);
}

static hl_status get_loaded_classes(struct hl_env *env, hl_jvmti_class_visitor *visit, void *user)
{
    const hl_vm *vm = hub_runtime_of(env);
    for (size_t i = 0; i < vm->types.count; i++)
        if (vm->types.items[i]->prepared)
            visit(user, hl_type_id(vm->types.items[i]));
    return HL_OK;
}

static hl_status get_tagged(struct hl_env *env, hl_jvmti_tagged_visitor *visit, void *user)
{
    const struct tag_table *tags = &attachment_of(env)->tags;
    for (size_t i = 0; (i = handle_next(&tags->objects, i, OLDEST)) < tags->objects.entries; i++) {
        hub_env_of(env)->visits++;
        visit(user, jobject_for(&handle_cells(&tags->objects, i)->object), tags->values.items[i]);
    }
    return HL_OK;
}

static hl_status new_global(struct hl_env *env, hl_jobject handle, hl_jobject *global)
{
    hl_ref object = referent(env, handle);
    size_t index;
    if (!object)
        return HL_INVALID;
    if (!handle_add(heap_of(env), global_references(env), object, NULL, &index))
        return HL_NO_MEMORY;
    *global = (hl_jobject)(index * 4 + 2); /* NOLINT(performance-no-int-to-ptr) */
    return HL_OK;
}

static hl_status delete_global(struct hl_env *env, hl_jobject global)
{
    if (!is_global(env, global))
        return HL_INVALID;
    handle_remove(global_references(env), (uintptr_t)global / 4);
    return HL_OK;
}

const struct hl_jvmti_functions toy_jvmti_functions = {
    .size = sizeof toy_jvmti_functions,
    .SetEventNotificationMode = set_notification_mode,
    .GetTag = get_tag,
    .SetTag = set_tag,
    .IterateThroughHeap = iterate_heap,
    .ForceGarbageCollection = toy_force_collection,
    .GetObjectSize = get_size,
    .GetObjectClass = get_class,
    .GetClassName = toy_class_name,
    .GetMethodName = toy_function_name,
    .GetStackTrace = toy_stack,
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
