#include "lab/output/table.h"
#include "lab/pauses/advice.h"
#include "lab/pauses/report.h"

enum { SHOWN_CALLERS = 10, SHOWN_FRAMES = 12 };

static const struct figure unknown = {"?"};

static struct figure bytes_if(bool known, uint64_t bytes)
{
    return known ? human_bytes((double)bytes) : unknown;
}

static struct figure in_measure(const struct gcstats *stats, uint64_t amount)
{
    if (stats->measure == MEASURE_TIME)
        return human_time(amount);
    return stats->measure == MEASURE_WORK ? human_count((double)amount) : unknown;
}

static const char *noun(const struct gcstats *stats, uint64_t count)
{
    static const char *const nouns[2][2] = {{"collections", "collection"}, {"pauses", "pause"}};
    return nouns[stats->events.count && stats->events.items->kind == KIND_UNKNOWN][count == 1];
}

static void print_provenance(const struct recording *recording, FILE *out)
{
    const struct recording_header *header = &recording->header;
    print_wrapped(out, 0, "Recorded on %s with %s: %s",
                  header->runtime_name[0] ? header->runtime_name : "an unnamed runtime",
                  header->strategy, shortened(header->program, 59).text);
    json_t *notes = gcstats_notes(recording);
    for (size_t i = 0; i < json_array_size(notes); i++)
        print_wrapped(out, 0, "Note: %s.", json_string_value(json_array_get(notes, i)));
    json_decref(notes);
}

static void print_counts(const struct experiment *experiment, const struct gcstats *stats,
                         FILE *out)
{
    const struct gc_rollup *all = &stats->all, *total = &stats->total;
    if (stats->own.count)
        print_wrapped(out, 0,
                      "%s: %s %s: %s of the program's (%s induced), and %s that heaplab forced",
                      experiment->source.name, with_commas(total->count).text,
                      noun(stats, total->count), with_commas(all->count).text,
                      with_commas(all->induced).text, with_commas(stats->own.count).text);
    else
        print_wrapped(out, 0, "%s: %s %s, %s induced", experiment->source.name,
                      with_commas(all->count).text, noun(stats, all->count),
                      with_commas(all->induced).text);
}

static void print_stalls(const struct gcstats *stats, FILE *out)
{
    const struct gc_delays *stalls = &stats->delays[DELAY_STALL];
    if (stalls->count)
        print_wrapped(out, 0,
                      "Stalled for %.1f%% of the time: some thread waited for memory for %s, in %s "
                      "stalls of up to %s.",
                      100 * ratio_of(stalls->total_ns, stats->span),
                      human_time(stalls->total_ns).text, with_commas(stalls->count).text,
                      human_time(stalls->longest_ns).text);
}

static void print_heaplabs_share(const struct gcstats *stats, FILE *out)
{
    const struct gc_delays *added = &stats->delays[DELAY_BY_HEAPLAB];
    if (stats->own.count && stats->measure != MEASURE_NONE)
        print_wrapped(out, 0, "That leaves out the %s that heaplab forced, which paused for %s.",
                      noun(stats, stats->own.count), in_measure(stats, stats->own.pause).text);
    if (added->count)
        print_wrapped(
            out, 0, "It %sleaves out %s for which heaplab stopped the program for work of its own.",
            stats->own.count ? "also " : "", human_time(added->total_ns).text);
}

static void print_summary(const struct experiment *experiment, const struct gcstats *stats,
                          FILE *out)
{
    const struct gc_rollup *all = &stats->all;
    double percent = 100 * ratio_of(all->pause, stats->span);
    print_counts(experiment, stats, out);
    print_stalls(stats, out);
    if (stats->measure == MEASURE_TIME)
        print_wrapped(out, 0, "Paused for %.1f%% of the time: %s of %s.", percent,
                      human_time(all->pause).text, human_time(stats->span).text);
    else if (stats->span)
        print_wrapped(out, 0,
                      "Paused for %.1f%% of the work: %s of %s. A pause counts 1 for each byte "
                      "that survives it, and the program 1 for each that it allocates.%s",
                      percent, in_measure(stats, all->pause).text,
                      in_measure(stats, stats->span).text,
                      experiment->traits.is_fixed ? "" : " --time measures instead.");
    if (stats->runs)
        print_wrapped(out, 0, "That is the median of %u runs, which paused for %s to %s.",
                      stats->runs, human_time(stats->least_pause).text,
                      human_time(stats->most_pause).text);
    print_heaplabs_share(stats, out);
    if (stats->knows_allocation)
        print_wrapped(out, 0,
                      "Up to the last collection, %s were allocated; the heap peaked at %s.",
                      human_bytes((double)stats->total.allocated).text,
                      human_bytes((double)stats->total.peak_bytes).text);
    if (experiment->traits.is_fixed)
        print_provenance(experiment->traits.recording, out);
    else if (stats->warning)
        print_wrapped(out, 0, "Warning: %s.", stats->warning);
}

static void add_rollup(struct table *table, const struct gcstats *stats, const char *name,
                       const struct gc_rollup *rollup)
{
    if (rollup->count == 0)
        return;
    table_cell(table, "%s", name);
    table_cell(table, "%s", with_commas(rollup->count).text);
    table_cell(table, "%s", in_measure(stats, rollup->pause).text);
    table_cell(table, "%s", in_measure(stats, rollup->pause / rollup->count).text);
    table_cell(table, "%s", in_measure(stats, rollup->longest_pause).text);
    table_cell(table, "%s",
               bytes_if(stats->knows_sizes || stats->has_gc_log, rollup->peak_bytes).text);
    table_cell(table, "%s",
               bytes_if(stats->knows_allocation && rollup->sized, rollup->allocated).text);
    table_cell(table, "%s", bytes_if(rollup->sized, rollup->promoted).text);
    table_cell(table, "%s", with_commas(rollup->induced).text);
    table_cell(table, "%s", with_commas(rollup->not_forced).text);
}

static const char *generation_name(unsigned generation)
{
    static const char *const names[] = {"0", "1", "2", [GENERATION_UNKNOWN] = "unknown"};
    return names[generation];
}

static hl_status print_rollup(const struct gcstats *stats, FILE *out)
{
    struct table table = {0};
    table_cells(&table, "Gen|Count|Pause|Mean|Max|Peak heap|Allocated|Promoted|"
                        "Induced|Not forced");
    table_end_row(&table);
    for (unsigned generation = 0; generation <= GENERATION_UNKNOWN; generation++)
        add_rollup(&table, stats, generation_name(generation), &stats->generations[generation]);
    if (stats->own.count) {
        add_rollup(&table, stats, "program", &stats->all);
        add_rollup(&table, stats, "heaplab", &stats->own);
    }
    add_rollup(&table, stats, "all", &stats->total);
    fputs("\nBy generation\n", out);
    return table_print_text(&table, "lr", out);
}

static void add_event(struct table *table, const struct gcstats *stats,
                      const struct gc_event *event)
{
    const struct hl_clr_heap_stats *heap = &event->stats;
    uint64_t after = all_generations(heap->generation_bytes);
    bool concurrent = event->kind == KIND_BACKGROUND || event->kind == KIND_FOREGROUND;
    table_cell(table, "%s", with_commas(event->index).text);
    if (stats->measure == MEASURE_TIME)
        table_cell(table, "%.3f s", (double)event->start_ns / 1e9);
    else
        table_cell(table, "%s", bytes_if(heap->has_history, heap->allocated_bytes).text);
    table_cell(table, "%s%s%s", generation_name(event->generation), concurrent ? " " : "",
               concurrent ? gc_kind_name(event->kind) : "");
    table_cell(table, "%s", event->reason ? event->reason : "unknown");
    table_cell(table, "%s", in_measure(stats, gc_pause(stats, event)).text);
    table_cell(table, "%s", bytes_if(event->has_before, all_generations(heap->bytes_before)).text);
    table_cell(table, "%s", bytes_if(event->has_stats, after).text);
    table_cell(table, "%s", bytes_if(event->has_stats, all_generations(heap->promoted_bytes)).text);
    if (heap->has_history)
        table_cell(table, "%.0f%%", 100 * ratio_of(all_generations(heap->free_bytes), after));
    else
        table_cell(table, "%s", unknown.text);
}

static void add_logged_event(struct table *table, const struct gcstats *stats,
                             const struct gc_event *event)
{
    const struct hl_clr_heap_stats *heap = &event->stats;
    table_cell(table, "%s", with_commas(event->index).text);
    table_cell(table, "%.3f s", (double)event->start_ns / 1e9);
    table_cell(table, "%s", in_measure(stats, gc_pause(stats, event)).text);
    table_cell(table, "%s", bytes_if(event->has_before, heap->bytes_before[0]).text);
    table_cell(table, "%s", bytes_if(event->has_before, heap->generation_bytes[0]).text);
    table_cell(table, "%s (%s)", event->name ? event->name : "unknown",
               event->asker == ASKED_BY_HEAPLAB ? "heaplab"
               : event->cause && *event->cause  ? event->cause
                                                : "unknown");
}

static hl_status print_events(const struct gcstats *stats, FILE *out)
{
    struct table table = {0};
    table_cells(&table, stats->has_gc_log ? "Index|At|Pause|Before|After|Kind and cause"
                                          : "Index|At|Gen|Reason|Pause|Before|After|Promoted|Frag");
    table_end_row(&table);
    for (size_t i = 0; i < stats->events.count; i++)
        (stats->has_gc_log ? add_logged_event : add_event)(&table, stats, &stats->events.items[i]);
    fprintf(out, "\nEvery %s\n", noun(stats, 1));
    return table_print_text(&table, stats->has_gc_log ? "rrrrrw" : "rrllr", out);
}

static void print_caller(const struct gcstats *stats, const struct gc_caller *caller, FILE *out)
{
    const char *stack = gc_stack(stats, caller->stack);
    struct frame_name api, culprit = culprit_of(stack, &api);
    fprintf(out, "%s %s", with_commas(caller->count).text,
            caller->asker == ASKED_NOT_FORCED ? "induced but not forced" : "induced");
    if (stats->all.pause)
        fprintf(out, ", pausing for %s (%.0f%% of all pauses)",
                in_measure(stats, caller->pause).text,
                100 * ratio_of(caller->pause, stats->all.pause));
    fputs(*stack ? "\n" : "\n    (no stack)\n", out);
    size_t depth = 0;
    for (struct frame_name frame; (frame = next_frame(&stack)).length; depth++) {
        if (depth >= SHOWN_FRAMES)
            continue;
        fputs(frame.text == culprit.text ? "  > " : "    ", out);
        print_harmless(out, frame.text, (size_t)frame.length);
        fputc('\n', out);
    }
    if (depth > SHOWN_FRAMES)
        fprintf(out, "    and %zu more, in --format json\n", depth - SHOWN_FRAMES);
}

static void print_callers(const struct gcstats *stats, FILE *out)
{
    if (stats->callers.count)
        fprintf(out, "\nInduced %s, by the stack that asked\n", noun(stats, 0));
    for (size_t i = 0; i < stats->callers.count && i < SHOWN_CALLERS; i++)
        print_caller(stats, &stats->callers.items[i], out);
    if (stats->callers.count > SHOWN_CALLERS)
        fprintf(out, "Cheaper stacks, in --format json: %zu\n",
                stats->callers.count - SHOWN_CALLERS);
}

hl_status print_gcstats_text(const struct experiment *experiment, const struct gcstats *stats,
                             FILE *out)
{
    print_summary(experiment, stats, out);
    if (stats->events.count) {
        TRY(print_rollup(stats, out));
        TRY(print_events(stats, out));
    }
    print_callers(stats, out);

    struct gc_advice advice;
    gc_advise(stats, &advice);
    fputs("\nWhat to look at first\n", out);
    for (size_t i = 0; i < advice.count; i++) {
        fprintf(out, "%zu. ", i + 1);
        print_wrapped(out, 3, "%s", advice.findings[i].text.message);
    }
    return HL_OK;
}
