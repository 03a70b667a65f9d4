/* A finalizable object is listed in a table until a collection finds it unreachable. That moves it
 * to the queue, which is a root, so it and all it holds survive until its finalizer has run. */
#include "gc/heap.h"

bool heap_reserve_finalizer(struct heap *heap)
{
    struct handle_table *table = &heap->finalizable;
    /* A collection moves entries to the queue and must not need memory to do it. */
    size_t most_queued = heap->finalization_queue.count + table->in_use + 1;
    return vec_reserve(heap->allocator, &heap->finalization_queue, most_queued) &&
           vec_reserve(table->allocator, &table->cells, table->entries + 1) &&
           vec_reserve(table->allocator, &table->young, table->entries / 64 + 1);
}

void heap_register_finalizer(struct heap *heap, struct hl_object *object)
{
    size_t index;
    bool added = handle_add(heap, &heap->finalizable, object, NULL, &index);
    ASSERT(added, "room for the finalizer was not reserved");
    (void)added;
}

struct hl_object *heap_next_to_finalize(struct heap *heap)
{
    if (heap->finalized == heap->finalization_queue.count)
        return NULL;
    struct hl_object *object = heap->finalization_queue.items[heap->finalized++];
    if (heap->finalized == heap->finalization_queue.count)
        heap->finalized = heap->finalization_queue.count = 0;
    return object;
}

struct hl_object *heap_queued(const struct heap *heap, size_t index)
{
    index += heap->finalized;
    return index < heap->finalization_queue.count ? heap->finalization_queue.items[index] : NULL;
}
