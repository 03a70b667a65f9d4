/* The surface's queries, answered by the runtime. The hub has already checked the moment. */
#include "adapters/clr/agent.h"
#include "adapters/clr/layout.h"
#include "base/error.h"

#define ASK(Name, ...) status_of(COM_CALL(Name, clr_agent_of(env)->info, __VA_ARGS__))

hl_status status_of(hresult result)
{
    switch (result) {
    case E_OUTOFMEMORY:
        return HL_NO_MEMORY;
    case E_INVALIDARG:
        return HL_INVALID;
    case CORPROF_E_INCONSISTENT_WITH_FLAGS:
        return HL_NOT_ENABLED;
    case CORPROF_E_NOT_GC_OBJECT:
        return HL_NOT_FOUND;
    default:
        return com_failed(result) ? HL_FORBIDDEN : HL_OK;
    }
}

static hl_status get_size(struct hl_env *env, hl_address object, uint64_t *bytes)
{
    return ASK(GetObjectSize2, object, bytes);
}

static hl_status get_tag(struct hl_env *env, hl_address object, uint64_t *tag)
{
    (void)env;
    if (!object)
        return HL_INVALID;
    *tag = *tag_word(object);
    return HL_OK;
}

static hl_status set_tag(struct hl_env *env, hl_address object, uint64_t tag)
{
    (void)env;
    if (!object)
        return HL_INVALID;
    if (tag > UINT32_MAX)
        return HL_LIMIT;
    *tag_word(object) = (uint32_t)tag;
    return HL_OK;
}

static hl_status get_class(struct hl_env *env, hl_address object, hl_class_id *type)
{
    /* Outside a collection, the runtime answers only on a thread that runs managed code. */
    const struct hub_thread *thread = hub_env_of(env)->thread;
    if (thread->announcing_late && object == thread->newborn) {
        *type = class_from_layout(object);
        return HL_OK;
    }
    return ASK(GetClassFromObject, object, type);
}

static hl_status get_generation(struct hl_env *env, hl_address object, struct hl_clr_bound *bound)
{
    return ASK(GetObjectGeneration, object, bound);
}

static hl_status is_frozen(struct hl_env *env, hl_address object, bool *frozen)
{
    com_bool answer;
    TRY(ASK(IsFrozenObject, object, &answer));
    *frozen = answer;
    return HL_OK;
}

static hl_status get_bounds(struct hl_env *env, uint32_t capacity, uint32_t *count,
                            struct hl_clr_bound bounds[])
{
    return ASK(GetGenerationBounds, capacity, count, bounds);
}

struct enumeration {
    hl_clr_object_visitor *visit;
    void *user;
};

static com_bool visit_object(hl_address object, void *user)
{
    const struct enumeration *enumeration = user;
    return enumeration->visit(enumeration->user, object);
}

static hl_status enumerate_objects(struct hl_env *env, hl_clr_object_visitor *visit, void *user)
{
    struct clr_agent *agent = clr_agent_of(env);
    const address_list *heap = collection_heap(agent);
    if (heap) {
        for (size_t i = 0; i < heap->count && visit(user, heap->items[i]); i++) {
        }
        return HL_OK;
    }
    /* The runtime would wait for the collection that is waiting for us. */
    if (agent->collections.finishing)
        return HL_FORBIDDEN;
    if (agent->major_version < FIRST_WITH_ENUMERATION)
        return HL_UNSUPPORTED;
    return ASK(EnumerateGCHeapObjects, visit_object, &(struct enumeration){visit, user});
}

static com_bool visit_reference(hl_address object, hl_address *reference, void *user)
{
    (void)object;
    return visit_object(*reference, user);
}

static hl_status enumerate_references(struct hl_env *env, hl_address object,
                                      hl_clr_object_visitor *visit, void *user)
{
    return ASK(EnumerateObjectReferences, object, visit_reference,
               &(struct enumeration){visit, user});
}

static hl_status get_class_name(struct hl_env *env, hl_class_id type, const char **name)
{
    return clr_class_name(&clr_agent_of(env)->names, type, name);
}

static hl_status get_function_name(struct hl_env *env, hl_function_id function, const char **name)
{
    return clr_function_name(&clr_agent_of(env)->names, function, name);
}

static hl_status get_thread(struct hl_env *env, uint64_t *thread)
{
    return ASK(GetCurrentThreadID, thread);
}

/* A handle is one word in the runtime's table. */
static hl_status create_handle(struct hl_env *env, hl_address object, enum hl_clr_handle_type type,
                               hl_clr_handle *handle)
{
    TRY(ASK(CreateHandle, object, type, handle));
    if (meter_add(&hub_env_of(env)->profiler->runtime, sizeof(hl_address)))
        return HL_OK;
    COM_CALL(DestroyHandle, clr_agent_of(env)->info, *handle);
    return HL_NO_MEMORY;
}

static hl_status destroy_handle(struct hl_env *env, hl_clr_handle handle)
{
    TRY(ASK(DestroyHandle, handle));
    meter_subtract(&hub_env_of(env)->profiler->runtime, sizeof(hl_address));
    return HL_OK;
}

static hl_status read_handle(struct hl_env *env, hl_clr_handle handle, hl_address *object)
{
    return ASK(GetObjectIDFromHandle, handle, object);
}

static hl_status force_gc(struct hl_env *env)
{
    return status_of(COM_CALL(ForceGC, clr_agent_of(env)->info));
}

static const struct hl_clr_info queries = {
    .size = sizeof queries,
    .SetEventMask2 = subscriptions_set_mask,
    .EventPipeStartSession = subscriptions_start_session,
    .GetClassFromObject = get_class,
    .GetObjectSize2 = get_size,
    .GetObjectGeneration = get_generation,
    .IsFrozenObject = is_frozen,
    .GetGenerationBounds = get_bounds,
    .EnumerateGCHeapObjects = enumerate_objects,
    .GetClassName = get_class_name,
    .GetFunctionName = get_function_name,
    .GetCurrentThreadID = get_thread,
    .DoStackSnapshot = stacks_take,
    .CreateHandle = create_handle,
    .DestroyHandle = destroy_handle,
    .GetObjectIDFromHandle = read_handle,
    .ForceGC = force_gc,
    .GetObjectTag = get_tag,
    .SetObjectTag = set_tag,
    .EnumerateObjectReferences = enumerate_references,
};

const struct hub_backend clr_backend = {.clr = &queries, .writes_graphs = true};
