/* The toy's answers to the CLR surface's queries. */
#include "gc/bits.h"
#include "toyvm/surfaces.h"

/* A real runtime would crash on a stale address; the toy refuses it. Gen0 keeps no map of object
 * starts, so there the header has to look right. */
static hl_status resolve(struct hl_env *env, hl_address address, hl_ref *object)
{
    const hl_vm *vm = hub_runtime_of(env);
    struct heap *heap = heap_of(env);
    hl_ref found = *object = heap_resolve(heap, address);
    if (!found)
        return HL_INVALID;
    if (age_of(heap, found) > 0)
        return bit_is_set(heap->starts, offset_of(heap, found) / WORD) ? HL_OK : HL_INVALID;
    bool plausible = (found->header & 0xFF) == 0 && object_type(found) < vm->types.count &&
                     object_size(heap, found) >= MIN_OBJECT_SIZE &&
                     (char *)found + object_extent(heap, found) <= region_of(heap, found)->top;
    return plausible ? HL_OK : HL_INVALID;
}

/* Objects that exist have no room for another word. */
static hl_status set_event_mask(struct hl_env *env, uint32_t low, uint32_t high)
{
    (void)low;
    const hl_vm *vm = hub_runtime_of(env);
    bool changes_tag = (high ^ hub_env_of(env)->profiler->mask_high) & HL_CLR_HIGH_OBJECT_TAG;
    return changes_tag && vm->has_allocated ? HL_FORBIDDEN : HL_OK;
}

static hl_status get_class(struct hl_env *env, hl_address address, hl_class_id *type)
{
    hl_ref object;
    TRY(resolve(env, address, &object));
    *type = clr_class_of(hub_runtime_of(env), object);
    return HL_OK;
}

static hl_status get_size(struct hl_env *env, hl_address address, uint64_t *bytes)
{
    hl_ref object;
    TRY(resolve(env, address, &object));
    *bytes = object_size(heap_of(env), object);
    return HL_OK;
}

/* In a segment, neighbouring regions of one generation are shown as one. */
static const struct region *joined_at(const struct heap *heap, const struct region *region,
                                      const char *neighbour)
{
    if (heap->config.addresses != ADDRESSES_SEGMENT ||
        (uintptr_t)neighbour - (uintptr_t)heap->base >= heap->reserved)
        return NULL;
    const struct region *other = region_of(heap, neighbour);
    return other && other->generation == region->generation ? other : NULL;
}

static const struct region *joined_before(const struct heap *heap, const struct region *region)
{
    return region->start == heap->base ? NULL : joined_at(heap, region, region->start - 1);
}

static struct hl_clr_bound bound_of(const struct heap *heap, const struct region *region)
{
    const struct region *first = region, *last = region;
    for (const struct region *other; (other = joined_before(heap, first));)
        first = other;
    for (const struct region *other; (other = joined_at(heap, last, last->end));)
        last = other;
    uint64_t phantom = heap->config.addresses == ADDRESSES_VAST ? PHANTOM_LENGTH : 0;
    return (struct hl_clr_bound){(int32_t)region->generation, first->shown - phantom,
                                 phantom + (uint64_t)(last->top - first->start),
                                 phantom + (uint64_t)(last->end - first->start)};
}

static hl_status get_generation(struct hl_env *env, hl_address address, struct hl_clr_bound *bound)
{
    hl_ref object;
    TRY(resolve(env, address, &object));
    const struct region *region = region_of(heap_of(env), object);
    if (region->generation == FROZEN)
        return HL_NOT_FOUND;
    *bound = bound_of(heap_of(env), region);
    return HL_OK;
}

static hl_status is_frozen(struct hl_env *env, hl_address address, bool *frozen)
{
    hl_ref object;
    TRY(resolve(env, address, &object));
    *frozen = region_of(heap_of(env), object)->generation == FROZEN;
    return HL_OK;
}

static hl_status get_bounds(struct hl_env *env, uint32_t capacity, uint32_t *count,
                            struct hl_clr_bound bounds[])
{
    const struct heap *heap = heap_of(env);
    *count = 0;
    for (int generation = POH; generation >= GEN0; generation--)
        for (const struct region *region = heap->generations[generation].first; region;
             region = region->next)
            if (!joined_before(heap, region) && ++*count <= capacity)
                bounds[*count - 1] = bound_of(heap, region);
    return HL_OK;
}

struct enumeration {
    struct hl_env *env;
    hl_clr_object_visitor *visit;
    void *user;
};

static bool enumerate_one(void *context, hl_ref object)
{
    struct enumeration *enumeration = context;
    hub_env_of(enumeration->env)->visits++;
    return enumeration->visit(enumeration->user, shown_address(heap_of(enumeration->env), object));
}

static hl_status enumerate_objects(struct hl_env *env, hl_clr_object_visitor *visit, void *user)
{
    struct heap *heap = heap_of(env);
    bool was_collecting = heap->collecting;
    vm_close_contexts(hub_runtime_of(env));
    heap->collecting = true; /* so that the visitor cannot force a collection */
    heap_walk(heap, enumerate_one, &(struct enumeration){env, visit, user});
    heap->collecting = was_collecting;
    return HL_OK;
}

static hl_status enumerate_references(struct hl_env *env, hl_address address,
                                      hl_clr_object_visitor *visit, void *user)
{
    const struct heap *heap = heap_of(env);
    hl_ref object;
    TRY(resolve(env, address, &object));
    for (uint32_t i = 0; i < object_slots(heap, object); i++)
        if (object->slots[i] && !visit(user, shown_address(heap, object->slots[i])))
            break;
    return HL_OK;
}

static hl_status get_thread(struct hl_env *env, uint64_t *id)
{
    const hl_thread *thread = hub_env_of(env)->thread->runtime_thread;
    if (!thread)
        return HL_NOT_FOUND;
    *id = thread->id;
    return HL_OK;
}

/* A handle is the number (index + 1) << 2 | type. */
static hl_status create_handle(struct hl_env *env, hl_address address, enum hl_clr_handle_type type,
                               hl_clr_handle *handle)
{
    hl_ref object;
    size_t index;
    TRY(resolve(env, address, &object));
    if (!handle_add(heap_of(env), &attachment_of(env)->handles[type - 1], object, NULL, &index))
        return HL_NO_MEMORY;
    *handle = (hl_clr_handle)((index + 1) << 2 | type); /* NOLINT(performance-no-int-to-ptr) */
    return HL_OK;
}

static struct handle_table *table_holding(struct hl_env *env, hl_clr_handle handle, size_t *index)
{
    uintptr_t type = (uintptr_t)handle & 3;
    *index = ((uintptr_t)handle >> 2) - 1;
    struct handle_table *table = type ? &attachment_of(env)->handles[type - 1] : NULL;
    return table && handle_exists(table, *index) ? table : NULL;
}

static hl_status destroy_handle(struct hl_env *env, hl_clr_handle handle)
{
    size_t index;
    struct handle_table *table = table_holding(env, handle, &index);
    if (!table)
        return HL_INVALID;
    handle_remove(table, index);
    return HL_OK;
}

static hl_status read_handle(struct hl_env *env, hl_clr_handle handle, hl_address *address)
{
    size_t index;
    const struct handle_table *table = table_holding(env, handle, &index);
    if (!table)
        return HL_INVALID;
    *address = shown_address(heap_of(env), handle_cells(table, index)->object);
    return HL_OK;
}

static hl_status get_tag(struct hl_env *env, hl_address address, uint64_t *tag)
{
    hl_ref object;
    TRY(resolve(env, address, &object));
    *tag = object_tags(heap_of(env), object)[attachment_of(env)->tag_word];
    return HL_OK;
}

static hl_status set_tag(struct hl_env *env, hl_address address, uint64_t tag)
{
    hl_ref object;
    TRY(resolve(env, address, &object));
    object_tags(heap_of(env), object)[attachment_of(env)->tag_word] = tag;
    return HL_OK;
}

const struct hl_clr_info toy_clr_info = {
    .size = sizeof toy_clr_info,
    .SetEventMask2 = set_event_mask,
    .GetClassFromObject = get_class,
    .GetObjectSize2 = get_size,
    .GetObjectGeneration = get_generation,
    .IsFrozenObject = is_frozen,
    .GetGenerationBounds = get_bounds,
    .EnumerateGCHeapObjects = enumerate_objects,
    .GetClassName = toy_class_name,
    .GetFunctionName = toy_function_name,
    .GetCurrentThreadID = get_thread,
    .DoStackSnapshot = toy_stack,
    .CreateHandle = create_handle,
    .DestroyHandle = destroy_handle,
    .GetObjectIDFromHandle = read_handle,
    .ForceGC = toy_force_collection,
    .GetObjectTag = get_tag,
    .SetObjectTag = set_tag,
    .EnumerateObjectReferences = enumerate_references,
};
