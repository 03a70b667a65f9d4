/* The toy's answers to the CLR surface's queries. */
#include "toyvm/surfaces.h"

/* A real runtime would crash on a stale address; the toy refuses it. Most questions are about the
 * object that is being announced or was just shown, which needs no search. */
static inline hl_status resolve(struct hl_env *env, hl_address address, hl_ref *object)
{
    const struct hub_thread *caller = hub_env_of(env)->thread;
    if (address && address == caller->newborn) {
        *object = ((const hl_thread *)caller->runtime_thread)->newborn;
        return HL_OK;
    }
    const hl_vm *vm = hub_runtime_of(env);
    if (address && address == vm->last_shown.address) {
        *object = vm->last_shown.object;
        return HL_OK;
    }
    *object = heap_object_at(vm->heap, address);
    return *object && object_type(*object) < vm->types.count ? HL_OK : HL_INVALID;
}

/* Objects that exist have no room for another word. */
static hl_status set_event_mask(struct hl_env *env, uint32_t low, uint32_t high)
{
    (void)low;
    const hl_vm *vm = hub_runtime_of(env);
    const struct hl_profiler *profiler = hub_env_of(env)->profiler;
    if (!((high ^ profiler->mask_high) & HL_CLR_HIGH_OBJECT_TAG))
        return HL_OK;
    if (vm->has_allocated)
        return HL_FORBIDDEN;
    struct spare_words *spare = &attachment_of(env)->spare;
    if ((high & HL_CLR_HIGH_OBJECT_TAG) && profiler_tag_width(profiler) == 0)
        return spare_words_open(vm->heap, spare) ? HL_OK : HL_NO_MEMORY;
    spare_words_close(vm->heap, spare);
    return HL_OK;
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
    *bytes = vm_size_of(hub_runtime_of(env), object);
    return HL_OK;
}

static struct hl_clr_bound clr_bound(const struct span *bound)
{
    return (struct hl_clr_bound){(int32_t)bound->generation, bound->shown, bound->used,
                                 bound->size};
}

static hl_status get_generation(struct hl_env *env, hl_address address, struct hl_clr_bound *bound)
{
    hl_ref object;
    TRY(resolve(env, address, &object));
    struct span span = heap_bound_of(heap_of(env), object);
    if (span.generation == FROZEN)
        return HL_NOT_FOUND;
    *bound = clr_bound(&span);
    return HL_OK;
}

/* .NET answers from the address alone. While a background collection runs, a profiler needs that:
 * it cannot know which of its objects have been swept. */
static hl_status is_frozen(struct hl_env *env, hl_address address, bool *frozen)
{
    const hl_vm *vm = hub_runtime_of(env);
    hl_ref object;
    hl_status status = resolve(env, address, &object);
    *frozen = status == HL_OK && heap_generation_of(vm->heap, object) == FROZEN;
    return vm->background.phase == BACKGROUND_IDLE ? status : HL_OK;
}

struct bound_list {
    struct hl_clr_bound *bounds;
    uint32_t capacity, count;
};

static void add_bound(void *context, const struct span *bound)
{
    struct bound_list *list = context;
    if (list->count++ < list->capacity)
        list->bounds[list->count - 1] = clr_bound(bound);
}

static hl_status get_bounds(struct hl_env *env, uint32_t capacity, uint32_t *count,
                            struct hl_clr_bound bounds[])
{
    struct bound_list list = {bounds, capacity};
    heap_each_bound(heap_of(env), add_bound, &list);
    *count = list.count;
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
    return enumeration->visit(enumeration->user, vm_show(hub_runtime_of(enumeration->env), object));
}

static hl_status enumerate_objects(struct hl_env *env, hl_clr_object_visitor *visit, void *user)
{
    hl_vm *vm = hub_runtime_of(env);
    bool was_enumerating = vm->enumerating;
    vm_close_contexts(vm);
    vm->enumerating = true;
    heap_walk(vm->heap, enumerate_one, &(struct enumeration){env, visit, user});
    vm->enumerating = was_enumerating;
    return HL_OK;
}

static hl_status enumerate_references(struct hl_env *env, hl_address address,
                                      hl_clr_object_visitor *visit, void *user)
{
    const struct heap *heap = heap_of(env);
    hl_ref object;
    TRY(resolve(env, address, &object));
    for (uint32_t i = 0, slots = heap_slots_of(heap, object); i < slots; i++)
        if (slot_target(object, i) && !visit(user, heap_address_of(heap, slot_target(object, i))))
            break;
    return HL_OK;
}

static hl_status get_field_names(struct hl_env *env, hl_address address, uint32_t count,
                                 const hl_address references[], const char *names[])
{
    (void)references;
    hl_ref object;
    TRY(resolve(env, address, &object));
    uint32_t slots = heap_slots_of(heap_of(env), object);
    for (uint32_t slot = 0, given = 0; slot < slots && given < count; slot++)
        if (is_reference(slot_target(object, slot)))
            names[given++] = vm_slot_name(hub_runtime_of(env), object, slot);
    return HL_OK;
}

static hl_status enumerate_statics(struct hl_env *env, hl_clr_static_visitor *visit, void *user)
{
    const hl_vm *vm = hub_runtime_of(env);
    const struct handle_table *statics = &vm->tables[TABLE_STATICS];
    for (size_t i = 0; i < statics->entries; i++) {
        hl_ref object = handle_cells(statics, i)->object;
        if (is_reference(object))
            visit(user, heap_address_of(vm->heap, object), vm->static_names.texts.items[i]);
    }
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

static struct handle_table *table_for(struct attachment *attachment, uint64_t handle, size_t *index)
{
    *index = (handle >> 2) - 1;
    return handle & 3 ? &attachment->handles[(handle & 3) - 1] : NULL;
}

static struct handle_table *table_holding(struct hl_env *env, hl_clr_handle handle, size_t *index)
{
    struct attachment *attachment = attachment_of(env);
    struct handle_table *table = table_for(attachment, (uintptr_t)handle, index);
    if (!table || !handle_exists(table, *index))
        return NULL;
    const struct map *destroyed = &attachment->destroyed_roots;
    return destroyed->count && map_find(destroyed, (uintptr_t)handle) ? NULL : table;
}

static hl_status destroy_handle(struct hl_env *env, hl_clr_handle handle)
{
    size_t index;
    struct handle_table *table = table_holding(env, handle, &index);
    if (!table)
        return HL_INVALID;
    const hl_vm *vm = hub_runtime_of(env);
    if (vm->marked && table->kind != HANDLE_WEAK_LONG)
        return map_put(vm->allocator, &attachment_of(env)->destroyed_roots, (uintptr_t)handle, 0)
                   ? HL_OK
                   : HL_NO_MEMORY;
    handle_remove(table, index);
    return HL_OK;
}

void remove_destroyed_roots(hl_vm *vm)
{
    for (unsigned i = 0; i < vm->hub.profiler_count; i++) {
        struct attachment *attachment = attachment_at(vm, i);
        struct map *destroyed = &attachment->destroyed_roots;
        for (size_t at = 0, index; at < destroyed->capacity; at++) {
            struct handle_table *table = table_for(attachment, destroyed->entries[at].key, &index);
            if (table)
                handle_remove(table, index);
        }
        map_free(vm->allocator, destroyed);
    }
}

static hl_status read_handle(struct hl_env *env, hl_clr_handle handle, hl_address *address)
{
    size_t index;
    const struct handle_table *table = table_holding(env, handle, &index);
    if (!table)
        return HL_INVALID;
    *address = heap_address_of(heap_of(env), handle_cells(table, index)->object);
    return HL_OK;
}

static hl_status get_tag(struct hl_env *env, hl_address address, uint64_t *tag)
{
    hl_ref object;
    TRY(resolve(env, address, &object));
    *tag = *tag_word_of(hub_runtime_of(env), attachment_of(env), object);
    return HL_OK;
}

static hl_status set_tag(struct hl_env *env, hl_address address, uint64_t tag)
{
    hl_ref object;
    TRY(resolve(env, address, &object));
    *tag_word_of(hub_runtime_of(env), attachment_of(env), object) = tag;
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
    .GetFieldNames = get_field_names,
    .EnumerateStaticFields = enumerate_statics,
};
