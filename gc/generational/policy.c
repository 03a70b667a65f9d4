/* When to collect, how much, and what becomes of survivors. A generation is due once it has
 * received its budget. Allocation starts a collection, which takes in the oldest that is due. */
#include "base/text.h"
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

/* A survivor moves up one generation, or two if the heap is full. With gc.holdback it may stay or
 * go down instead. A pinned object takes the generation of its region, and the survivors of any
 * collected generation may slide into that. If none do, a gen0 region stays in gen0. */
struct age_limits heap_survivor_ages(const struct heap *heap, unsigned age, bool pinned)
{
    const struct collection *collection = &heap->collection;
    bool full =
        collection->reason == GC_OUT_OF_SPACE_SMALL || collection->reason == GC_OUT_OF_SPACE_LARGE;
    unsigned promoted = (unsigned)min_u64(age + 1 + full, OLDEST);
    struct age_limits limits = {promoted, promoted};
    if (pinned)
        limits = (struct age_limits){age > GEN0, (unsigned)min_u64(collection->age + 1, OLDEST)};
    if (heap->config.holdback)
        limits.least = GEN0;
    return limits;
}

static void add_budget(const struct heap *heap, enum generation generation, struct hl_error *text)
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
    static const char *const scopes[] = {
        "Only gen0 is collected.", "Both gen0 and gen1 are collected.", "Everything is collected."};
    const struct collection *collection = &heap->collection;
    error_set(text, "%s", cause ? cause : causes[collection->reason]);
    if (collection->reason == GC_ALLOC_LARGE) {
        add_budget(heap, LOH, text);
        error_append(text, ", and is only ever collected with gen2.");
    } else if (collection->reason == GC_ALLOC_SMALL) {
        add_budget(heap, GEN0, text);
        error_append(text, ";");
        add_budget(heap, collection->age == GEN2 ? GEN2 : GEN1, text);
        error_append(text, ", so it %s.", collection->age == GEN0 ? "can wait" : "is due too");
    }
    error_append(text, " %s", scopes[collection->age]);
}
