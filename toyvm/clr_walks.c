/* The walks that MONITOR_GC brings with it, wanted or not: gen0 before each collection, and the
 * roots and the whole heap after it. Each object visited is charged to every such profiler. The
 * walk of a census is here too. */
#include "profapi/census.h"
#include "toyvm/surfaces.h"

static void stop_for_want_of_memory(hl_vm *vm, profiler_set profilers)
{
    while (profilers)
        profiler_stop(vm->hub.profilers[profiler_set_pop(&profilers)], HL_NO_MEMORY,
                      "the runtime ran out of memory for the heap walk");
}

struct young_census {
    hl_vm *vm;
    VEC(hl_class_id) types;
    VEC(uint32_t) objects;
    uint64_t total;
};

static bool count_young(void *context, hl_ref object)
{
    struct young_census *census = context;
    hl_type *type = hl_type_of(census->vm, object);
    if (type->young_objects++ == 0)
        census->types.items[census->types.count++] = type->clr_id;
    census->total++;
    return true;
}

void raise_clr_young_census(hl_vm *vm)
{
    profiler_set listeners = hub_listeners(&vm->hub, EVENT_ObjectsAllocatedByClass);
    struct young_census census = {.vm = vm};
    if (!listeners)
        return;
    if (vec_reserve(vm->allocator, &census.types, vm->types.count) &&
        vec_reserve(vm->allocator, &census.objects, vm->types.count)) {
        heap_walk_generation(vm->heap, GEN0, count_young, &census);
        for (size_t i = 0; i < census.types.count; i++) {
            hl_type *type = vm->types_by_clr_id.items[census.types.items[i] - 1];
            census.objects.items[i] = type->young_objects;
            type->young_objects = 0;
        }
        hub_charge_visits(vm->collector, listeners, census.total);
        if (census.total)
            clr_objects_allocated_by_class(vm->collector, (uint32_t)census.types.count,
                                           census.types.items, census.objects.items);
    } else {
        stop_for_want_of_memory(vm, listeners);
    }
    vec_free(vm->allocator, &census.types);
    vec_free(vm->allocator, &census.objects);
}

struct root_batch {
    hl_vm *vm;
    profiler_set readers;
    bool dependent;
    uint32_t count;
    hl_address objects[HL_CLR_BATCH], values[HL_CLR_BATCH];
    uint32_t kinds[HL_CLR_BATCH], flags[HL_CLR_BATCH];
    uint64_t ids[HL_CLR_BATCH];
};

static void flush_roots(struct root_batch *batch)
{
    struct hub_thread *thread = batch->vm->collector;
    hub_charge_visits(thread, batch->readers, batch->count);
    if (batch->count && batch->dependent)
        clr_dependent_handles(thread, batch->count, batch->objects, batch->values, batch->ids);
    else if (batch->count)
        clr_root_references(thread, batch->count, batch->objects, batch->kinds, batch->flags,
                            batch->ids);
    batch->count = 0;
}

static void add_root(struct root_batch *batch, hl_ref object, uint32_t kind, uint32_t flags,
                     uint64_t id)
{
    uint32_t at = batch->count++;
    batch->objects[at] = hl_address_of(batch->vm, object);
    batch->kinds[at] = kind;
    batch->flags[at] = flags;
    batch->ids[at] = id;
    if (batch->count == HL_CLR_BATCH)
        flush_roots(batch);
}

/* A local's id is that of its method. */
static void add_stack(struct root_batch *batch, const hl_thread *thread)
{
    size_t entered = 0;
    for (hl_ref *local = thread->stack; local < thread->fast.top; local++) {
        while (entered < thread->frames.count && thread->frames.items[entered].locals <= local)
            entered++;
        add_root(batch, *local, HL_CLR_ROOT_STACK, 0,
                 entered ? thread->frames.items[entered - 1].method->id : 0);
    }
    if (thread->newborn)
        add_root(batch, thread->newborn, HL_CLR_ROOT_STACK, 0, 0);
}

static void add_handles(struct root_batch *batch)
{
    static const uint32_t flags[] = {[HANDLE_PINNED] = HL_CLR_ROOT_PINNING,
                                     [HANDLE_WEAK] = HL_CLR_ROOT_WEAK,
                                     [HANDLE_WEAK_LONG] = HL_CLR_ROOT_WEAK,
                                     [HANDLE_DEPENDENT] = 0};
    uint64_t number = 0;
    for (const struct handle_table *table = heap_handle_tables(batch->vm->heap); table;
         table = table->next, number++) {
        if (table->kind == HANDLE_FINALIZER || table == &batch->vm->tables[TABLE_UNSEEN] ||
            (batch->dependent && table->kind != HANDLE_DEPENDENT))
            continue;
        for (size_t index = 0; (index = handle_next(table, index, OLDEST)) < table->entries;
             index++) {
            const union handle_cell *cells = handle_cells(table, index);
            /* Under a key that is an immediate, the value is shown as a strong handle. */
            bool has_key = is_reference(cells[0].object);
            if ((table->kind == HANDLE_DEPENDENT && has_key) != batch->dependent)
                continue;
            if (batch->dependent)
                batch->values[batch->count] = hl_address_of(batch->vm, cells[1].object);
            add_root(batch, cells[has_key ? 0 : 1].object, HL_CLR_ROOT_HANDLE, flags[table->kind],
                     number << 40 | index);
        }
    }
    flush_roots(batch);
}

/* Unlike objects, roots are charged only to a profiler that reads them. A real program has few, but
 * a lifetimes file holds every object by one, and that must not count against a strategy. */
static void raise_roots(hl_vm *vm)
{
    struct root_batch batch = {.vm = vm};
    for (profiler_set left = hub_listeners(&vm->hub, EVENT_RootReferences2); left;) {
        const struct hl_profiler *profiler = vm->hub.profilers[profiler_set_pop(&left)];
        if (profiler->tap || profiler->clr.RootReferences2 ||
            profiler->clr.ConditionalWeakTableElementReferences)
            batch.readers |= profiler_bit(profiler);
    }
    if (!batch.readers)
        return;
    for (const hl_thread *thread = vm->threads; thread; thread = thread->next)
        add_stack(&batch, thread);
    for (size_t i = 0; heap_queued(vm->heap, i); i++)
        add_root(&batch, heap_queued(vm->heap, i), HL_CLR_ROOT_FINALIZER, 0, 0);
    add_handles(&batch);
    batch.dependent = true;
    add_handles(&batch);
}

struct object_walk {
    hl_vm *vm;
    profiler_set walking;
    VEC(hl_address) references;
};

static bool raise_object(void *context, hl_ref object)
{
    struct object_walk *walk = context;
    const struct heap *heap = walk->vm->heap;
    uint32_t slots = heap_slots_of(heap, object), count = 0;
    if (!vec_reserve(walk->vm->allocator, &walk->references, (size_t)slots + 1)) {
        stop_for_want_of_memory(walk->vm, walk->walking);
        return false;
    }
    for (uint32_t i = 0; i < slots; i++)
        if (slot_target(object, i))
            walk->references.items[count++] = heap_address_of(heap, slot_target(object, i));
    walk->walking =
        clr_object_references(walk->vm->collector, walk->walking, vm_show(walk->vm, object),
                              clr_class_of(walk->vm, object), count, walk->references.items);
    return walk->walking != 0;
}

void raise_clr_heap_walk(hl_vm *vm)
{
    struct object_walk walk = {.vm = vm,
                               .walking = hub_listeners(&vm->hub, EVENT_ObjectReferences)};
    if (!walk.walking)
        return;
    raise_roots(vm);
    heap_walk(vm->heap, raise_object, &walk);
    vec_free(vm->allocator, &walk.references);
}

struct node_walk {
    hl_vm *vm;
    struct census_walk batch;
};

static bool raise_node(void *context, hl_ref object)
{
    struct node_walk *walk = context;
    const struct heap *heap = walk->vm->heap;
    census_walk_add(&walk->batch, (struct hl_clr_node){heap_address_of(heap, object),
                                                       clr_class_of(walk->vm, object),
                                                       heap_size_of(heap, object)});
    return true;
}

void raise_clr_census(hl_vm *vm, const struct collection *collection)
{
    bool is_census = collection->age == OLDEST && !vm->hub.muted && !collection->background;
    vm->hub.census = is_census ? collection->number : 0;
    if (!census_needs_walk(&vm->hub))
        return;
    struct node_walk walk = {vm, {vm->collector}};
    heap_walk(vm->heap, raise_node, &walk);
    census_walk_flush(&walk.batch);
}
