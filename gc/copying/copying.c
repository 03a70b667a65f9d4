/* The copying collector, which is modelled on HotSpot's Serial collector. Gen0 is eden, gen1 the
 * survivor space and gen2 the old generation.
 *
 * When eden is full, a young collection copies what is alive in it and in the survivor space
 * (scavenge.c). When the old generation is full too, a full collection marks and compacts instead,
 * and leaves every survivor in the old generation. gc.compact applies only where it marks, and
 * gc.holdback never applies.
 *
 * To match Java's -Xmn, set gc.doubling=0, give gc.gen1 a tenth of that size, and gc.gen0 eight
 * tenths. Serial has two survivor spaces all the time, and this collector only during a
 * collection. */
#include "gc/copying/copying.h"

#include "base/text.h"

enum { MOST_EDEN_GROWTH = 8 };

static void init(struct heap *heap)
{
    heap->rules = (struct collector_rules){.least_age = GEN1,
                                           .survivor_bytes = heap->config.budget[GEN1],
                                           .highest_threshold = heap->config.tenuring};
    heap->tenuring_threshold = heap->config.tenuring;
}

/* A collection that found no room for its copies is followed by a full one, which needs none. */
static unsigned oldest_due(const struct heap *heap)
{
    bool failed = heap->collection.copies && heap->collection.starved;
    return is_due(heap, GEN2) || failed ? GEN2 : GEN1;
}

static enum generation tenure(struct heap *heap, enum generation source, enum gc_reason reason)
{
    (void)heap, (void)reason;
    return source < GEN2 ? GEN2 : source;
}

/* Copying cannot leave objects where they are, so a request to sweep is met by marking. */
static void collect(struct heap *heap, struct collection_request request)
{
    if (request.age < OLDEST && !request.sweep) {
        scavenge(heap);
        return;
    }
    request.compact |= heap->config.compaction == COMPACT_AUTO && !request.sweep;
    mark_and_compact(heap, request, tenure);
}

/* Copying costs only what survives. Where much does, a larger eden gives more of it time to die. */
static bool should_double_eden(const struct heap *heap)
{
    const struct heap_config *config = &heap->config;
    uint64_t eden = heap->generations[GEN0].budget;
    return config->doubling &&
           heap->collection.generations[GEN0].survived_bytes >= config->doubling &&
           eden / config->budget[GEN0] < MOST_EDEN_GROWTH &&
           (!config->limit || 2 * eden <= config->limit / 4);
}

/* As in HotSpot, the old generation grows until 40% of it is free after a full collection. */
static void set_budgets(struct heap *heap)
{
    heap->generations[GEN0].budget <<= should_double_eden(heap);
    if (!is_condemned(heap, GEN2))
        return;
    uint64_t live = live_bytes_after(heap, GEN2);
    heap->generations[GEN2].received = 0;
    heap->generations[GEN2].budget = max_u64(heap->config.budget[GEN2], live + live * 2 / 3) - live;
}

static void each_range(const struct heap *heap, enum generation generation, range_visitor *visit,
                       void *context)
{
    if (heap->collection.copies)
        each_copied_range(heap, generation, visit, context);
    else
        each_planned_range(heap, generation, visit, context);
}

/* Whether a copy goes to gen1 or gen2 follows from the rules that `init` states. An object that is
 * not moved stays in eden, or else takes the old generation from its region. */
static struct age_limits survivor_ages(const struct heap *heap, unsigned age, bool pinned)
{
    const struct collection *collection = &heap->collection;
    unsigned in_place = age == GEN0 ? GEN0 : GEN2;
    if (!collection->copies)
        return (struct age_limits){pinned ? in_place : GEN2, GEN2};
    if (pinned)
        return (struct age_limits){in_place, in_place};
    return (struct age_limits){collection->starved && age == GEN0 ? GEN0 : GEN1, GEN2};
}

static void explain(const struct heap *heap, struct hl_error *text)
{
    const struct collection *collection = &heap->collection;
    const struct generation_stats *old = &collection->generations[GEN2];
    if (collection->reason == GC_ALLOC_SMALL) {
        error_append(text, " eden (gen0) has filled its %s. The old generation (gen2)",
                     human_bytes((double)collection->generations[GEN0].budget).text);
        if (old->received >= old->budget)
            error_append(text, " is full too.");
        else if (collection->age == OLDEST)
            error_append(text, " had no room for the last collection's copies.");
        else
            error_append(text, " has room for %s more.",
                         human_bytes((double)(old->budget - old->received)).text);
    }
    error_append(text, collection->age == OLDEST
                           ? " Everything is collected."
                           : " Eden and the survivor space (gen1) are collected together.");
}

const struct collector copying_collector = {
    .init = init,
    .oldest_due = oldest_due,
    .collect = collect,
    .set_budgets = set_budgets,
    .each_range = each_range,
    .survivor_ages = survivor_ages,
    .explain = explain,
};
