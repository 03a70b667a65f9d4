#include "lab/pauses/gcstats.h"

#include <stdlib.h>

uint64_t gc_pause(const struct gcstats *stats, const struct gc_event *event)
{
    if (stats->history.measure == MEASURE_TIME)
        return event->pause_ns;
    return event->kind == KIND_BACKGROUND ? 0 : all_generations(event->stats.promoted_bytes);
}

const char *gc_stack(const struct gcstats *stats, uint32_t stack)
{
    return stack ? stats->history.stacks.texts.items[stack - 1] : "";
}

struct frame_name next_frame(const char **stack)
{
    struct frame_name frame = {*stack, (int)strcspn(*stack, "\n")};
    *stack += frame.length + (frame.length > 0);
    return frame;
}

static bool is_collector_api(struct frame_name frame)
{
    static const char *const starts[] = {"System.GC.", "java.lang.Runtime.gc\n",
                                         "java.lang.System.gc\n"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (strncmp(frame.text, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

struct frame_name culprit_of(const char *stack, struct frame_name *api)
{
    struct frame_name frame = next_frame(&stack);
    for (*api = (struct frame_name){"", 0}; is_collector_api(frame); frame = next_frame(&stack))
        *api = frame;
    return frame;
}

static void add_to(struct gc_rollup *rollup, const struct gc_event *event, uint64_t pause)
{
    rollup->count++;
    rollup->sized += event->has_stats;
    rollup->induced += is_induced(event);
    rollup->not_forced += event->asker == ASKED_NOT_FORCED;
    rollup->pause += pause;
    rollup->longest_pause = max_u64(rollup->longest_pause, pause);
    rollup->peak_bytes = max_u64(rollup->peak_bytes, all_generations(event->stats.bytes_before));
    rollup->allocated += event->allocated;
    rollup->known_tenured += event->knows_tenured;
    rollup->tenured += event->tenured;
    rollup->promoted += all_generations(event->stats.promoted_bytes);
}

/* Each stack has two places, one for each kind of asking. */
static size_t caller_place(const struct gc_event *event)
{
    return 2 * (size_t)event->stack + (event->asker == ASKED_NOT_FORCED);
}

static int costliest_first(const void *left, const void *right)
{
    const struct gc_caller *a = left, *b = right;
    if (a->pause != b->pause)
        return a->pause > b->pause ? -1 : 1;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return a->stack != b->stack ? (a->stack < b->stack ? -1 : 1) : (int)a->asker - (int)b->asker;
}

static hl_status group_callers(struct gcstats *stats)
{
    for (size_t i = 0; i < stats->history.events.count; i++) {
        const struct gc_event *event = &stats->history.events.items[i];
        if (!is_induced(event))
            continue;
        if (!vec_extend(&system_allocator, &stats->callers, caller_place(event) + 1))
            return HL_NO_MEMORY;
        struct gc_caller *caller = &stats->callers.items[caller_place(event)];
        *caller = (struct gc_caller){event->asker, event->stack, caller->count + 1,
                                     caller->pause + gc_pause(stats, event)};
    }
    if (stats->callers.count)
        qsort(stats->callers.items, stats->callers.count, sizeof *stats->callers.items,
              costliest_first);
    while (stats->callers.count && !stats->callers.items[stats->callers.count - 1].count)
        stats->callers.count--;
    return HL_OK;
}

/* A background collection is told of at its end, but began no later than the next collection. */
static void wind_back_clocks(struct gcstats *stats)
{
    for (size_t i = 1; i < stats->history.events.count; i++) {
        struct hl_clr_heap_stats *heap = &stats->history.events.items[i - 1].stats;
        const struct hl_clr_heap_stats *next = &stats->history.events.items[i].stats;
        if (next->has_history)
            heap->allocated_bytes = min_u64(heap->allocated_bytes, next->allocated_bytes);
    }
}

static void roll_up(struct gcstats *stats)
{
    for (size_t i = 0; i < stats->history.events.count; i++) {
        const struct gc_event *event = &stats->history.events.items[i];
        uint64_t pause = gc_pause(stats, event);
        add_to(&stats->total, event, pause);
        if (event->asker == ASKED_BY_HEAPLAB) {
            add_to(&stats->own, event, pause);
            /* The Java agent makes threads wait for as long as its concurrent collection runs. */
            if (event->name && event->kind == KIND_BACKGROUND &&
                event->end_ns > event->start_ns + pause)
                stats->history.delays[DELAY_BY_HEAPLAB].total_ns +=
                    event->end_ns - event->start_ns - pause;
        } else {
            add_to(&stats->all, event, pause);
            add_to(&stats->generations[event->generation], event, pause);
        }
    }
    if (stats->history.measure == MEASURE_TIME)
        stats->span = stats->history.end_ns -
                      min_u64(stats->history.end_ns,
                              stats->own.pause + stats->history.delays[DELAY_BY_HEAPLAB].total_ns);
    else if (stats->history.knows_allocation)
        stats->span = stats->total.allocated + stats->all.pause;
}

static hl_status run_once(const struct experiment *experiment, struct record_request request,
                          struct gcstats *stats, struct hl_error *error)
{
    TRY(gc_history_read(experiment, request, &stats->history, error));
    wind_back_clocks(stats);
    roll_up(stats);
    return error_from_status(error, group_callers(stats));
}

static int least_pause_first(const void *left, const void *right)
{
    const struct gcstats *a = left, *b = right;
    return (a->all.pause > b->all.pause) - (a->all.pause < b->all.pause);
}

static hl_status run_timed(const struct experiment *experiment, struct record_request request,
                           struct gcstats *stats, struct hl_error *error)
{
    size_t count = settings_get(&experiment->settings, &timed_runs_setting);
    struct gcstats *runs = memory_zeroed(&system_allocator, count * sizeof *runs);
    if (!runs)
        return error_from_status(error, HL_NO_MEMORY);
    hl_status status = HL_OK;
    for (size_t i = 0; i < count && status == HL_OK; i++)
        status = run_once(experiment, request, &runs[i], error);
    qsort(runs, count, sizeof *runs, least_pause_first);
    *stats = runs[count / 2];
    stats->runs = (unsigned)count;
    stats->least_pause = runs[0].all.pause;
    stats->most_pause = runs[count - 1].all.pause;
    for (size_t i = 0; i < count; i++)
        if (i != count / 2)
            gcstats_free(&runs[i]);
    memory_free(&system_allocator, runs, count * sizeof *runs);
    return status;
}

hl_status gcstats_find(const struct experiment *experiment, const struct hl_strategy *strategy,
                       bool timed, struct gcstats *stats, struct hl_error *error)
{
    const struct source_traits *traits = &experiment->traits;
    struct record_request request = {.strategy = strategy, .timed = timed};
    *stats = (struct gcstats){0};
    if (traits->strategy && strategy && strcmp(strategy->name, traits->strategy) != 0)
        return FAIL(error, HL_INVALID,
                    "%s: it was recorded under %s, and its pauses cannot be changed; to see "
                    "others, record with --strategy %s",
                    experiment->source.name, traits->strategy, strategy->name);
    if (timed && traits->lacks_times)
        return FAIL(error, HL_INVALID,
                    "%s: a recording of the toy holds no times; use --time on its source",
                    experiment->source.name);
    return (timed && !traits->is_fixed ? run_timed : run_once)(experiment, request, stats, error);
}

void gcstats_free(struct gcstats *stats)
{
    gc_history_free(&stats->history);
    vec_free(&system_allocator, &stats->callers);
}
