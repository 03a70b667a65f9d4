/* What a real runtime's other threads would do while this one allocates. */
#include "profapi/clr_events.h"
#include "profapi/jvmti_events.h"
#include "toyvm/surfaces.h"

enum { MOST_CALLS_BEFORE_COLLECTION = 3 };

static void let_profilers_hear(hl_vm *vm)
{
    vm->hub.muted = false;
    for (unsigned i = 0; i < vm->hub.profiler_count; i++)
        hub_resubscribe(vm->hub.profilers[i]);
    jvmti_vm_init(vm->hub.control, EVERY_PROFILER);
}

static bool note_type(void *context, hl_ref object)
{
    hl_type_of(context, object)->young_objects = 1;
    return true;
}

static void trade_ids(hl_vm *vm, hl_type *one, hl_type *other)
{
    hl_class_id id = one->clr_id;
    one->clr_id = other->clr_id;
    other->clr_id = id;
    vm->types_by_clr_id.items[one->clr_id - 1] = one;
    vm->types_by_clr_id.items[other->clr_id - 1] = other;
}

/* The ids of all types without objects go round by one, so each comes back for another type. */
static void unload_classes(hl_vm *vm)
{
    vm->schedule.unloading_due = false;
    vm_close_contexts(vm);
    heap_walk(vm->heap, note_type, vm);
    hl_type *previous = NULL;
    for (size_t i = 0; i < vm->types.count; i++) {
        hl_type *type = vm->types.items[i];
        bool in_use = type->young_objects;
        type->young_objects = 0;
        if (in_use)
            continue;
        if (type->loaded)
            clr_class_unload_started(vm->service, type->clr_id);
        type->loaded = false;
        type->unloaded = true;
        type->fast.extent = UINT64_MAX;
        if (previous)
            trade_ids(vm, previous, type);
        previous = type;
    }
}

void interrupt_before_allocation(hl_thread *thread)
{
    hl_vm *vm = thread->vm;
    struct schedule *schedule = &vm->schedule;
    if (schedule->allocations++ == schedule->attach && vm->hub.muted)
        let_profilers_hear(vm);
    if (random_chance(&schedule->handovers, schedule->handover))
        thread_hand_over(thread);
    /* Profilers have yet to hear of the objects that a background collection has swept. */
    if (schedule->unloading_due && vm->background.phase == BACKGROUND_IDLE)
        unload_classes(vm);
    if (schedule->frees == FREES_TRICKLE)
        offer_pending_frees(vm);
    if (random_chance(&schedule->timing, schedule->interrupt))
        schedule->calls_until_collection =
            (unsigned)random_between(&schedule->timing, 1, MOST_CALLS_BEFORE_COLLECTION);
}

void reach_safepoint(struct hl_env *env)
{
    hl_vm *vm = hub_runtime_of(env);
    const struct hub_env *caller = hub_env_of(env);
    const hl_thread *thread = caller->thread->runtime_thread;
    struct schedule *schedule = &vm->schedule;
    bool in_callback = env->jvmti && caller->moment == MOMENT_RUNNING && thread && thread->newborn;
    if (!schedule->calls_until_collection || !in_callback || --schedule->calls_until_collection)
        return;
    unsigned age = random_one_in(&schedule->timing, 4) ? OLDEST : GEN0;
    vm_collect(vm, caller->thread, (struct collection_request){age, GC_ALLOC_SMALL});
}
