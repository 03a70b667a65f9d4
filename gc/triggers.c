/* What starts a collection under every collector: allocation, gc.every and memory pressure. */
#include "base/text.h"
#include "gc/heap.h"

static const uint64_t MIN_PRESSURE_BUDGET = 4 * MIB;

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
        return heap_collect(heap,
                            (struct collection_request){.age = heap->collector->oldest_due(heap),
                                                        .reason = GC_ALLOC_SMALL});
    return HL_OK;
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

void explain_budget(const struct heap *heap, enum generation generation, struct hl_error *text)
{
    const struct generation_stats *stats = &heap->collection.generations[generation];
    error_append(text, " %s has received %s of its budget of %s", generation_name(generation),
                 human_bytes((double)stats->received).text,
                 human_bytes((double)stats->budget).text);
}

void heap_explain_collection(const struct heap *heap, const char *cause, struct hl_error *text)
{
    static const char *const causes[] = {
        [GC_ALLOC_SMALL] = "A thread needed more room, and",
        [GC_ALLOC_LARGE] = "A large object did not fit the budget:",
        [GC_INDUCED] = "The program asked for it.",
        [GC_INDUCED_NOT_FORCED] = "The program asked for it, or added memory pressure.",
        [GC_OUT_OF_SPACE_SMALL] = "The heap is at its limit, and gen0 has no room.",
        [GC_OUT_OF_SPACE_LARGE] = "The heap is at its limit, and no gap fits a large object.",
        [GC_STRESS] = "The setting gc.every asked for it."};
    enum gc_reason reason = heap->collection.reason;
    /* Its figures are those of its last pause, so they do not say what started it. */
    if (heap->collection.background) {
        error_set(text, "%s Everything is collected, in the background, and nothing moves.",
                  reason == GC_ALLOC_SMALL   ? "Gen2 had received its budget."
                  : reason == GC_ALLOC_LARGE ? "A large object did not fit the budget."
                                             : causes[reason]);
        return;
    }
    error_set(text, "%s", cause ? cause : causes[reason]);
    if (reason == GC_ALLOC_LARGE) {
        explain_budget(heap, LOH, text);
        error_append(text, ", and is only ever collected with gen2.");
    }
    heap->collector->explain(heap, text);
}
