/* What starts a collection under every collector: allocation, gc.every and memory pressure. */
#include "gc/heap.h"

static const uint64_t MIN_PRESSURE_BUDGET = 4 * MIB;

hl_status heap_collect_if_due(struct heap *heap, uint64_t large_extent)
{
    return heap->postponing ? HL_OK : heap->collector->collect_if_due(heap, large_extent);
}

hl_status heap_postpone(struct heap *heap, bool postpone)
{
    bool ending = heap->postponing && !postpone;
    heap->postponing = postpone;
    return ending ? heap_collect_if_due(heap, 0) : HL_OK;
}

bool heap_is_stressed(const struct heap *heap)
{
    return heap->config.every > 0;
}

/* Budgets would seldom fill at this pace, so every fourth of these collections takes in gen1, and
 * every sixteenth gen2. */
hl_status heap_stress(struct heap *heap)
{
    if (heap->allocations_since_stress++ < heap->config.every)
        return HL_OK;
    heap->allocations_since_stress = 1;
    uint64_t count = ++heap->stress_collections;
    unsigned age = count % 16 == 0 ? GEN2 : count % 4 == 0 ? GEN1 : GEN0;
    return heap_collect(heap, (struct collection_request){
                                  .age = (unsigned)max_u64(age, heap->collector->oldest_due(heap)),
                                  .reason = GC_STRESS});
}

/* As in the CLR, removing pressure does not take back the adding: a library that adds and removes
 * in a loop causes one full collection after another. */
hl_status heap_add_pressure(struct heap *heap, uint64_t bytes)
{
    if (bytes > INT64_MAX - heap->pressure)
        return HL_LIMIT;
    heap->pressure += bytes;
    heap->new_pressure += bytes;
    if (heap->new_pressure < max_u64(MIN_PRESSURE_BUDGET, heap->pressure_budget))
        return HL_OK;
    return heap_collect(
        heap, (struct collection_request){.age = OLDEST, .reason = GC_INDUCED_NOT_FORCED});
}

void heap_remove_pressure(struct heap *heap, uint64_t bytes)
{
    heap->pressure -= min_u64(bytes, heap->pressure);
}
