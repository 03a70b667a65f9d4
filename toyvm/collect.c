/* The VM's side of a collection: its roots, the calls that start one, and who hears of it. */
#include "profapi/jvmti_events.h"
#include "toyvm/surfaces.h"

_Static_assert((int)HL_REASON_STRESS == (int)GC_STRESS && (int)HL_GENERATIONS == (int)GENERATIONS,
               "the public enums mirror the collector's");

static void show_roots(void *user, root_visitor *visit, void *context)
{
    hl_vm *vm = user;
    for (hl_thread *thread = vm->threads; thread; thread = thread->next) {
        visit(context, thread->stack, (size_t)(thread->fast.top - thread->stack));
        visit(context, &thread->newborn, 1);
    }
}

/* A background collection reads the roots as it begins, so that is a pause for an interposer too.
 */
static hl_status requested(void *user, struct collection_request *request)
{
    hl_vm *vm = user;
    if (!vm->interposer)
        return defer_to_background(vm, request);
    TRY(vm->interposer->may_collect(vm));
    TRY(vm->interposer->pause(vm));
    hl_status status = defer_to_background(vm, request);
    TRY(vm->interposer->resume(vm));
    return status;
}

static void starting(void *user, const struct collection *collection)
{
    hl_vm *vm = user;
    if (vm->interposer)
        vm->interposer->pause(vm);
    for (hl_thread *thread = vm->threads; thread; thread = thread->next)
        thread_drop_context(thread);
    /* An object that is being announced may move, so its address must be looked up from now on. */
    for (hl_thread *thread = vm->threads; thread; thread = thread->next)
        thread->hub->newborn = 0;
    offer_pending_frees(vm);
    meter_tags(vm);
    if (vm->observer.collecting)
        vm->observer.collecting(vm->observer.user, collection);
    raise_clr_starting(vm, collection);
    jvmti_garbage_collection_start(vm->service);
    offer_pending_frees(vm);
}

static void planned(void *user, const struct collection *collection)
{
    hl_vm *vm = user;
    vm->marked = true;
    if (vm->observer.planned)
        vm->observer.planned(vm->observer.user, collection);
    if (!collection->background)
        raise_clr_ranges(vm);
    raise_clr_tag_frees(vm);
}

static void finished(void *user, const struct collection *collection)
{
    hl_vm *vm = user;
    vm->last_shown = (struct shown_object){0};
    vm->schedule.unloading_due |= vm->schedule.unload && collection->age == OLDEST;
    vm->objects = 0;
    for (int generation = GEN0; generation < GENERATIONS; generation++)
        vm->objects += collection->generations[generation].objects_after;
    if (is_uninduced(collection)) {
        const struct generation_stats *gen0 = &collection->generations[GEN0];
        vm->gen0_examined += max_u64(gen0->received - vm->gen0_unused, gen0->survived_bytes);
        vm->gen0_survived += gen0->survived_bytes;
    }
    if (!collection->background) /* which leaves gen0's budget as it is */
        vm->gen0_unused = 0;
    meter_tags(vm);
    sweep_profiler_tables(vm);
    jvmti_garbage_collection_finish(vm->service);
    raise_clr_finished(vm, collection);
    if (vm->observer.collected)
        vm->observer.collected(vm->observer.user, collection);
    vm->marked = false;
    remove_destroyed_roots(vm);
    if (vm->interposer)
        vm->interposer->resume(vm);
}

struct heap_listener vm_heap_listener(hl_vm *vm)
{
    return (struct heap_listener){requested, starting, show_roots, planned, finished, vm};
}

/* Names the thread on which the events of a collection would be raised. */
static hl_status may_collect(hl_vm *vm, struct hub_thread *caller)
{
    if ((vm->shut_down && !vm->in_clr_shutdown) || vm_heap_is_busy(vm))
        return HL_FORBIDDEN;
    vm->collector = caller;
    return HL_OK;
}

hl_status vm_collect(hl_vm *vm, struct hub_thread *caller, struct collection_request request)
{
    TRY(may_collect(vm, caller));
    return heap_collect(vm->heap, request);
}

hl_status hl_collect(hl_thread *thread, enum hl_generation generation, unsigned flags)
{
    if ((unsigned)generation >= HL_GENERATIONS || flags >= 2 * HL_COLLECT_SWEEP ||
        ((flags & HL_COLLECT_SWEEP) && (flags & HL_COLLECT_COMPACT)))
        return HL_INVALID;
    struct collection_request request = {
        .age = (unsigned)min_u64(generation, OLDEST),
        .reason = flags & HL_COLLECT_NOT_FORCED ? GC_INDUCED_NOT_FORCED : GC_INDUCED,
        .compact = flags & HL_COLLECT_COMPACT,
        .compact_large = flags & HL_COLLECT_COMPACT_LARGE,
        .sweep = flags & HL_COLLECT_SWEEP,
    };
    if (thread->vm->interposer)
        return thread->vm->interposer->vm_collect(thread, request, flags);
    return vm_collect(thread->vm, thread->hub, request);
}

hl_status vm_postpone_collections(hl_thread *thread, bool postpone)
{
    TRY(may_collect(thread->vm, thread->hub));
    return heap_postpone(thread->vm->heap, postpone);
}

bool vm_keep_allocation_order(hl_vm *vm)
{
    heap_keep_allocation_order(vm->heap);
    return heap_rules(vm->heap)->survivor_bytes > 0;
}

hl_status hl_add_memory_pressure(hl_thread *thread, uint64_t bytes)
{
    TRY(may_collect(thread->vm, thread->hub));
    return heap_add_pressure(thread->vm->heap, bytes);
}

void hl_remove_memory_pressure(hl_vm *vm, uint64_t bytes)
{
    heap_remove_pressure(vm->heap, bytes);
}

hl_status hl_run_finalizers(hl_thread *thread)
{
    hl_ref *local = hl_push(thread, NULL);
    if (!local)
        return HL_LIMIT;
    while ((*local = heap_next_to_finalize(thread->vm->heap))) {
        const struct hl_type_spec *spec = &hl_type_of(thread->vm, *local)->spec;
        const struct vm_observer *observer = &thread->vm->observer;
        if (observer->finalizing && (!spec->finalizer || thread->vm->interposer))
            observer->finalizing(observer->user, *local);
        *local = vm_to_program(thread->vm, *local);
        if (spec->finalizer && *local)
            spec->finalizer(thread, local, spec->user);
    }
    hl_pop(thread, local);
    return HL_OK;
}

hl_status hl_verify(hl_vm *vm, struct hl_error *error)
{
    if (vm_heap_is_busy(vm))
        return error_from_status(error, HL_FORBIDDEN);
    vm_close_contexts(vm);
    return vm->interposer ? vm->interposer->heap_verify(vm, error) : heap_verify(vm->heap, error);
}

uint64_t vm_collections(const hl_vm *vm)
{
    return heap_collection(vm->heap)->generations[GEN0].collections;
}

const char *vm_corruption(const hl_vm *vm)
{
    return heap_corruption(vm->heap);
}

void hl_vm_get_stats(const hl_vm *vm, struct hl_vm_stats *stats)
{
    const struct collection *last = heap_collection(vm->heap);
    struct hl_vm_stats all = {
        .size = stats->size,
        .allocated_bytes = vm->ended_threads_bytes,
        .generation = (enum hl_generation)last->age,
        .reason = (enum hl_reason)last->reason,
        .compacted = last->compacts,
        .pinned_objects = last->pinned_objects,
        .moved_bytes = last->moved_bytes,
    };
    heap_usage(vm->heap, &all.region_bytes, &all.peak_region_bytes);
    for (const hl_thread *thread = vm->threads; thread; thread = thread->next)
        all.allocated_bytes += thread->fast.allocated_bytes;
    for (int generation = GEN0; generation < GENERATIONS; generation++) {
        const struct generation_stats *each = &last->generations[generation];
        all.collections[generation] = each->collections;
        all.bytes_before[generation] = each->bytes_before;
        all.bytes_after[generation] = each->bytes_after;
        all.gap_bytes_after[generation] = each->gap_bytes_after;
        all.objects_after[generation] = each->objects_after;
        all.survived_bytes[generation] = each->survived_bytes;
        all.survived_objects[generation] = each->survived_objects;
    }
    copy_sized(stats, stats->size, &all, sizeof all);
}
