/* The sliding collector, which is modelled on .NET's. Every collection marks, and then compacts or
 * sweeps. Survivors keep their order and move up one generation.
 *
 * A generation is due once it has received its budget. Allocation starts a collection, which takes
 * in the oldest that is due. */
#include "gc/sliding/background.h"

static void init(struct heap *heap)
{
    heap->rules = (struct collector_rules){.least_age = GEN0};
}

static unsigned oldest_due(const struct heap *heap)
{
    return is_due(heap, GEN2) ? GEN2 : is_due(heap, GEN1) ? GEN1 : GEN0;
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
    if (request.background)
        end_background_marking(heap);
    else
        mark_and_compact(heap, request, choose_target);
}

/* Where much survives, more time lets some of it die before it is traced and copied. */
static uint64_t young_budget(const struct heap *heap)
{
    const struct heap_config *config = &heap->config;
    uint64_t survived = heap->collection.generations[GEN0].survived_bytes;
    return config->budget[GEN0] << (config->doubling && survived >= config->doubling);
}

static void set_budgets(struct heap *heap)
{
    if (is_condemned(heap, GEN2))
        allow_growth(heap, GEN2);
    heap->generations[GEN0].budget = young_budget(heap);
}

/* A survivor moves up one generation, or two if the heap is full. With gc.holdback it may stay or
 * go down instead. A pinned object takes the generation of its region, and the survivors of any
 * collected generation may slide into that. If none do, a gen0 region stays in gen0. A
 * background collection promotes nothing. */
static struct age_limits survivor_ages(const struct heap *heap, unsigned age, bool pinned)
{
    const struct collection *collection = &heap->collection;
    if (collection->background)
        return (struct age_limits){age, age};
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

static void explain(const struct heap *heap, struct hl_error *text)
{
    static const char *const scopes[] = {
        "Only gen0 is collected.", "Both gen0 and gen1 are collected.", "Everything is collected."};
    const struct collection *collection = &heap->collection;
    if (collection->reason == GC_ALLOC_SMALL) {
        explain_budget(heap, GEN0, text);
        error_append(text, ";");
        explain_budget(heap, collection->age == GEN2 ? GEN2 : GEN1, text);
        error_append(text, ", so it %s.", collection->age == GEN0 ? "can wait" : "is due too");
    }
    error_append(text, " %s", scopes[collection->age]);
}

const struct collector sliding_collector = {
    .has_background = true,
    .init = init,
    .oldest_due = oldest_due,
    .collect = collect,
    .set_budgets = set_budgets,
    .each_range = each_planned_range,
    .survivor_ages = survivor_ages,
    .explain = explain,
};
