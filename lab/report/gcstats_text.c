#include "lab/analysis/gc_advice.h"
#include "lab/report/gcstats.h"
#include "lab/report/table.h"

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

static void print_summary(const struct experiment *experiment, const struct gcstats *stats,
                          FILE *out)
{
    const struct gc_rollup *all = &stats->all;
    double percent = 100 * ratio_of(all->pause, stats->span);
    print_wrapped(out, 0, "%s: %s %s, %s induced", experiment->source.name,
                  with_commas(all->count).text, noun(stats, all->count),
                  with_commas(all->induced).text);
    if (stats->measure == MEASURE_TIME)
        print_wrapped(out, 0, "Paused for %.1f%% of the time: %s of %s.", percent,
                      human_time(all->pause).text, human_time(stats->span).text);
    else if (stats->span)
        print_wrapped(out, 0,
                      "Paused for %.1f%% of the work: %s of %s. A pause counts 1 for each byte "
                      "that survives it, and the program 1 for each that it allocates.%s",
                      percent, in_measure(stats, all->pause).text,
                      in_measure(stats, stats->span).text,
                      experiment->recorded ? "" : " --time measures instead.");
    if (stats->runs)
        print_wrapped(out, 0, "That is the median of %u runs, which paused for %s to %s.",
                      stats->runs, human_time(stats->least_pause).text,
                      human_time(stats->most_pause).text);
    if (stats->knows_allocation)
        print_wrapped(out, 0,
                      "Up to the last collection, %s were allocated; the heap peaked at %s.",
                      human_bytes((double)(all->allocated + stats->own.allocated)).text,
                      human_bytes((double)max_u64(all->peak_bytes, stats->own.peak_bytes)).text);
    if (stats->own.count)
        print_wrapped(out, 0,
                      "heaplab forced %s more, listed apart and not held against the program.",
                      with_commas(stats->own.count).text);
    if (experiment->recorded)
        print_provenance(&experiment->recorded->recording, out);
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
    table_cell(table, "%s", bytes_if(stats->knows_sizes, rollup->peak_bytes).text);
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
    add_rollup(&table, stats, "all", &stats->all);
    for (unsigned generation = 0; generation <= GENERATION_UNKNOWN; generation++)
        add_rollup(&table, stats, generation_name(generation), &stats->generations[generation]);
    add_rollup(&table, stats, "heaplab", &stats->own);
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

static hl_status print_events(const struct gcstats *stats, FILE *out)
{
    struct table table = {0};
    table_cells(&table, "Index|At|Gen|Reason|Pause|Before|After|Promoted|Frag");
    table_end_row(&table);
    for (size_t i = 0; i < stats->events.count; i++)
        add_event(&table, stats, &stats->events.items[i]);
    fprintf(out, "\nEvery %s\n", noun(stats, 1));
    return table_print_text(&table, "rrllr", out);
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
