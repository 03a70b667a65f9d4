/* The sentences of `gcstats`. */
#include "base/text.h"
#include "lab/pauses/report.h"
#include "lab/run/report_parts.h"

enum { SHOWN_CALLERS = 10, SHOWN_FRAMES = 12 };

static struct figure in_measure(const struct gcstats *stats, uint64_t amount)
{
    if (stats->history.measure == MEASURE_TIME)
        return human_time(amount);
    return stats->history.measure == MEASURE_WORK ? human_count((double)amount)
                                                  : (struct figure){"?"};
}

static const char *noun(const struct gcstats *stats, uint64_t count)
{
    static const char *const nouns[2][2] = {{"collections", "collection"}, {"pauses", "pause"}};
    return nouns[stats->history.events.count && stats->history.events.items->kind == KIND_UNKNOWN]
                [count == 1];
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
    const struct gc_delays *stalls = &stats->history.delays[DELAY_STALL];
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
    const struct gc_delays *added = &stats->history.delays[DELAY_BY_HEAPLAB];
    if (stats->own.count && stats->history.measure != MEASURE_NONE)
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
    if (stats->history.measure == MEASURE_TIME)
        print_wrapped(out, 0, "Paused for %.1f%% of the time: %s of %s.", percent,
                      human_time(all->pause).text, human_time(stats->span).text);
    else if (stats->span)
        print_wrapped(
            out, 0,
            "Paused for %.1f%% of the work: %s of %s. Work counts 1 for each byte that survives a "
            "pause, and 1 for each byte that the program allocates.%s",
            percent, in_measure(stats, all->pause).text, in_measure(stats, stats->span).text,
            experiment->traits.is_fixed ? "" : " Add --time to measure real time instead.");
    if (stats->runs)
        print_wrapped(out, 0, "That is the median of %u runs, which paused for %s to %s.",
                      stats->runs, human_time(stats->least_pause).text,
                      human_time(stats->most_pause).text);
    print_heaplabs_share(stats, out);
    if (stats->history.knows_allocation)
        print_wrapped(out, 0,
                      "Up to the last collection, %s were allocated; the heap peaked at %s.",
                      human_bytes((double)stats->total.allocated).text,
                      human_bytes((double)stats->total.peak_bytes).text);
    if (stats->all.tenured && stats->all.known_tenured == stats->all.count)
        print_wrapped(out, 0, "The program's collections tenured %s.",
                      human_bytes((double)stats->all.tenured).text);
    if (experiment->traits.is_fixed)
        print_provenance(experiment->traits.recording, out);
    print_warning(experiment, stats->history.warning, out);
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
    TRY(print_gcstats_tables(stats, noun(stats, 1), out));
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
