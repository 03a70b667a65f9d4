/* One blocking collection as the CLR tells it. docs/surfaces.md lists the order. */
#include "profapi/clr_events.h"
#include "toyvm/surfaces.h"

/* As many as fit one EventPipe event. */
enum { MOVED_PER_EVENT = 2677, SURVIVING_PER_EVENT = 4016 };

void raise_clr_starting(hl_vm *vm, const struct collection *collection)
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
    struct hub_thread *thread = vm->collector;
    bool full = collection->age == OLDEST;
    const bool collected[HL_CLR_GENERATIONS] = {true, collection->age >= GEN1, full, full, full};
    clr_gc_triggered(thread, reasons[collection->reason]);
    clr_runtime_suspend_started(thread, HL_CLR_SUSPEND_FOR_GC);
    clr_runtime_suspend_finished(thread);
    clr_garbage_collection_started(thread, collected, collection->reason == GC_INDUCED);
    raise_clr_young_census(vm);
    clr_gc_start(thread, (uint32_t)collection->number, collection->age, reasons[collection->reason],
                 HL_CLR_GC_BLOCKING);
}

struct range_batch {
    hl_vm *vm;
    bool as_events, moved;
    uint32_t count;
    union {
        struct {
            hl_address from[HL_CLR_BATCH], to[HL_CLR_BATCH];
            uint64_t length[HL_CLR_BATCH];
        } classic;
        struct hl_clr_moved_range moved_ranges[MOVED_PER_EVENT];
        struct hl_clr_surviving_range surviving_ranges[SURVIVING_PER_EVENT];
    };
};

static void flush(struct range_batch *batch)
{
    struct hub_thread *thread = batch->vm->collector;
    if (batch->count == 0)
        return;
    if (batch->as_events && batch->moved)
        clr_gc_bulk_moved_object_ranges(thread, batch->count, batch->moved_ranges);
    else if (batch->as_events)
        clr_gc_bulk_surviving_object_ranges(thread, batch->count, batch->surviving_ranges);
    else if (batch->moved)
        clr_moved_references(thread, batch->count, batch->classic.from, batch->classic.to,
                             batch->classic.length);
    else
        clr_surviving_references(thread, batch->count, batch->classic.from, batch->classic.length);
    batch->count = 0;
}

static void add_range(void *context, const struct plug *range)
{
    struct range_batch *batch = context;
    hl_address from = shown_address(&batch->vm->heap, range->from);
    hl_address to = shown_address(&batch->vm->heap, range->to);
    uint32_t at = batch->count++, capacity = HL_CLR_BATCH;
    if (batch->as_events && batch->moved) {
        batch->moved_ranges[at] = (struct hl_clr_moved_range){from, to, range->length};
        capacity = MOVED_PER_EVENT;
    } else if (batch->as_events) {
        batch->surviving_ranges[at] = (struct hl_clr_surviving_range){from, range->length};
        capacity = SURVIVING_PER_EVENT;
    } else {
        batch->classic.from[at] = from;
        batch->classic.to[at] = to;
        batch->classic.length[at] = range->length;
    }
    if (batch->count == capacity)
        flush(batch);
}

static void add_generation(struct range_batch *batch, enum generation generation, bool moved)
{
    if (moved != batch->moved)
        flush(batch);
    batch->moved = moved;
    heap_each_range(&batch->vm->heap, generation, add_range, batch);
}

/* Large objects come first if they stay, and last, in the same batch, if they move. */
static void raise_ranges(hl_vm *vm, const struct collection *collection, bool as_events)
{
    struct range_batch batch;
    batch.vm = vm;
    batch.as_events = as_events;
    batch.moved = false;
    batch.count = 0;
    if (!collection->compacts_large) {
        add_generation(&batch, LOH, false);
        flush(&batch);
    }
    for (int generation = GEN2; generation >= GEN0; generation--)
        add_generation(&batch, (enum generation)generation, collection->compacts);
    if (collection->compacts_large)
        add_generation(&batch, LOH, true);
    flush(&batch);
}

void raise_clr_ranges(hl_vm *vm, const struct collection *collection)
{
    const struct heap *heap = &vm->heap;
    if (hub_listeners(&vm->hub, EVENT_MovedReferences2)) {
        for (size_t i = heap->finalized; i < heap->finalization_queue.count; i++)
            clr_finalizeable_object_queued(vm->collector,
                                           shown_address(heap, heap->finalization_queue.items[i]));
        raise_ranges(vm, collection, false);
    }
    if (hub_listeners(&vm->hub, EVENT_GCBulkMovedObjectRanges))
        raise_ranges(vm, collection, true);
}

void raise_clr_finished(hl_vm *vm, const struct collection *collection)
{
    struct hub_thread *thread = vm->collector;
    struct hl_clr_heap_stats stats = {
        .size = sizeof stats,
        .finalization_promoted_bytes = collection->finalizable_bytes,
        .finalization_promoted_count = collection->finalizable_objects,
        .pinned_objects = collection->pinned_objects,
    };
    for (int generation = GEN0; generation < GENERATIONS; generation++) {
        stats.generation_bytes[generation] = collection->generations[generation].bytes_after;
        stats.promoted_bytes[generation] = collection->generations[generation].survived_bytes;
    }
    raise_clr_heap_walk(vm);
    clr_garbage_collection_finished(thread);
    clr_gc_end(thread, (uint32_t)collection->number, collection->age);
    clr_gc_heap_stats(thread, &stats);
    clr_runtime_resume_started(thread);
    clr_runtime_resume_finished(thread);
}
