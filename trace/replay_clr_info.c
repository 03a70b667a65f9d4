/* Replay's answers to the CLR surface's queries. */
#include "trace/replay_surfaces.h"

static hl_status check_walk(struct hl_env *env)
{
    const struct hl_clr_callbacks *wants = &hub_env_of(env)->profiler->clr;
    if (wants->RootReferences2 || wants->ConditionalWeakTableElementReferences ||
        wants->FinalizeableObjectQueued || wants->ObjectsAllocatedByClass)
        return REFUSE(env, "the recording holds no roots, finalizer queue or counts by class");
    return replay_check_captured(env, CAPTURED_RANGES);
}

static hl_status set_event_mask(struct hl_env *env, uint32_t low, uint32_t high)
{
    const struct hl_profiler *tagger = replay_of(env)->tagger;
    bool objects = (low & HL_CLR_ENABLE_OBJECT_ALLOCATED) ||
                   (high & (HL_CLR_HIGH_MONITOR_LARGEOBJECT_ALLOCATED | HL_CLR_HIGH_OBJECT_TAG));
    TRY(replay_check_captured(env, captured_by_mask(low) | (objects ? CAPTURED_ALLOCATIONS : 0)));
    if (low & HL_CLR_MONITOR_ENTERLEAVE)
        return REFUSE(env, "a replay gives no enter and leave callbacks");
    if ((high & HL_CLR_HIGH_OBJECT_TAG) && tagger && tagger != hub_env_of(env)->profiler)
        return REFUSE(
            env,
            "a replay has only one header tag for each object, and another profiler is using it");
    replay_of(env)->needs_heap |= (low & HL_CLR_MONITOR_GC) || (high & HL_CLR_HIGH_OBJECT_TAG);
    return low & HL_CLR_MONITOR_GC ? check_walk(env) : HL_OK;
}

static hl_status check_censuses(struct hl_env *env)
{
    struct replay *replay = replay_of(env);
    TRY(replay_check_captured(env, CAPTURED_ALLOCATIONS));
    if (replay->recording->settled.kind == LANDMARK_NONE)
        return REFUSE(env, "the recording holds no full collection at which to take a census");
    replay->needs_heap = true;
    return HL_OK;
}

static hl_status start_session(struct hl_env *env, uint64_t keywords, uint64_t sample_interval)
{
    if (keywords & HL_CLR_KEYWORD_ALLOCATION_SAMPLING)
        TRY(replay_check_interval(env, sample_interval));
    if (keywords & HL_CLR_KEYWORD_GC_HEAP_DUMP)
        TRY(check_censuses(env));
    return replay_check_captured(env, keywords & HL_CLR_KEYWORD_GC_RANGES ? CAPTURED_RANGES : 0);
}

static const struct contract *heap_in_use(struct replay *replay)
{
    replay->needs_heap = true;
    return &replay->contract;
}

static struct derived_object *search(struct replay *replay, hl_address address)
{
    const struct contract *contract = heap_in_use(replay);
    return contract->has_ranges ? derived_find(&contract->heap, address)
                                : contract_sample_at(contract, address);
}

static inline hl_status resolve(struct hl_env *env, hl_address address,
                                struct derived_object **object)
{
    struct replay *replay = replay_of(env);
    bool current = replay->current && replay->current->address == address;
    *object = current ? replay->current : search(replay, address);
    return *object ? HL_OK : HL_INVALID;
}

static hl_status get_class(struct hl_env *env, hl_address address, hl_class_id *type)
{
    struct derived_object *object;
    TRY(resolve(env, address, &object));
    *type = object->type;
    return HL_OK;
}

static hl_status get_size(struct hl_env *env, hl_address address, uint64_t *bytes)
{
    struct derived_object *object;
    TRY(resolve(env, address, &object));
    *bytes = object->bytes;
    return HL_OK;
}

static hl_status is_frozen(struct hl_env *env, hl_address address, bool *frozen)
{
    struct derived_object *object;
    TRY(resolve(env, address, &object));
    *frozen = map_find(&heap_in_use(replay_of(env))->heap.frozen, address) != NULL;
    return HL_OK;
}

/* Bounds are known only as of the latest collection, so a newer object is judged by its size. */
static hl_status get_generation(struct hl_env *env, hl_address address, struct hl_clr_bound *found)
{
    const struct replay *replay = replay_of(env);
    struct derived_object *object;
    TRY(resolve(env, address, &object));
    if (map_find(&heap_in_use(replay_of(env))->heap.frozen, address))
        return HL_NOT_FOUND;
    *found = (struct hl_clr_bound){object->bytes < LARGE_OBJECT_BYTES ? HL_CLR_GEN0 : HL_CLR_LOH,
                                   address, object->bytes, object->bytes};
    for (size_t i = 0; i < replay->bounds.count; i++)
        if (address - replay->bounds.items[i].start < replay->bounds.items[i].length)
            *found = replay->bounds.items[i];
    return HL_OK;
}

static hl_status get_bounds(struct hl_env *env, uint32_t capacity, uint32_t *count,
                            struct hl_clr_bound bounds[])
{
    const struct replay *replay = replay_of(env);
    *count = (uint32_t)replay->bounds.count;
    for (uint32_t i = 0; i < *count && i < capacity; i++)
        bounds[i] = replay->bounds.items[i];
    return HL_OK;
}

struct enumeration {
    struct hl_env *env;
    hl_clr_object_visitor *visit;
    void *user;
    bool ended;
};

static void enumerate_one(void *user, struct derived_object *object)
{
    struct enumeration *enumeration = user;
    if (enumeration->ended)
        return;
    hub_env_of(enumeration->env)->visits++;
    replay_of(enumeration->env)->current = object;
    enumeration->ended = !enumeration->visit(enumeration->user, object->address);
}

static hl_status enumerate_objects(struct hl_env *env, hl_clr_object_visitor *visit, void *user)
{
    TRY(replay_check_captured(env, CAPTURED_ALLOCATIONS));
    contract_visit(heap_in_use(replay_of(env)), enumerate_one,
                   &(struct enumeration){env, visit, user});
    return HL_OK;
}

static hl_status get_thread(struct hl_env *env, uint64_t *thread)
{
    *thread = hub_env_of(env)->thread->number;
    return *thread ? HL_OK : HL_NOT_FOUND;
}

/* A handle is its index + 1. */
static hl_status create_handle(struct hl_env *env, hl_address address, enum hl_clr_handle_type type,
                               hl_clr_handle *handle)
{
    if (type != HL_CLR_HANDLE_WEAK)
        return REFUSE(env, "a recording cannot be made to keep or pin an object");
    struct derived_object *object;
    size_t index;
    TRY(resolve(env, address, &object));
    uint64_t target = heap_in_use(replay_of(env))->has_ranges ? address : object->serial;
    if (!weak_add(hub_env_of(env)->profiler, &guest_of(env)->handles, target, &index))
        return HL_NO_MEMORY;
    *handle = (hl_clr_handle)(index + 1); /* NOLINT(performance-no-int-to-ptr) */
    return HL_OK;
}

static hl_status destroy_handle(struct hl_env *env, hl_clr_handle handle)
{
    if (!weak_exists(&guest_of(env)->handles, (uintptr_t)handle - 1))
        return HL_INVALID;
    weak_remove(&guest_of(env)->handles, (uintptr_t)handle - 1);
    return HL_OK;
}

static hl_status read_handle(struct hl_env *env, hl_clr_handle handle, hl_address *address)
{
    struct replay *replay = replay_of(env);
    const struct weak_table *table = &guest_of(env)->handles;
    if (!weak_exists(table, (uintptr_t)handle - 1))
        return HL_INVALID;
    *address = table->targets.items[(uintptr_t)handle - 1];
    if (!replay->contract.has_ranges) {
        replay->current = contract_sample(&replay->contract, *address);
        *address = replay->current ? replay->current->address : 0;
    }
    return HL_OK;
}

static hl_status get_tag(struct hl_env *env, hl_address address, uint64_t *tag)
{
    struct derived_object *object;
    TRY(resolve(env, address, &object));
    *tag = object->tag;
    return HL_OK;
}

static hl_status set_tag(struct hl_env *env, hl_address address, uint64_t tag)
{
    struct derived_object *object;
    TRY(resolve(env, address, &object));
    object->tag = tag;
    return HL_OK;
}

static const struct hl_clr_info info = {
    .size = sizeof info,
    .SetEventMask2 = set_event_mask,
    .EventPipeStartSession = start_session,
    .GetClassFromObject = get_class,
    .GetObjectSize2 = get_size,
    .GetObjectGeneration = get_generation,
    .IsFrozenObject = is_frozen,
    .GetGenerationBounds = get_bounds,
    .EnumerateGCHeapObjects = enumerate_objects,
    .GetClassName = replay_class_name,
    .GetFunctionName = replay_function_name,
    .GetCurrentThreadID = get_thread,
    .DoStackSnapshot = replay_stack,
    .CreateHandle = create_handle,
    .DestroyHandle = destroy_handle,
    .GetObjectIDFromHandle = read_handle,
    .ForceGC = replay_refuse_collection,
    .GetObjectTag = get_tag,
    .SetObjectTag = set_tag,
};

const struct hub_backend replay_clr_backend = {
    .clr = &info,
    .attach = guest_attach,
    .detach = guest_detach,
    .subscriptions_changed = guest_resubscribed,
};
