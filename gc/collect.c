/* One collection from start to finish, with its statistics. */
#include "gc/region.h"

static void measure(const struct generation_space *space, struct generation_stats *stats)
{
    stats->bytes_after = stats->gap_bytes_after = stats->objects_after = 0;
    for (const struct region *region = space->first; region; region = region->next) {
        uint64_t used = (uint64_t)(region->top - region->start);
        stats->bytes_after += used;
        stats->gap_bytes_after += used - region->occupied;
        stats->objects_after += region->objects;
    }
}

static void begin(struct heap *heap, struct collection_request request)
{
    struct collection last = heap->collection;
    heap->collection = (struct collection){.number = request.background ? heap->background.number
                                                                        : ++heap->started,
                                           .age = request.age,
                                           .background = request.background,
                                           .reason = request.reason};
    for (enum generation generation = GEN0; generation < GENERATIONS; generation++) {
        struct generation_stats *stats = &heap->collection.generations[generation];
        measure(&heap->generations[generation], stats);
        stats->bytes_before = stats->bytes_after;
        stats->received = heap->generations[generation].received;
        stats->budget = heap->generations[generation].budget;
        stats->collections = last.generations[generation].collections;
        if (is_condemned(heap, generation)) {
            stats->collections++;
            /* A background collection promotes nothing, so the young budgets run on. */
            if (!request.background)
                heap->generations[generation].received = 0;
        }
    }
}

static void end(struct heap *heap)
{
    for (enum generation generation = GEN0; generation < GENERATIONS; generation++)
        measure(&heap->generations[generation], &heap->collection.generations[generation]);
    heap->collector->set_budgets(heap);
    if (heap->collection.age == OLDEST) {
        allow_growth(heap, LOH);
        heap->new_pressure = 0;
        heap->pressure_budget = heap->pressure;
    }
}

static bool is_sound(struct heap *heap)
{
    /* Without the barrier, references can be left dangling, and nobody must follow them. */
    return (!heap->config.verify && heap->config.barrier) ||
           heap_verify(heap, &heap->corruption) == HL_OK;
}

hl_status heap_collect(struct heap *heap, struct collection_request request)
{
    const struct heap_listener *listener = &heap->listener;
    if (heap->corruption.message[0])
        return HL_CORRUPT;
    if (heap->collecting)
        return HL_FORBIDDEN;
    TRY(listener->requested(listener->user, &request));
    if (request.dropped)
        return HL_OK;
    request.age = (unsigned)max_u64(request.age, heap->rules.least_age);
    heap->collecting = true;
    begin(heap, request);
    listener->starting(listener->user, &heap->collection);
    if (is_sound(heap)) {
        heap->collector->collect(heap, request);
        end(heap);
        if (is_sound(heap))
            listener->finished(listener->user, &heap->collection);
    }
    heap->collecting = false;
    return heap->corruption.message[0] ? HL_CORRUPT : HL_OK;
}

void heap_each_range(const struct heap *heap, enum generation generation, range_visitor *visit,
                     void *context)
{
    heap->collector->each_range(heap, generation, visit, context);
}

struct age_limits heap_survivor_ages(const struct heap *heap, unsigned age, bool pinned)
{
    return heap->collector->survivor_ages(heap, age, pinned);
}
