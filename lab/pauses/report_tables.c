/* The columns of `gcstats`, and its tables in every format. */
#include "lab/output/html.h"
#include "lab/pauses/report.h"
#include "lab/run/report_parts.h"

#include <math.h>

static const struct view rollups_view = {
    "generation|count|pause_ns|mean_pause_ns|max_pause_ns|pause_work|mean_pause_work|"
    "max_pause_work|peak_bytes|allocated_bytes|promoted_bytes|induced|not_forced",
    "\nBy generation\n", .unknown = "?"};
static const char events_in_text[] =
    "index|start_ns|allocation_clock|generation|reason|pause_ns|pause_work|"
    "before_bytes|after_bytes|promoted_bytes|tenured_bytes|fragmentation";
static const char logged_events_in_text[] =
    "index|start_ns|pause_ns|pause_work|before_bytes|after_bytes|name";

#define PAUSE_IN_PAGE "pause_ns=pause|pause_work=pause, in work"

static const char callers_in_page[] =
    "function|not_forced=kind|count=collections|" PAUSE_IN_PAGE "|stack=stack, innermost first";
static const char rollups_in_page[] =
    "generation=generation|count=collections|induced=induced|not_forced=not forced|" PAUSE_IN_PAGE
    "|mean_pause_ns=mean|mean_pause_work=mean|max_pause_ns=longest|max_pause_work=longest|"
    "peak_bytes=peak|promoted_bytes=promoted|tenured_bytes=tenured";
static const char events_in_page[] =
    "index=number|start_ns=at|generation=generation|kind|reason=reason|" PAUSE_IN_PAGE
    "|before_bytes=before|after_bytes=after|promoted_bytes=promoted|function=asked for by";

static const char *const generation_names[] = {"0", "1", "2", [GENERATION_UNKNOWN] = "unknown"};
static const char *const kind_names[] = {[KIND_BLOCKING] = "blocking",
                                         [KIND_BACKGROUND] = "background",
                                         [KIND_FOREGROUND] = "foreground"};

/* To six decimals. It is unknown if the whole is 0. */
static struct value share_of(uint64_t part, uint64_t whole)
{
    return AS_SHARE(whole ? round(1e6 * ratio_of(part, whole)) / 1e6 : NAN);
}

static void describe_generation(struct row row, unsigned generation, const char *shown)
{
    COLUMN(row, "generation", AS_COUNT(generation), "Gen",
           .unknown = generation == GENERATION_UNKNOWN, .shown = shown, .align = 'l');
}

static void describe_culprit(struct row row, const char *stack)
{
    struct frame_name api, culprit = culprit_of(stack, &api);
    COLUMN(row, "function", AS_JSON(json_stringn(culprit.text, (size_t)culprit.length)),
           .unknown = !culprit.length);
}

static void describe_cause(struct row row, const struct gcstats *stats,
                           const struct gc_event *event)
{
    bool concurrent = event->kind == KIND_BACKGROUND || event->kind == KIND_FOREGROUND;
    const char *generation = generation_names[event->generation], *kind = kind_names[event->kind];
    describe_generation(row, event->generation,
                        concurrent ? formatted("%s %s", generation, kind).text : generation);
    COLUMN(row, "kind", AS_TEXT(kind));
    COLUMN(row, "reason", AS_TEXT(event->reason), "Reason",
           .shown = event->reason ? NULL : "unknown");
    COLUMN(row, "induced", AS_FLAG(is_induced(event)));
    COLUMN(row, "not_forced", AS_FLAG(event->asker == ASKED_NOT_FORCED));
    COLUMN(row, "by_heaplab", AS_FLAG(event->asker == ASKED_BY_HEAPLAB));
    describe_culprit(row, gc_stack(stats, event->stack));
}

static void describe_times(struct row row, const struct gcstats *stats,
                           const struct gc_event *event)
{
    bool timed = stats->history.measure == MEASURE_TIME,
         has_clock = timed || stats->history.has_gc_log;
    uint64_t pause = gc_pause(stats, event);
    COLUMN(row, "start_ns", AS_TIME(event->start_ns), "At", .unknown = !timed, .hidden = !has_clock,
           .shown = formatted("%.3f s", (double)event->start_ns / 1e9).text);
    COLUMN(row, "end_ns", AS_TIME(event->end_ns), .unknown = !timed || !event->end_ns);
    COLUMN(row, "suspend_ns", AS_TIME(event->suspend_ns),
           .unknown = !timed || event->kind == KIND_UNKNOWN || event->name);
    COLUMN(row, "pause_ns", AS_TIME(pause), "Pause", .unknown = !timed, .hidden = !timed);
    COLUMN(row, "pause_work", AS_WORK(pause), "Pause", .unknown = timed || !event->has_stats,
           .hidden = timed);
    COLUMN(row, "allocation_clock", AS_BYTES(event->stats.allocated_bytes), "At",
           .unknown = !event->stats.has_history, .hidden = has_clock);
}

static void describe_sizes(struct row row, const struct gc_event *event)
{
    static const char *const prefixes[] = {"gen0_", "gen1_", "gen2_", "loh_", "poh_"};
    const struct hl_clr_heap_stats *heap = &event->stats;
    bool no_stats = !event->has_stats, no_history = !heap->has_history;
    uint64_t before = all_generations(heap->bytes_before);
    uint64_t after = all_generations(heap->generation_bytes);
    uint64_t promoted = all_generations(heap->promoted_bytes);
    uint64_t gaps = all_generations(heap->free_bytes);
    COLUMN(row, "allocated_bytes", AS_BYTES(event->allocated), .unknown = no_history);
    COLUMN(row, "before_bytes", AS_BYTES(before), "Before", .unknown = !event->has_before);
    COLUMN(row, "after_bytes", AS_BYTES(after), "After", .unknown = !knows_after(event));
    COLUMN(row, "promoted_bytes", AS_BYTES(promoted), "Promoted", .unknown = no_stats);
    COLUMN(row, "free_bytes", AS_BYTES(gaps), .unknown = no_history);
    COLUMN(row, "finalizable_bytes", AS_BYTES(heap->finalization_promoted_bytes),
           .unknown = no_stats);
    COLUMN(row, "pinned_objects", AS_COUNT(heap->pinned_objects), .unknown = no_stats);
    COLUMN(row, "fragmentation", share_of(gaps, max_u64(after, 1)), "Frag", .unknown = no_history,
           .shown = no_history ? NULL : formatted("%.0f%%", 100 * ratio_of(gaps, after)).text);
    for (int i = 0; i < HL_CLR_GENERATIONS; i++) {
        row = with_prefix(row, prefixes[i]);
        COLUMN(row, "before_bytes", AS_BYTES(heap->bytes_before[i]),
               .unknown = !event->has_before || event->name);
        COLUMN(row, "after_bytes", AS_BYTES(heap->generation_bytes[i]), .unknown = no_stats);
        COLUMN(row, "promoted_bytes", AS_BYTES(heap->promoted_bytes[i]), .unknown = no_stats);
        COLUMN(row, "free_bytes", AS_BYTES(heap->free_bytes[i]), .unknown = no_history);
    }
}

static void describe_event(struct row row, const struct gcstats *stats,
                           const struct gc_event *event)
{
    const char *cause = event->asker == ASKED_BY_HEAPLAB ? "heaplab"
                        : event->cause && *event->cause  ? event->cause
                                                         : "unknown";
    COLUMN(row, "index", AS_COUNT(event->index), "Index");
    describe_cause(row, stats, event);
    describe_times(row, stats, event);
    describe_sizes(row, event);
    COLUMN(row, "gc_id", AS_COUNT(event->log_id), .unknown = !event->name);
    COLUMN(row, "name", AS_TEXT(event->name), "Kind and cause", .align = 'w',
           .shown = formatted("%s (%s)", event->name ? event->name : "unknown", cause).text);
    COLUMN(row, "cause", AS_TEXT(event->cause));
    COLUMN(row, "tenured_bytes", AS_BYTES(event->tenured), "Tenured",
           .unknown = !event->knows_tenured);
}

static hl_status write_events(struct rows rows, const struct gcstats *stats)
{
    for (size_t i = 0; i < stats->history.events.count; i++)
        describe_event(next_row(rows), stats, &stats->history.events.items[i]);
    return finish_writing(rows.writer);
}

static void describe_rollup(struct row row, const struct gcstats *stats,
                            const struct gc_rollup *rollup)
{
    bool timed = stats->history.measure == MEASURE_TIME,
         no_work = stats->history.measure != MEASURE_WORK;
    bool sized = rollup->sized || !rollup->count;
    uint64_t total = rollup->pause, most = rollup->longest_pause;
    uint64_t mean = total / max_u64(rollup->count, 1);
    COLUMN(row, "count", AS_COUNT(rollup->count), "Count");
    COLUMN(row, "induced", AS_COUNT(rollup->induced), "Induced");
    COLUMN(row, "not_forced", AS_COUNT(rollup->not_forced), "Not forced");
    COLUMN(row, "pause_ns", AS_TIME(total), "Pause", .unknown = !timed, .hidden = !timed);
    COLUMN(row, "mean_pause_ns", AS_TIME(mean), "Mean", .unknown = !timed, .hidden = !timed);
    COLUMN(row, "max_pause_ns", AS_TIME(most), "Max", .unknown = !timed, .hidden = !timed);
    COLUMN(row, "pause_work", AS_WORK(total), "Pause", .unknown = no_work, .hidden = timed);
    COLUMN(row, "mean_pause_work", AS_WORK(mean), "Mean", .unknown = no_work, .hidden = timed);
    COLUMN(row, "max_pause_work", AS_WORK(most), "Max", .unknown = no_work, .hidden = timed);
    COLUMN(row, "peak_bytes", AS_BYTES(rollup->peak_bytes), "Peak heap",
           .unknown = !stats->history.knows_sizes && !stats->history.has_gc_log);
    COLUMN(row, "allocated_bytes", AS_BYTES(rollup->allocated), "Allocated",
           .unknown = !stats->history.knows_allocation || !sized);
    COLUMN(row, "promoted_bytes", AS_BYTES(rollup->promoted), "Promoted",
           .unknown = !stats->history.knows_sizes || !sized);
    COLUMN(row, "tenured_bytes", AS_BYTES(rollup->tenured), "Tenured",
           .unknown = !stats->history.knows_allocation || rollup->known_tenured < rollup->count);
}

static void describe_generation_rollup(struct row row, const struct gcstats *stats,
                                       unsigned generation)
{
    describe_generation(row, generation, NULL);
    describe_rollup(row, stats, &stats->generations[generation]);
}

static void add_named_rollup(struct rows rows, const struct gcstats *stats, const char *name,
                             const struct gc_rollup *rollup)
{
    if (rollup->count == 0)
        return;
    struct row row = next_row(rows);
    describe_generation(row, GENERATION_UNKNOWN, name);
    describe_rollup(row, stats, rollup);
}

hl_status print_gcstats_tables(const struct gcstats *stats, const char *noun, FILE *out)
{
    struct writer writer;
    struct rows rows = begin_text(&writer, rollups_view, out);
    for (unsigned generation = 0; generation <= GENERATION_UNKNOWN; generation++)
        add_named_rollup(rows, stats, generation_names[generation],
                         &stats->generations[generation]);
    if (stats->own.count) {
        add_named_rollup(rows, stats, "program", &stats->all);
        add_named_rollup(rows, stats, "heaplab", &stats->own);
    }
    add_named_rollup(rows, stats, "all", &stats->total);
    TRY(finish_writing(&writer));

    struct shown title = formatted("\nEvery %s\n", noun);
    struct view view = {stats->history.has_gc_log ? logged_events_in_text : events_in_text,
                        title.text, .unknown = "?"};
    return write_events(begin_text(&writer, view, out), stats);
}

static void describe_caller(struct row row, const struct gcstats *stats,
                            const struct gc_caller *caller)
{
    const char *stack = gc_stack(stats, caller->stack), *rest = stack;
    json_t *frames = json_array();
    for (struct frame_name frame; (frame = next_frame(&rest)).length;)
        frames = json_appended(frames, json_stringn(frame.text, (size_t)frame.length));
    describe_culprit(row, stack);
    COLUMN(row, "not_forced", AS_FLAG(caller->asker == ASKED_NOT_FORCED));
    COLUMN(row, "stack", AS_JSON(frames));
    COLUMN(row, "count", AS_COUNT(caller->count));
    COLUMN(row, "pause_ns", AS_TIME(caller->pause),
           .unknown = stats->history.measure != MEASURE_TIME);
    COLUMN(row, "pause_work", AS_WORK(caller->pause),
           .unknown = stats->history.measure != MEASURE_WORK);
}

static void describe_delays(struct row row, const struct gc_delays *delays)
{
    COLUMN(row, "count", AS_COUNT(delays->count));
    COLUMN(row, "total_ns", AS_TIME(delays->total_ns));
    COLUMN(row, "max_ns", AS_TIME(delays->longest_ns));
}

static void describe_summary(struct row row, const struct gcstats *stats)
{
    COLUMN(row, "paused_share", share_of(stats->all.pause, stats->span));
    COLUMN(row, "stalled_share", share_of(stats->history.delays[DELAY_STALL].total_ns, stats->span),
           .unknown = !stats->history.has_gc_log);
    describe_rollup(row, stats, &stats->all);
    COLUMN(row, "elapsed_ns", AS_TIME(stats->span),
           .unknown = stats->history.measure != MEASURE_TIME);
    COLUMN(row, "runs", AS_COUNT(stats->runs), .unknown = !stats->runs);
    COLUMN(row, "min_total_pause_ns", AS_TIME(stats->least_pause), .unknown = !stats->runs);
    COLUMN(row, "max_total_pause_ns", AS_TIME(stats->most_pause), .unknown = !stats->runs);
}

static void add_advice(struct rows rows, const struct gcstats *stats)
{
    struct gc_advice advice;
    gc_advise(stats, &advice);
    for (size_t i = 0; i < advice.count; i++) {
        struct row row = next_row(rows);
        COLUMN(row, "topic", AS_TEXT(advice.findings[i].topic));
        COLUMN(row, "text", AS_TEXT(advice.findings[i].text.message));
    }
}

json_t *gcstats_notes(const struct recording *recording)
{
    const struct recording_header *header = &recording->header;
    json_t *notes = json_array();
    for (size_t i = 0; i < recording->notes.count; i++)
        notes = json_appended(notes, json_string(recording->notes.items[i]));
    if (header->runtime != RECORDED_TOY && header->answers)
        notes = json_appended(notes, json_sprintf("%s adds to the pauses. To see the program's own "
                                                  "pauses, record with --strategy none",
                                                  header->strategy));
    if (header->surface == SURFACE_JVMTI && !recording->has_gc_log)
        notes = json_appended(
            notes, json_sprintf("JVMTI reports pauses, but not their generations, sizes or "
                                "reasons; one collection may be several pauses%s",
                                header->runtime == RECORDED_TOY
                                    ? ". For those, record with --set profiler.surface=clr"
                                    : ""));
    return notes;
}

/* All of the JSON result but its `collections`. */
static void describe_gcstats(struct row result, const struct experiment *experiment,
                             const struct gcstats *stats)
{
    static const char *const measures[] = {[MEASURE_WORK] = "work", [MEASURE_TIME] = "time"};
    json_t *notes =
        experiment->traits.is_fixed ? gcstats_notes(experiment->traits.recording) : json_array();
    describe_warning(result, stats->history.warning);
    COLUMN(result, "notes", AS_JSON(notes));
    COLUMN(result, "measure", AS_TEXT(measures[stats->history.measure]));
    describe_summary(nested_row(result, "summary"), stats);
    struct rows generations = nested_rows(result, "generations");
    for (unsigned generation = 0; generation <= GENERATION_UNKNOWN; generation++)
        if (stats->generations[generation].count ||
            (stats->history.knows_sizes && generation != GENERATION_UNKNOWN))
            describe_generation_rollup(next_row(generations), stats, generation);
    describe_rollup(nested_row(result, "by_heaplab"), stats, &stats->own);
    describe_rollup(nested_row(result, "total"), stats, &stats->total);
    if (stats->history.has_gc_log)
        describe_delays(nested_row(result, "stalls"), &stats->history.delays[DELAY_STALL]);
    else
        COLUMN(result, "stalls", AS_JSON(json_null()));
    describe_delays(nested_row(result, "added_by_heaplab"),
                    &stats->history.delays[DELAY_BY_HEAPLAB]);
    struct rows callers = nested_rows(result, "induced_stacks");
    for (size_t i = 0; i < stats->callers.count; i++)
        describe_caller(next_row(callers), stats, &stats->callers.items[i]);
    add_advice(nested_rows(result, "advice"), stats);
}

/* Of too many collections, a page keeps the longest pause in each stretch. */
static hl_status write_page(struct row result, const struct gcstats *stats)
{
    const struct gc_event *events = stats->history.events.items;
    size_t count = stats->history.events.count, kept = min_u64(count, MOST_ROWS_IN_A_PAGE);
    struct rows rows = nested_rows(result, "collections");
    for (size_t stretch = 0; stretch < kept; stretch++) {
        size_t longest = stretch * count / kept;
        for (size_t i = longest; i < (stretch + 1) * count / kept; i++)
            if (gc_pause(stats, &events[i]) > gc_pause(stats, &events[longest]))
                longest = i;
        describe_event(next_row(rows), stats, &events[longest]);
    }
    if (kept < count)
        COLUMN(result, "collections_total", AS_COUNT(count));
    describe_caller(page_table(result, "induced", callers_in_page), stats, &(struct gc_caller){0});
    describe_generation_rollup(page_table(result, "generations", rollups_in_page), stats, 0);
    describe_event(page_table(result, "collections", events_in_page), stats, &(struct gc_event){0});
    return finish_page(result.writer, "gcstats", NULL);
}

hl_status print_gcstats(const struct experiment *experiment, const struct gcstats *stats,
                        enum format format, FILE *out)
{
    struct writer writer;
    if (format == FORMAT_TEXT)
        return print_gcstats_text(experiment, stats, out);
    if (format == FORMAT_CSV) {
        struct rows rows = begin_csv(&writer, out);
        describe_event(heading_row(rows), stats, &(struct gc_event){0});
        return write_events(rows, stats);
    }
    struct row result = begin_result(&writer, experiment, out);
    describe_gcstats(result, experiment, stats);
    return format == FORMAT_HTML ? write_page(result, stats)
                                 : write_events(streamed_rows(result, "collections"), stats);
}
