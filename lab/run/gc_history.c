/* From records to collections.
 *
 * On the CLR surface a collection is a GCStart, and a pause runs from RuntimeSuspendStarted to
 * RuntimeResumeStarted. Each moment of a pause is charged to one collection: the latest to have
 * started in it, or else the background one that is running. On the JVMTI surface there are only
 * pauses, unless the recording has a JVM's GC log. Then everything comes from that. */
#include "lab/run/gc_history.h"

enum { TOY_ENDING_COLLECTIONS = 2 };

struct tracker {
    struct gc_history *history;
    const struct recording_header *header;
    struct gc_requests requests;
    uint64_t records, start_record; /* read so far, and up to the latest `started` one */

    /* Each is an event's place + 1, or 0. */
    size_t blocking, background, ended, charged;
    size_t first_in_pause;

    bool paused;
    bool for_late_ranges; /* .NET makes this pause only because heaplab takes ranges */
    uint64_t pause_start_ns, charged_until_ns, suspend_ns;
    bool has_bounds;
    uint64_t bounds[HL_CLR_GENERATIONS], allocated;
    uint64_t in_gen2; /* the bytes of its objects after the last collection */
};

static const char *reason_name(uint64_t reason)
{
    static const char *const names[] = {"AllocSmall",
                                        "Induced",
                                        "LowMemory",
                                        "Empty",
                                        "AllocLarge",
                                        "OutOfSpaceSOH",
                                        "OutOfSpaceLOH",
                                        "InducedNotForced",
                                        "Stress",
                                        "InducedLowMemory",
                                        "InducedCompacting",
                                        "LowMemoryHost",
                                        "PMFullGC",
                                        "LowMemoryHostBlocking",
                                        "BgcTuningSOH",
                                        "BgcTuningLOH",
                                        "BgcStepping",
                                        "InducedAggressive"};
    return reason < COUNT_OF(names) ? names[reason] : NULL;
}

static struct gc_event *event_at(const struct tracker *tracker, size_t place)
{
    return &tracker->history->events.items[place - 1];
}

static void disown(struct gc_event *event)
{
    event->asker = ASKED_BY_HEAPLAB;
    event->reason = "Heaplab";
    event->stack = 0;
}

/* `request` may be NULL. */
static void blame(struct gc_event *event, uint64_t reason, const struct gc_request *request)
{
    event->reason = reason_name(reason);
    if (!reason_is_induced(reason))
        return;
    event->asker = reason == HL_CLR_INDUCED_NOT_FORCED ? ASKED_NOT_FORCED : ASKED_FORCED;
    event->stack = request ? request->stack : 0;
    if (request && request->own)
        disown(event);
}

static hl_status add_event(struct tracker *tracker, struct gc_event event)
{
    if (tracker->history->events.count == MAX_COLLECTIONS)
        return HL_LIMIT;
    event.start_record = tracker->start_record;
    return vec_push(&system_allocator, &tracker->history->events, event) ? HL_OK : HL_NO_MEMORY;
}

static void charge_pause(struct tracker *tracker, uint64_t now)
{
    if (!tracker->paused || !tracker->charged)
        return;
    struct gc_event *event = event_at(tracker, tracker->charged);
    event->pause_ns += now - tracker->charged_until_ns;
    event->suspend_ns += tracker->suspend_ns;
    tracker->charged_until_ns = now;
    tracker->suspend_ns = 0;
}

static void begin_pause(struct tracker *tracker, uint64_t now)
{
    tracker->paused = true;
    tracker->pause_start_ns = tracker->charged_until_ns = now;
    tracker->suspend_ns = 0;
    tracker->charged = 0;
    tracker->first_in_pause = tracker->history->events.count + 1;
}

static void end_pause(struct tracker *tracker, uint64_t now)
{
    if (tracker->for_late_ranges)
        gc_delays_add(&tracker->history->delays[DELAY_BY_HEAPLAB], tracker->pause_start_ns, now);
    else if (!tracker->charged)
        tracker->charged = tracker->background;
    charge_pause(tracker, now);
    tracker->paused = tracker->for_late_ranges = false;
}

static void see_survivors(struct tracker *tracker)
{
    tracker->for_late_ranges = tracker->paused && tracker->background && !tracker->charged;
}

static hl_status see_gc_start(struct tracker *tracker, const uint64_t values[], uint64_t now)
{
    static const enum gc_kind kinds[] = {KIND_BLOCKING, KIND_BACKGROUND, KIND_FOREGROUND};
    charge_pause(tracker, now);
    struct gc_event event = {
        .index = values[0],
        .generation = (unsigned)min_u64(values[1], GENERATION_UNKNOWN),
        .kind = values[3] < COUNT_OF(kinds) ? kinds[values[3]] : KIND_UNKNOWN,
        .start_ns = tracker->paused ? tracker->charged_until_ns : now,
        .has_before = tracker->has_bounds,
    };
    memcpy(event.stats.bytes_before, tracker->bounds, sizeof tracker->bounds);
    blame(&event, values[2], gc_requests_serve(&tracker->requests));
    TRY(add_event(tracker, event));
    tracker->charged = tracker->history->events.count;
    *(event.kind == KIND_BACKGROUND ? &tracker->background : &tracker->blocking) = tracker->charged;
    return HL_OK;
}

static void see_gc_end(struct tracker *tracker, uint64_t number, uint64_t now)
{
    bool background =
        tracker->background && event_at(tracker, tracker->background)->index == number;
    size_t *running = background ? &tracker->background : &tracker->blocking;
    tracker->ended = *running;
    *running = 0;
    if (!tracker->ended)
        return;
    struct gc_event *event = event_at(tracker, tracker->ended);
    event->end_ns = now;
    event->end_record = tracker->records;
    if (background && tracker->paused && !tracker->charged)
        tracker->charged = tracker->ended;
    /* The runtime may announce a background collection, and then do it all in the first pause. */
    if (background && tracker->paused && tracker->ended >= tracker->first_in_pause)
        event->kind = KIND_BLOCKING;
}

static hl_status see_signal(struct tracker *tracker, const struct record *record, uint64_t now)
{
    const uint64_t *values = record->signal.values;
    switch (record->signal.code) {
    case SIGNAL_SUSPEND_STARTED:
        if (values[0] == HL_CLR_SUSPEND_FOR_GC || values[0] == HL_CLR_SUSPEND_FOR_GC_PREP)
            begin_pause(tracker, now);
        break;
    case SIGNAL_SUSPEND_FINISHED:
        tracker->suspend_ns = now - tracker->pause_start_ns;
        break;
    case SIGNAL_RESUME_STARTED:
        end_pause(tracker, now);
        break;
    case SIGNAL_GC_TRIGGERED:
        tracker->requests.waiting.count = 0;
        break;
    case SIGNAL_TRIGGER_RETURNED:
        gc_requests_drop(&tracker->requests, record->thread);
        break;
    case SIGNAL_SURVIVORS_LEFT_OUT:
        see_survivors(tracker);
        break;
    case SIGNAL_GC_START:
        return see_gc_start(tracker, values, now);
    case SIGNAL_GC_END:
        see_gc_end(tracker, values[0], now);
        break;
    default:
        break;
    }
    return HL_OK;
}

/* No event gives this figure. It is what gen2 holds now, less what it held before and has kept. A
 * background collection moves nothing, and it frees objects in gen2 at times that are not told. */
static void find_tenured(struct tracker *tracker, struct gc_event *event)
{
    const struct hl_clr_heap_stats *stats = &event->stats;
    uint64_t size = stats->generation_bytes[HL_CLR_GEN2];
    uint64_t kept =
        event->generation == HL_CLR_GEN2 ? stats->promoted_bytes[HL_CLR_GEN2] : tracker->in_gen2;
    tracker->in_gen2 = size - min_u64(size, stats->free_bytes[HL_CLR_GEN2]);
    event->knows_tenured = event->generation == HL_CLR_GEN0 || event->kind != KIND_FOREGROUND;
    if (event->generation > HL_CLR_GEN0 && event->kind == KIND_BLOCKING)
        event->tenured = tracker->in_gen2 - min_u64(kept, tracker->in_gen2);
}

static void see_stats(struct tracker *tracker, const struct hl_clr_heap_stats *given)
{
    if (!tracker->ended)
        return;
    struct gc_event *event = event_at(tracker, tracker->ended);
    struct hl_clr_heap_stats stats = *given;
    if (stats.has_history) {
        event->allocated =
            stats.allocated_bytes - min_u64(tracker->allocated, stats.allocated_bytes);
        tracker->allocated += event->allocated;
        event->has_before = true;
    } else {
        memcpy(stats.bytes_before, event->stats.bytes_before, sizeof stats.bytes_before);
    }
    event->stats = stats;
    if (stats.has_history)
        find_tenured(tracker, event);
    event->has_stats = tracker->history->knows_sizes = true;
    tracker->history->knows_allocation |= stats.has_history;
    tracker->ended = 0;
}

static void see_bounds(struct tracker *tracker, const struct collection_edge *edge)
{
    memset(tracker->bounds, 0, sizeof tracker->bounds);
    for (size_t i = 0; i < edge->bound_count; i++)
        if (edge->bounds[i].generation < HL_CLR_GENERATIONS)
            tracker->bounds[edge->bounds[i].generation] += edge->bounds[i].length;
    tracker->has_bounds = edge->bound_count > 0;
}

/* A file that does not say who asked still shows in which collection a census was taken. */
static void see_census(struct tracker *tracker)
{
    size_t count = tracker->history->events.count;
    size_t own = tracker->header->runtime == RECORDED_TOY ? TOY_ENDING_COLLECTIONS : 1;
    if (tracker->history->knows_stacks || tracker->header->runtime == RECORDED_JVM)
        return;
    for (size_t place = count; place > count - min_u64(own, count); place--)
        disown(event_at(tracker, place));
}

static hl_status see_jvmti_start(struct tracker *tracker, uint64_t now)
{
    begin_pause(tracker, now);
    struct gc_event event = {tracker->first_in_pause, GENERATION_UNKNOWN, .start_ns = now};
    if (tracker->header->runtime == RECORDED_TOY && tracker->requests.waiting.count) {
        blame(&event, tracker->requests.waiting.items->reason, tracker->requests.waiting.items);
        tracker->requests.waiting.count = 0;
    }
    TRY(add_event(tracker, event));
    tracker->charged = tracker->first_in_pause;
    return HL_OK;
}

static void see_cause(struct tracker *tracker, const char *cause)
{
    if (!tracker->charged)
        return;
    struct gc_event *event = event_at(tracker, tracker->charged);
    if (strcmp(cause, PROGRAM_CAUSE) == 0)
        blame(event, HL_CLR_INDUCED, gc_requests_serve(&tracker->requests));
    else
        disown(event);
}

static void blame_logged(struct tracker *tracker, struct gc_event *event)
{
    if (strcmp(event->cause, PROGRAM_CAUSE) == 0)
        blame(event, HL_CLR_INDUCED, gc_requests_serve(&tracker->requests));
    else if (strcmp(event->cause, "JvmtiEnv ForceGarbageCollection") == 0)
        disown(event);
    else if (strcmp(event->cause, "Diagnostic Command") == 0 || strstr(event->cause, "Heap Dump") ||
             strstr(event->cause, "Heap Inspection"))
        blame(event, HL_CLR_INDUCED, NULL);
    else if (event->cause[0])
        event->reason = event->cause;
}

static hl_status see_step(struct tracker *tracker, const struct gc_step *step, uint64_t at_ns)
{
    if (step->number > tracker->history->events.count) {
        struct gc_event first;
        TRY(gc_logged_begin(tracker->history, step, at_ns, &first));
        blame_logged(tracker, &first);
        TRY(add_event(tracker, first));
    }
    gc_logged_add(event_at(tracker, step->number), step, at_ns);
    return HL_OK;
}

static hl_status dispatch(struct tracker *tracker, const struct record *record, uint64_t now)
{
    bool jvmti = tracker->header->surface == SURFACE_JVMTI && !tracker->history->has_gc_log;
    switch (record->kind) {
    case RECORD_TRIGGER:
        if (tracker->header->runtime != RECORDED_JVM)
            tracker->requests.waiting.count = 0;
        return gc_requests_add(&tracker->requests, record, &tracker->history->stacks);
    case RECORD_SIGNAL:
        return see_signal(tracker, record, now);
    case RECORD_STARTED:
        tracker->start_record = tracker->records;
        see_bounds(tracker, &record->edge);
        return jvmti ? see_jvmti_start(tracker, now) : HL_OK;
    case RECORD_FINISHED:
        if (jvmti && tracker->charged) {
            event_at(tracker, tracker->charged)->end_ns = now;
            end_pause(tracker, now);
        }
        break;
    case RECORD_SURVIVING:
        see_survivors(tracker);
        break;
    case RECORD_GC_STEP:
        return see_step(tracker, &record->step, record->time_ns);
    case RECORD_DELAY:
        if (record->delay.kind < DELAY_KINDS)
            gc_delays_add(&tracker->history->delays[record->delay.kind],
                          record->time_ns - record->delay.length_ns, record->time_ns);
        break;
    case RECORD_HEAP_STATS:
        see_stats(tracker, &record->stats);
        break;
    case RECORD_PAUSE_CAUSE:
        see_cause(tracker, record->cause.text);
        break;
    case RECORD_CENSUS:
        see_census(tracker);
        break;
    default:
        break;
    }
    return HL_OK;
}

static hl_status see(void *user, const struct reader *reader, const struct record *record,
                     struct hl_error *error)
{
    struct tracker *tracker = user;
    struct gc_history *history = tracker->history;
    tracker->header = &reader->header;
    tracker->records = reader->records;
    history->knows_stacks = reader->header.captured & CAPTURED_TRIGGERS;
    history->has_gc_log = reader->has_gc_log;
    history->on_dotnet = reader->header.runtime == RECORDED_CLR;
    history->end_ns = max_u64(history->end_ns, record->time_ns); /* so time never runs backwards */
    hl_status status = dispatch(tracker, record, history->end_ns);
    if (status == HL_LIMIT)
        return FAIL(error, status,
                    "heaplab lists at most %d collections, and %d MiB of their stacks",
                    MAX_COLLECTIONS, MAX_STACK_MIB);
    return error_from_status(error, status);
}

hl_status gc_history_read(const struct experiment *experiment, struct record_request request,
                          struct gc_history *history, struct hl_error *error)
{
    struct tracker tracker = {.history = history};
    hl_status status =
        source_visit_records(experiment, &request, see, &tracker, &history->warning, error);
    if (experiment->traits.is_fixed ? !experiment->traits.lacks_times : request.timed)
        history->measure = MEASURE_TIME;
    else
        history->measure = history->knows_sizes ? MEASURE_WORK : MEASURE_NONE;
    gc_requests_free(&tracker.requests);
    return status;
}

void gc_history_free(struct gc_history *history)
{
    vec_free(&system_allocator, &history->events);
    names_free(&system_allocator, &history->stacks);
    names_free(&system_allocator, &history->texts);
}
