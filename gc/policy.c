/* When to collect, and how much. A generation is due once it has received its budget. Allocation
 * starts a collection, which then takes in the oldest generation that is due. */
#include "gc/heap.h"

static const uint64_t MIN_PRESSURE_BUDGET = 4 * MIB;

static bool is_due(const struct heap *heap, enum generation generation)
{
    return heap->generations[generation].received >= heap->generations[generation].budget;
}

static unsigned oldest_due(const struct heap *heap)
{
    return is_due(heap, GEN2) ? GEN2 : is_due(heap, GEN1) ? GEN1 : GEN0;
}

hl_status heap_collect_if_due(struct heap *heap, uint64_t large_extent)
{
    const struct generation_space *large = &heap->generations[LOH];
    if (heap->postponing)
        return HL_OK;
    /* A first object bigger than the whole budget would gain nothing from a collection. */
    if (large->received > 0 && large->received + large_extent > large->budget)
        return heap_collect(heap,
                            (struct collection_request){.age = OLDEST, .reason = GC_ALLOC_LARGE});
    if (large_extent == 0 && is_due(heap, GEN0))
        return heap_collect(
            heap, (struct collection_request){.age = oldest_due(heap), .reason = GC_ALLOC_SMALL});
    return HL_OK;
}

hl_status heap_postpone(struct heap *heap, bool postpone)
{
    bool ending = heap->postponing && !postpone;
    heap->postponing = postpone;
    return ending ? heap_collect_if_due(heap, 0) : HL_OK;
}

/* Budgets would seldom fill at this pace, so every fourth takes in gen1 and every sixteenth gen2.
 */
hl_status heap_stress(struct heap *heap)
{
    if (heap->allocations_since_stress++ < heap->config.every)
        return HL_OK;
    heap->allocations_since_stress = 1;
    uint64_t count = ++heap->stress_collections;
    unsigned age = count % 16 == 0 ? GEN2 : count % 4 == 0 ? GEN1 : GEN0;
    return heap_collect(heap,
                        (struct collection_request){.age = (unsigned)max_u64(age, oldest_due(heap)),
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
