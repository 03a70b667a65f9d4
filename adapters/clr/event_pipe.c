/* Decodes the runtime provider's events, and raises those that the surface has. Payloads are
 * packed and unaligned. A newer version of an event only adds fields at its end. */
#include "adapters/clr/collections.h"

#include "base/sampling.h"
#include "profapi/clr_events.h"

struct payload {
    const uint8_t *next;
    size_t left;
    bool whole; /* nothing has been asked for that was not there */
};

static void take(struct payload *payload, void *to, size_t size)
{
    payload->whole &= size <= payload->left;
    if (!payload->whole)
        return;
    memcpy(to, payload->next, size);
    payload->next += size;
    payload->left -= size;
}

#define TAKER(name, type)                     \
    static type name(struct payload *payload) \
    {                                         \
        type value = 0;                       \
        take(payload, &value, sizeof value);  \
        return value;                         \
    }
TAKER(take_u16, uint16_t)
TAKER(take_u32, uint32_t)
TAKER(take_u64, uint64_t)

static void gc_triggered(struct hub_thread *thread, struct payload *payload)
{
    uint32_t reason = take_u32(payload);
    if (payload->whole)
        clr_gc_triggered(thread, reason);
}

static void gc_start(struct collections *collections, struct hub_thread *thread,
                     struct payload *payload)
{
    struct {
        uint32_t number, generation, reason, type;
    } start;
    take(payload, &start, sizeof start);
    if (!payload->whole)
        return;
    if (collections->numbers_from_next)
        collections->earlier_collections = start.number - 1;
    collections->numbers_from_next = false;
    start.number -= collections->earlier_collections;
    history_collection_starts(&collections->history, thread);
    if (start.type == HL_CLR_GC_BACKGROUND) {
        collections->background = start.number;
        collections->has_late_ranges = false;
    }
    clr_gc_start(thread, start.number, start.generation, start.reason, start.type);
}

static void gc_end(struct collections *collections, struct hub_thread *thread,
                   struct payload *payload)
{
    uint32_t number = take_u32(payload) - collections->earlier_collections;
    uint32_t generation = take_u32(payload);
    collections->background_ended = number == collections->background;
    if (collections->background_ended)
        collections->background = 0;
    if (payload->whole)
        clr_gc_end(thread, number, generation);
}

static void gc_heap_stats(struct collections *collections, struct hub_thread *thread,
                          struct payload *payload)
{
    struct hl_clr_heap_stats stats = {.size = sizeof stats};
    for (int generation = HL_CLR_GEN0; generation <= HL_CLR_LOH; generation++) {
        stats.generation_bytes[generation] = take_u64(payload);
        stats.promoted_bytes[generation] = take_u64(payload);
    }
    stats.finalization_promoted_bytes = take_u64(payload);
    stats.finalization_promoted_count = take_u64(payload);
    stats.pinned_objects = take_u32(payload);
    take_u32(payload); /* sync blocks */
    take_u32(payload); /* handles */
    take_u16(payload); /* runtime instance */
    stats.generation_bytes[HL_CLR_POH] = take_u64(payload);
    stats.promoted_bytes[HL_CLR_POH] = take_u64(payload);
    if (payload->whole)
        history_add_stats(&collections->history, thread, &stats, collections->background_ended);
}

/* A history in a layout that is not known is passed over: only figures depend on it. */
static void global_history(struct heap_history *history, struct census_plan *census,
                           const struct hub_thread *thread, struct payload payload)
{
    uint8_t passed_over[18]; /* which generation and why, the mechanisms, the runtime instance */
    take_u64(&payload);      /* gen0's budget */
    uint32_t heaps = take_u32(&payload);
    if (payload.whole && heaps > 0)
        history_begin(history, thread, heaps);
    take(&payload, passed_over, sizeof passed_over);
    bool starts_region = take_u32(&payload) == LATENCY_MODE_NO_GC_REGION;
    census->in_region = starts_region;
    if (starts_region)
        census->uses_regions = true;
}

static void per_heap_history(struct heap_history *history, struct hub_thread *thread,
                             struct payload payload)
{
    uint8_t passed_over[82]; /* how gen2 grew, why this generation, and by which mechanisms */
    struct generation_history heap[HL_CLR_GENERATIONS];
    take(&payload, passed_over, sizeof passed_over);
    uint32_t generations = take_u32(&payload);
    take(&payload, heap, sizeof heap);
    if (payload.whole && generations == HL_CLR_GENERATIONS && payload.left == 0)
        history_add_heap(history, thread, heap);
}

static void bulk_ranges(struct hub_thread *thread, struct payload *payload, bool moved)
{
    union {
        struct hl_clr_moved_range moved[HL_CLR_BATCH];
        struct hl_clr_surviving_range surviving[HL_CLR_BATCH];
    } aligned;
    size_t range_size = moved ? sizeof *aligned.moved : sizeof *aligned.surviving;
    take_u32(payload); /* index */
    uint32_t left = take_u32(payload);
    take_u16(payload); /* runtime instance */
    payload->whole &= left <= payload->left / range_size;
    if (payload->whole && left == 0 && !moved) /* late ranges, of an empty heap */
        clr_gc_bulk_surviving_object_ranges(thread, 0, &(struct hl_clr_surviving_range){0});
    for (uint32_t count; payload->whole && left > 0; left -= count) {
        count = (uint32_t)min_u64(left, HL_CLR_BATCH);
        take(payload, &aligned, count * range_size);
        if (moved)
            clr_gc_bulk_moved_object_ranges(thread, count, aligned.moved);
        else
            clr_gc_bulk_surviving_object_ranges(thread, count, aligned.surviving);
    }
}

enum { SMALL_OBJECT_HEAP = 0 };

/* A tick names the object that takes its heap past another 100 KiB. That is no random sample, but
 * an object's chance does grow with its size, so ticks can say where a type is allocated. */
static void allocation_tick(struct collections *collections, struct hub_thread *thread,
                            struct payload payload)
{
    struct heap_history *history = &collections->history;
    struct hl_clr_sample sample = {.size = sizeof sample, .interval = COM_SAMPLE_INTERVAL};
    uint32_t bytes = take_u32(&payload);
    if (take_u32(&payload) == SMALL_OBJECT_HEAP && payload.whole && !history->counts_each_object)
        history->counted_in_gen0 += bytes;
    if (!collections->ticks_are_samples)
        return;
    take_u16(&payload); /* runtime instance */
    take_u64(&payload); /* the bytes again */
    sample.type = take_u64(&payload);
    while (take_u16(&payload)) { /* the type's name */
    }
    take_u32(&payload); /* which of the server's heaps */
    sample.object = take_u64(&payload);
    sample.bytes = take_u64(&payload);
    if (payload.whole && sample.bytes)
        clr_allocation_sampled(thread, EVERY_PROFILER, &sample);
}

static void allocation_sampled(struct heap_history *history, struct hub_thread *thread,
                               struct payload *payload)
{
    struct hl_clr_sample sample = {.size = sizeof sample, .interval = COM_SAMPLE_INTERVAL};
    uint32_t heap = take_u32(payload);
    take_u16(payload); /* runtime instance */
    sample.type = take_u64(payload);
    while (take_u16(payload)) { /* the type's name */
    }
    sample.object = take_u64(payload);
    sample.bytes = take_u64(payload);
    if (!payload->whole)
        return;
    if (heap == SMALL_OBJECT_HEAP && !history->counts_each_object && sample.bytes)
        history->counted_in_gen0 +=
            (uint64_t)((double)sample.bytes / sampling_chance(sample.bytes, sample.interval));
    clr_allocation_sampled(thread, EVERY_PROFILER, &sample);
}

bool event_pipe_raise(struct collections *collections, struct census_plan *census,
                      struct hub_thread *thread, uint32_t id, const uint8_t *bytes, size_t size)
{
    struct payload payload = {bytes, size, true};
    switch (id) {
    case GC_TRIGGERED:
        census->asker = pthread_self();
        collections->triggered = true;
        gc_triggered(thread, &payload);
        break;
    case GC_START:
        gc_start(collections, thread, &payload);
        break;
    case GC_BULK_SURVIVING_OBJECT_RANGES:
    case GC_BULK_MOVED_OBJECT_RANGES:
        if (collections->pause == HL_CLR_SUSPEND_FOR_GC_PREP)
            collections->has_late_ranges = true;
        bulk_ranges(thread, &payload, id == GC_BULK_MOVED_OBJECT_RANGES);
        break;
    case GC_GLOBAL_HEAP_HISTORY:
        collections->awaits_ranges = false;
        global_history(&collections->history, census, thread, payload);
        break;
    case GC_PER_HEAP_HISTORY:
        per_heap_history(&collections->history, thread, payload);
        break;
    case GC_END:
        gc_end(collections, thread, &payload);
        break;
    case GC_HEAP_STATS:
        gc_heap_stats(collections, thread, &payload);
        break;
    case ALLOCATION_SAMPLED:
        allocation_sampled(&collections->history, thread, &payload);
        break;
    case ALLOCATION_TICK:
        allocation_tick(collections, thread, payload);
        break;
    default:
        break;
    }
    return payload.whole;
}
