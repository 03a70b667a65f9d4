/* The events of the runtime's EventPipe provider, with .NET's own payloads. Each goes once to every
 * session that asked for it. */
#include "base/sampling.h"
#include "hosts/clr/slots.h"

enum { MOVED_PER_EVENT = 2677, SURVIVING_PER_EVENT = 4016, PAYLOAD_BYTES = 64 * 1024 };
enum { SMALL_HEAP, LARGE_HEAP, PINNED_HEAP };

#define GC_EVENT(id, version)                                   \
    (struct event_kind)                                         \
    {                                                           \
        id, version, HL_CLR_KEYWORD_GC, COM_LEVEL_INFORMATIONAL \
    }

/* Fields are packed, with no regard for alignment. */
struct payload {
    size_t size;
    uint8_t bytes[PAYLOAD_BYTES];
};

#define START_PAYLOAD(name) \
    struct payload name;    \
    (name).size = 0

#define PUT(type, payload, value) put(payload, &(type){(type)(value)}, sizeof(type))
#define PUT_RUNTIME_INSTANCE(payload) PUT(uint16_t, payload, 0)

static void put(struct payload *payload, const void *field, size_t size)
{
    memcpy(payload->bytes + payload->size, field, size);
    payload->size += size;
}

static void put_text(struct payload *payload, const char *text)
{
    char16_t units[LONGEST_NAME];
    uint32_t length = 0;
    give_utf16(text, COUNT_OF(units), &length, units);
    put(payload, units, length * sizeof *units);
}

static void send(struct hl_env *env, struct event_kind kind, struct payload *payload)
{
    bool is_suspending = kind.id == SUSPEND_BEGIN || kind.id == SUSPEND_END;
    send_built_in_event(env, RUNTIME_PROVIDER, kind,
                        is_suspending ? SUSPENDING_CALLBACK : NO_COLLECTION_CALLBACK,
                        payload->bytes, payload->size);
}

static void send_sample(struct hl_env *env, struct event_kind kind, hl_address object,
                        struct payload *payload)
{
    enum moment moment = hub_env_of(env)->moment;
    hub_env_of(env)->moment = MOMENT_UNTYPED;
    clr_host.untyped = object;
    send(env, kind, payload);
    clr_host.untyped = 0;
    hub_env_of(env)->moment = moment;
}

void pipe_pause(struct hl_env *env, enum pause_event event, uint32_t reason)
{
    START_PAYLOAD(payload);
    if (event == SUSPEND_BEGIN) {
        PUT(uint32_t, &payload, reason);
        PUT(uint32_t, &payload, clr_host.latest_start.number);
    }
    PUT_RUNTIME_INSTANCE(&payload);
    send(env, GC_EVENT(event, 1), &payload);
}

void on_GCTriggered(struct hl_env *env, uint32_t reason)
{
    IN_CALLBACK(GCTriggered);
    START_PAYLOAD(payload);
    PUT(uint32_t, &payload, reason);
    PUT_RUNTIME_INSTANCE(&payload);
    send(env, GC_EVENT(GC_TRIGGERED, 0), &payload);
}

void on_GCStart(struct hl_env *env, uint32_t number, uint32_t generation, uint32_t reason,
                uint32_t type)
{
    IN_CALLBACK(GCStart);
    START_PAYLOAD(payload);
    clr_host.running = clr_host.latest_start = (struct start){number, generation, reason, type};
    if (type == HL_CLR_GC_BACKGROUND)
        clr_host.background = clr_host.running;
    note_collection_kind(env, generation, type);
    clr_host.range_events[false] = clr_host.range_events[true] = 0;
    put(&payload, &clr_host.latest_start, sizeof clr_host.latest_start);
    PUT_RUNTIME_INSTANCE(&payload);
    PUT(uint64_t, &payload, 0); /* a tool's own number for the collection */
    send(env, GC_EVENT(GC_START, 2), &payload);
}

void pipe_history(struct hl_env *env)
{
    enum { PHASES = 8 };
    START_PAYLOAD(payload);
    PUT(uint64_t, &payload, 0); /* gen0's next budget */
    PUT(uint32_t, &payload, 1); /* heaps */
    PUT(uint32_t, &payload, clr_host.running.generation);
    PUT(uint32_t, &payload, 0); /* times that gen0's budget was cut */
    PUT(uint32_t, &payload, clr_host.running.reason);
    PUT(uint32_t, &payload, 0); /* mechanisms */
    PUT_RUNTIME_INSTANCE(&payload);
    for (int field = 0; field < 4; field++) /* pause mode, memory pressure, why this generation */
        PUT(uint32_t, &payload, 0);
    PUT(uint32_t, &payload, PHASES);
    for (int phase = 0; phase < PHASES; phase++) /* how long each took */
        PUT(uint32_t, &payload, 0);
    send(env, GC_EVENT(GC_GLOBAL_HEAP_HISTORY, 4), &payload);
}

void on_GCEnd(struct hl_env *env, uint32_t number, uint32_t generation)
{
    IN_CALLBACK(GCEnd);
    START_PAYLOAD(payload);
    PUT(uint32_t, &payload, number);
    PUT(uint32_t, &payload, generation);
    PUT_RUNTIME_INSTANCE(&payload);
    send(env, GC_EVENT(GC_END, 1), &payload);
}

void on_GCHeapStats(struct hl_env *env, const struct hl_clr_heap_stats *stats)
{
    IN_CALLBACK(GCHeapStats);
    START_PAYLOAD(payload);
    for (int generation = HL_CLR_GEN0; generation <= HL_CLR_LOH; generation++) {
        PUT(uint64_t, &payload, stats->generation_bytes[generation]);
        PUT(uint64_t, &payload, stats->promoted_bytes[generation]);
    }
    PUT(uint64_t, &payload, stats->finalization_promoted_bytes);
    PUT(uint64_t, &payload, stats->finalization_promoted_count);
    PUT(uint32_t, &payload, stats->pinned_objects);
    PUT(uint32_t, &payload, 0); /* sync blocks */
    PUT(uint32_t, &payload, 0); /* handles */
    PUT_RUNTIME_INSTANCE(&payload);
    PUT(uint64_t, &payload, stats->generation_bytes[HL_CLR_POH]);
    PUT(uint64_t, &payload, stats->promoted_bytes[HL_CLR_POH]);
    send(env, GC_EVENT(GC_HEAP_STATS, 2), &payload);
}

/* Sends the ranges that were noted from `first` on. */
static void send_ranges(struct hl_env *env, size_t first, bool moved)
{
    struct event_kind kind = {moved ? GC_BULK_MOVED_OBJECT_RANGES : GC_BULK_SURVIVING_OBJECT_RANGES,
                              0, HL_CLR_KEYWORD_GC_RANGES, COM_LEVEL_INFORMATIONAL};
    size_t end = clr_host.ranges.count;
    if (!wants_keyword(kind.keywords))
        return;
    do {
        size_t count = min_u64(end - first, moved ? MOVED_PER_EVENT : SURVIVING_PER_EVENT);
        START_PAYLOAD(payload);
        PUT(uint32_t, &payload, clr_host.range_events[moved]++);
        PUT(uint32_t, &payload, count);
        PUT_RUNTIME_INSTANCE(&payload);
        while (count-- > 0) {
            struct hl_clr_moved_range range = clr_host.ranges.items[first++];
            PUT(uint64_t, &payload, object_id(range.old_start));
            if (moved)
                PUT(uint64_t, &payload, object_id(range.new_start));
            PUT(uint64_t, &payload, range.length);
        }
        send(env, kind, &payload);
    } while (first < end);
}

void on_GCBulkMovedObjectRanges(struct hl_env *env, uint32_t count,
                                const struct hl_clr_moved_range ranges[])
{
    IN_CALLBACK(GCBulkMovedObjectRanges);
    size_t first = clr_host.ranges.count;
    for (uint32_t i = 0; i < count; i++)
        note_range(env, ranges[i]);
    send_ranges(env, first, true);
}

void on_GCBulkSurvivingObjectRanges(struct hl_env *env, uint32_t count,
                                    const struct hl_clr_surviving_range ranges[])
{
    IN_CALLBACK(GCBulkSurvivingObjectRanges);
    size_t first = clr_host.ranges.count;
    for (uint32_t i = 0; i < count; i++)
        note_range(env,
                   (struct hl_clr_moved_range){ranges[i].start, ranges[i].start, ranges[i].length});
    send_ranges(env, first, false);
}

static void put_class(struct payload *payload, uint32_t number)
{
    char name[LONGEST_NAME];
    catalog_spell(&clr_host.catalog, number, name, sizeof name);
    PUT(uint64_t, payload, id_in(CLASSES, number));
    put_text(payload, name);
}

static uint32_t heap_holding(struct hl_env *env, hl_address object)
{
    int32_t generation = generation_of(env, object);
    return generation == HL_CLR_POH ? PINNED_HEAP : generation == HL_CLR_LOH;
}

void pipe_tick(struct hl_env *env, hl_address object, uint64_t bytes, uint32_t number)
{
    uint32_t heap = heap_holding(env, object);
    uint64_t *untold = &clr_host.untold_bytes[heap];
    if ((*untold += round_up(bytes, 8)) < COM_SAMPLE_INTERVAL)
        return;
    START_PAYLOAD(payload);
    PUT(uint32_t, &payload, *untold);
    PUT(uint32_t, &payload, heap);
    PUT_RUNTIME_INSTANCE(&payload);
    PUT(uint64_t, &payload, *untold);
    put_class(&payload, number);
    PUT(uint32_t, &payload, 0); /* which of a server's heaps */
    PUT(uint64_t, &payload, object_id(object));
    PUT(uint64_t, &payload, round_up(bytes, 8));
    *untold = 0;
    send_sample(env, (struct event_kind){ALLOCATION_TICK, 4, HL_CLR_KEYWORD_GC, COM_LEVEL_VERBOSE},
                object, &payload);
}

/* Which of the object's bytes was the sample, since some estimators weight by that. Gaps have no
 * memory, so one that is taken modulo the size falls as a gap does that ends within the object. */
static uint64_t picked_byte(struct hl_env *env, uint64_t size)
{
    struct random random = {mix64(env->host->seed + clr_host.samples++)};
    return (sampling_gap(&random, COM_SAMPLE_INTERVAL) - 1) % size;
}

void on_AllocationSampled(struct hl_env *env, const struct hl_clr_sample *sample)
{
    IN_CALLBACK(AllocationSampled);
    uint32_t number = class_number(env, sample->type);
    if (!number)
        return;
    announce_classes();
    show_untyped(env, sample->object, sample->bytes);
    START_PAYLOAD(payload);
    PUT(uint32_t, &payload, heap_holding(env, sample->object));
    PUT_RUNTIME_INSTANCE(&payload);
    put_class(&payload, number);
    PUT(uint64_t, &payload, object_id(sample->object));
    PUT(uint64_t, &payload, round_up(sample->bytes, 8));
    PUT(uint64_t, &payload, picked_byte(env, round_up(sample->bytes, 8)));
    send_sample(env,
                (struct event_kind){ALLOCATION_SAMPLED, 0, HL_CLR_KEYWORD_ALLOCATION_SAMPLING,
                                    COM_LEVEL_INFORMATIONAL},
                sample->object, &payload);
    show_typed(env, sample->object, sample->bytes, number);
    follow_if_tagged(env, sample->object);
    clr_host.latest_sample = sample->object;
}

void pipe_close(struct hl_env *env)
{
    enum { PROCESS_INFO = 1 };
    START_PAYLOAD(payload);
    put_text(&payload, "heaplab"); /* the command line, the system and the processor */
    put_text(&payload, "Linux");
    put_text(&payload, "x64");
    for (size_t i = 0, count = clr_host.sessions.count; i < count; i++) {
        if (!clr_host.sessions.items[i].open)
            continue;
        send_built_in_event(env, EVENT_PIPE_PROVIDER, (struct event_kind){PROCESS_INFO, 1},
                            SUSPENDING_CALLBACK, payload.bytes, payload.size);
        session_close((uint32_t)i + 1);
    }
}
