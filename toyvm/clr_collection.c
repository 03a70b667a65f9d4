/* The start and end of a collection as the CLR tells them. docs/reference/surfaces.md lists the
 * order. */
#include "profapi/clr_events.h"
#include "toyvm/surfaces.h"

static uint32_t clr_reason(enum gc_reason reason)
{
    static const uint32_t reasons[] = {
        [GC_ALLOC_SMALL] = HL_CLR_ALLOC_SMALL,
        [GC_ALLOC_LARGE] = HL_CLR_ALLOC_LARGE,
        [GC_INDUCED] = HL_CLR_INDUCED,
        [GC_INDUCED_NOT_FORCED] = HL_CLR_INDUCED_NOT_FORCED,
        [GC_OUT_OF_SPACE_SMALL] = HL_CLR_OUT_OF_SPACE_SMALL,
        [GC_OUT_OF_SPACE_LARGE] = HL_CLR_OUT_OF_SPACE_LARGE,
        [GC_STRESS] = HL_CLR_STRESS,
    };
    return reasons[reason];
}

void raise_clr_suspend(hl_vm *vm, uint32_t reason)
{
    clr_runtime_suspend_started(vm->collector, reason);
    clr_runtime_suspend_finished(vm->collector);
}

void raise_clr_resume(hl_vm *vm)
{
    clr_runtime_resume_started(vm->collector);
    clr_runtime_resume_finished(vm->collector);
}

static void raise_started(hl_vm *vm, unsigned age, enum gc_reason reason)
{
    bool full = age == OLDEST;
    const bool collected[HL_CLR_GENERATIONS] = {true, age >= GEN1, full, full, full};
    clr_gc_triggered(vm->collector, clr_reason(reason));
    raise_clr_suspend(vm, HL_CLR_SUSPEND_FOR_GC);
    clr_garbage_collection_started(vm->collector, collected, reason == GC_INDUCED);
    raise_clr_young_census(vm);
}

void raise_clr_background_start(hl_vm *vm)
{
    const struct vm_background *background = &vm->background;
    raise_started(vm, OLDEST, background->reason);
    clr_gc_start(vm->collector, (uint32_t)background->number, OLDEST,
                 clr_reason(background->reason), HL_CLR_GC_BACKGROUND);
}

/* A young collection in a background one's first pause shares that one's Started. */
void raise_clr_starting(hl_vm *vm, const struct collection *collection)
{
    const struct vm_background *background = &vm->background;
    if (collection->background) {
        raise_clr_suspend(vm, HL_CLR_SUSPEND_FOR_GC_PREP);
        return;
    }
    if (!background->in_first_pause)
        raise_started(vm, collection->age, collection->reason);
    bool is_nested = background->phase != BACKGROUND_IDLE && !background->in_first_pause;
    clr_gc_start(vm->collector, (uint32_t)collection->number, collection->age,
                 clr_reason(collection->reason),
                 is_nested ? HL_CLR_GC_DURING_BACKGROUND : HL_CLR_GC_BLOCKING);
}

struct tag_frees {
    const hl_vm *vm;
    const struct attachment *attachment;
    unsigned profiler;
};

PER_OBJECT static void raise_tag_free(void *context, hl_ref object)
{
    const struct tag_frees *frees = context;
    clr_tagged_object_freed(frees->vm->collector, frees->profiler,
                            *tag_word_of(frees->vm, frees->attachment, object));
}

void raise_clr_tag_frees(hl_vm *vm)
{
    for (profiler_set left = hub_listeners(&vm->hub, EVENT_TaggedObjectFreed); left;) {
        unsigned profiler = profiler_set_pop(&left);
        heap_each_dead(vm->heap, raise_tag_free,
                       &(struct tag_frees){vm, attachment_at(vm, profiler), profiler});
    }
}

void raise_clr_end(hl_vm *vm, const struct collection *collection)
{
    struct hub_thread *thread = vm->collector;
    struct hl_vm_stats totals = {.size = sizeof totals};
    if (hub_listeners(&vm->hub, EVENT_GCHeapStats))
        hl_vm_get_stats(vm, &totals);
    struct hl_clr_heap_stats stats = {
        .size = sizeof stats,
        .finalization_promoted_bytes = collection->finalizable_bytes,
        .finalization_promoted_count = collection->finalizable_objects,
        .pinned_objects = collection->pinned_objects,
        .has_history = true,
        .allocated_bytes = totals.allocated_bytes,
    };
    for (int generation = GEN0; generation < FROZEN; generation++) {
        stats.generation_bytes[generation] = collection->generations[generation].bytes_after;
        stats.promoted_bytes[generation] = collection->generations[generation].survived_bytes;
        stats.bytes_before[generation] = collection->generations[generation].bytes_before;
        stats.free_bytes[generation] = collection->generations[generation].gap_bytes_after;
    }
    clr_garbage_collection_finished(thread);
    clr_gc_end(thread, (uint32_t)collection->number, collection->age);
    clr_gc_heap_stats(thread, &stats);
}

/* A background collection has only finished marking. Its end is told later. */
void raise_clr_finished(hl_vm *vm, const struct collection *collection)
{
    raise_clr_heap_walk(vm);
    raise_clr_census(vm, collection);
    if (!collection->background)
        raise_clr_end(vm, collection);
    if (!vm->background.in_first_pause)
        raise_clr_resume(vm);
}
