/* The sliding collector, which is modelled on .NET's. Every collection marks, and then compacts or
 * sweeps. Survivors keep their order and move up one generation.
 *
 * A generation is due once it has received its budget. Allocation starts a collection, which takes
 * in the oldest that is due. */
#include "base/text.h"
#include "gc/phases/phases.h"

static void init(struct heap *heap)
{
    for (int generation = GEN0; generation <= LOH; generation++)
        heap->generations[generation].budget = heap->config.budget[generation];
}

static bool is_due(const struct heap *heap, enum generation generation)
{
    return heap->generations[generation].received >= heap->generations[generation].budget;
}

static unsigned oldest_due(const struct heap *heap)
{
    return is_due(heap, GEN2) ? GEN2 : is_due(heap, GEN1) ? GEN1 : GEN0;
}

static hl_status collect_if_due(struct heap *heap, uint64_t large_extent)
{
    const struct generation_space *large = &heap->generations[LOH];
    /* A first object bigger than the whole budget would gain nothing from a collection. */
    if (large->received > 0 && large->received + large_extent > large->budget)
        return heap_collect(heap,
                            (struct collection_request){.age = OLDEST, .reason = GC_ALLOC_LARGE});
    if (large_extent == 0 && is_due(heap, GEN0))
        return heap_collect(
            heap, (struct collection_request){.age = oldest_due(heap), .reason = GC_ALLOC_SMALL});
    return HL_OK;
}

static enum generation promoted(enum generation generation)
{
    return generation >= GEN2 ? generation : generation + 1;
}

static enum generation choose_target(struct heap *heap, enum generation source,
                                     enum gc_reason reason)
{
    /* Short of space, a region for gen1 alone is one too many. */
    if (reason == GC_OUT_OF_SPACE_SMALL || reason == GC_OUT_OF_SPACE_LARGE)
        return promoted(promoted(source));
    if (source >= LOH || !random_chance(&heap->choices, heap->config.holdback))
        return promoted(source);
    return (enum generation)random_below(&heap->choices, source + 1);
}

static void collect(struct heap *heap, struct collection_request request)
{
    mark_phase(heap);
    plan_phase(heap, request, choose_target);
    heap->listener.planned(heap->listener.user, &heap->collection);
    relocate_phase(heap);
    sweep_phase(heap);
}

/* Where much survives, more time lets some of it die before it is traced and copied. */
static uint64_t young_budget(const struct heap *heap)
{
    const struct heap_config *config = &heap->config;
    uint64_t survived = heap->collection.generations[GEN0].survived_bytes;
    return config->budget[GEN0] << (config->doubling && survived >= config->doubling);
}

/* Letting the oldest generations grow by half keeps the cost of full collections linear overall. */
static void set_budgets(struct heap *heap)
{
    for (enum generation generation = GEN2; generation <= LOH; generation++) {
        struct generation_space *space = &heap->generations[generation];
        const struct generation_stats *stats = &heap->collection.generations[generation];
        if (is_condemned(heap, generation)) {
            space->received = 0;
            space->budget = max_u64(heap->config.budget[generation],
                                    (stats->bytes_after - stats->gap_bytes_after) / 2);
        }
    }
    heap->generations[GEN0].budget = young_budget(heap);
}

/* A survivor moves up one generation, or two if the heap is full. With gc.holdback it may stay or
 * go down instead. A pinned object takes the generation of its region, and the survivors of any
 * collected generation may slide into that. If none do, a gen0 region stays in gen0. */
static struct age_limits survivor_ages(const struct heap *heap, unsigned age, bool pinned)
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

static void explain(const struct heap *heap, const char *cause, struct hl_error *text)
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

const struct collector sliding_collector = {
    .init = init,
    .collect_if_due = collect_if_due,
    .oldest_due = oldest_due,
    .collect = collect,
    .set_budgets = set_budgets,
    .each_range = each_planned_range,
    .survivor_ages = survivor_ages,
    .explain = explain,
};
