/* Runs a full collection beside the program, in slices that come between its allocations. A CLR
 * profiler sees what it sees on .NET:
 *
 *     a pause              Started for every generation, and a young collection if one is due
 *     MARKING              the program runs, and young collections come and go
 *     a pause for GC_PREP  the dead are found, and their weak handles cleared
 *     SWEEPING             the program runs, and is given the memory of the dead
 *     a pause for GC_PREP  the ranges of all that is in the heap, if anyone takes ranges
 *     FINISHING            the program runs
 *     no pause             Finished
 *
 * All but the first pause come on a thread of the runtime's own. A JVMTI profiler sees only the
 * second, as a collection.
 *
 * Two things differ from .NET. A full collection that is not forced, and is asked for while one
 * runs, waits for it, where .NET may collect gen1 instead. And the generation bounds are right in
 * the later pauses, where .NET's are out of date. */
#include "toyvm/surfaces.h"

/* .NET turns background collections off for MONITOR_GC. Our agent does so too, for a strategy that
 * takes ranges and cannot take them late.
 *
 * No strategy can take them late while the toy adds a tag word to every object. An object's
 * reported size leaves that word out, so a strategy would not see that a new object's tag has
 * overwritten the start of a swept one, and would go on tracking the swept one. */
static bool turns_background_off(const hl_vm *vm, const struct hl_profiler *profiler)
{
    bool takes_them_late = profiler->strategy.flags & HL_HANDLES_LATE_RANGES && !vm->tag_bytes;
    return profiler->may_monitor_gc ||
           (profiler_subscribes(profiler, EVENT_GCBulkSurvivingObjectRanges) && !takes_them_late);
}

static bool may_run_in_background(const hl_vm *vm, const struct collection_request *request)
{
    for (unsigned i = 0; i < vm->hub.profiler_count; i++)
        if (turns_background_off(vm, vm->hub.profilers[i]))
            return false;
    return vm->schedule.background && !vm->hub.muted && request->reason != GC_INDUCED &&
           !request->compact && !request->compact_large;
}

static void show_observer(const hl_vm *vm, enum background_moment moment)
{
    if (vm->observer.background)
        vm->observer.background(vm->observer.user, moment);
}

/* Only the slow path runs slices, so the fast one is shut for as long as the collection lasts. */
static void enter_phase(hl_vm *vm, enum background_phase phase)
{
    vm->background.phase = phase;
    vm->background.work_due = 0;
    vm->background.until_slice = 0;
    vm_choose_allocation_path(vm);
}

static hl_status begin(hl_vm *vm, enum gc_reason reason)
{
    struct vm_background *background = &vm->background;
    background->number = heap_collections_started(vm->heap) + 1;
    background->reason = reason;
    background->is_stepping = background->in_first_pause = true;
    enter_phase(vm, BACKGROUND_MARKING);
    show_observer(vm, BACKGROUND_BEGINNING);
    heap_begin_background(vm->heap);
    raise_clr_background_start(vm);
    hl_status status = heap_collect_if_due(vm->heap, 0);
    raise_clr_resume(vm);
    show_observer(vm, BACKGROUND_BEGUN);
    background->is_stepping = background->in_first_pause = false;
    return status;
}

static hl_status end_marking(hl_vm *vm)
{
    TRY(heap_collect(
        vm->heap, (struct collection_request){OLDEST, vm->background.reason, .background = true}));
    vm->background.outcome = *heap_collection(vm->heap);
    enter_phase(vm, BACKGROUND_SWEEPING);
    return HL_OK;
}

static void end_sweeping(hl_vm *vm)
{
    vm_close_contexts(vm);
    show_observer(vm, BACKGROUND_SWEPT);
    raise_clr_late_ranges(vm);
    heap_end_background(vm->heap);
    enter_phase(vm, BACKGROUND_FINISHING);
    show_observer(vm, BACKGROUND_REPORTED);
}

static void end(hl_vm *vm)
{
    raise_clr_end(vm, &vm->background.outcome);
    enter_phase(vm, BACKGROUND_IDLE);
    show_observer(vm, BACKGROUND_FINISHED);
}

/* Scans one object, sweeps one region, or ends a phase that has no work left. */
static hl_status step(hl_vm *vm)
{
    struct vm_background *background = &vm->background;
    if (*heap_corruption(vm->heap))
        return HL_CORRUPT;
    uint64_t work = background->phase == BACKGROUND_MARKING ? heap_mark_step(vm->heap)
                                                            : heap_sweep_step(vm->heap);
    background->work_due -= (int64_t)work;
    if (work > 0)
        return HL_OK;

    struct hub_thread *caller = vm->collector;
    hl_status status = HL_OK;
    vm->collector = vm->service;
    background->is_stepping = true;
    if (background->phase == BACKGROUND_MARKING)
        status = end_marking(vm);
    else if (background->phase == BACKGROUND_SWEEPING)
        end_sweeping(vm);
    else
        end(vm);
    background->is_stepping = false;
    vm->collector = caller;
    return status;
}

/* A new phase has no work due, so the program gets a turn in each. */
hl_status pace_background_collection(hl_vm *vm)
{
    struct vm_background *background = &vm->background;
    if (vm->schedule.slices == SLICES_MANUAL)
        return HL_OK;
    if (background->until_slice == 0)
        background->until_slice = random_between(&background->gaps, 1, MOST_BETWEEN_SLICES);
    background->work_due += WORK_FOR_AN_ALLOCATION;
    if (--background->until_slice > 0)
        return HL_OK;
    while (background->work_due > 0)
        TRY(step(vm));
    return HL_OK;
}

hl_status finish_background_collection(hl_vm *vm)
{
    while (vm->background.phase != BACKGROUND_IDLE)
        TRY(step(vm));
    return HL_OK;
}

/* A full collection waits for the one that is running. If it was a spent budget that asked, the
 * wait has usually renewed that budget, and otherwise a later allocation will ask again. */
hl_status defer_to_background(void *user, struct collection_request *request)
{
    hl_vm *vm = user;
    if (request->age < OLDEST || request->background)
        return HL_OK;
    request->dropped = vm->background.phase != BACKGROUND_IDLE &&
                       (request->reason == GC_ALLOC_SMALL || request->reason == GC_ALLOC_LARGE);
    TRY(finish_background_collection(vm));
    if (request->dropped || !may_run_in_background(vm, request))
        return HL_OK;
    request->dropped = true;
    return begin(vm, request->reason);
}

hl_status vm_advance_background(hl_vm *vm, uint64_t steps)
{
    const enum background_phase *phase = &vm->background.phase, first = *phase;
    if (vm_heap_is_busy(vm))
        return HL_FORBIDDEN;
    for (uint64_t taken = 0; *phase != BACKGROUND_IDLE && (steps ? taken < steps : *phase == first);
         taken++)
        TRY(step(vm));
    return HL_OK;
}

enum background_phase vm_background_phase(const hl_vm *vm)
{
    return vm->background.phase;
}

uint64_t vm_background_number(const hl_vm *vm)
{
    return vm->background.number;
}

enum mark_color vm_color_of(const hl_vm *vm, hl_ref object)
{
    if (vm->background.phase != BACKGROUND_MARKING || !heap_is_marked(vm->heap, object))
        return COLOR_WHITE;
    return heap_is_grey(vm->heap, object) ? COLOR_GREY : COLOR_BLACK;
}
