#include "lab/output/html.h"
#include "lab/output/rows.h"
#include "lab/pauses/advice.h"
#include "lab/pauses/report.h"
#include "lab/run/json_result.h"

#include <math.h>

/* A member of an object, whose value is null unless it is known. */
struct member {
    const char *key;
    bool known;
    uint64_t count;
};

static json_t *counts_json(const char *prefix, const struct member members[], size_t count)
{
    json_t *object = json_object();
    for (size_t i = 0; object && i < count; i++) {
        char key[64];
        snprintf(key, sizeof key, "%s%s", prefix, members[i].key);
        json_t *value =
            members[i].known ? json_count(min_u64(members[i].count, INT64_MAX)) : json_null();
        if (json_object_set_new(object, key, value) != 0) {
            json_decref(object);
            return NULL;
        }
    }
    return object;
}

static json_t *share_json(bool known, uint64_t part, uint64_t whole)
{
    return known && whole ? json_real(round(1e6 * ratio_of(part, whole)) / 1e6) : json_null();
}

const char *gc_kind_name(enum gc_kind kind)
{
    static const char *const names[] = {[KIND_BLOCKING] = "blocking",
                                        [KIND_BACKGROUND] = "background",
                                        [KIND_FOREGROUND] = "foreground"};
    return names[kind];
}

static json_t *generation_json(unsigned generation)
{
    return generation == GENERATION_UNKNOWN ? json_null() : json_integer(generation);
}

static json_t *culprit_json(const char *stack)
{
    struct frame_name api, culprit = culprit_of(stack, &api);
    return culprit.length ? json_stringn(culprit.text, (size_t)culprit.length) : json_null();
}

static json_t *sizes_json(const struct gc_event *event, int generation)
{
    static const char *const prefixes[] = {"gen0_", "gen1_", "gen2_", "loh_", "poh_"};
    const struct hl_clr_heap_stats *heap = &event->stats;
    const struct member members[] = {
        {"before_bytes", event->has_before && !event->name, heap->bytes_before[generation]},
        {"after_bytes", event->has_stats, heap->generation_bytes[generation]},
        {"promoted_bytes", event->has_stats, heap->promoted_bytes[generation]},
        {"free_bytes", heap->has_history, heap->free_bytes[generation]},
    };
    return counts_json(prefixes[generation], members, COUNT_OF(members));
}

json_t *gc_event_json(const struct gcstats *stats, const struct gc_event *event)
{
    const struct hl_clr_heap_stats *heap = &event->stats;
    bool timed = stats->measure == MEASURE_TIME;
    uint64_t after = all_generations(heap->generation_bytes);
    uint64_t gaps = all_generations(heap->free_bytes);
    const struct member members[] = {
        {"start_ns", timed, event->start_ns},
        {"end_ns", timed && event->end_ns, event->end_ns},
        {"suspend_ns", timed && event->kind != KIND_UNKNOWN && !event->name, event->suspend_ns},
        {"pause_ns", timed, event->pause_ns},
        {"pause_work", !timed && event->has_stats, gc_pause(stats, event)},
        {"allocation_clock", heap->has_history, heap->allocated_bytes},
        {"allocated_bytes", heap->has_history, event->allocated},
        {"before_bytes", event->has_before, all_generations(heap->bytes_before)},
        {"after_bytes", knows_after(event), after},
        {"promoted_bytes", event->has_stats, all_generations(heap->promoted_bytes)},
        {"free_bytes", heap->has_history, gaps},
        {"finalizable_bytes", event->has_stats, heap->finalization_promoted_bytes},
        {"pinned_objects", event->has_stats, heap->pinned_objects},
    };
    json_t *row = json_pack(
        "{s:o, s:o, s:s?, s:s?, s:b, s:b, s:b, s:o}", "index", json_count(event->index),
        "generation", generation_json(event->generation), "kind", gc_kind_name(event->kind),
        "reason", event->reason, "induced", is_induced(event), "not_forced",
        event->asker == ASKED_NOT_FORCED, "by_heaplab", event->asker == ASKED_BY_HEAPLAB,
        "function", culprit_json(gc_stack(stats, event->stack)));
    row = json_merged(row, counts_json("", members, COUNT_OF(members)));
    row = json_merged(row, json_pack("{s:o}", "fragmentation",
                                     share_json(heap->has_history, gaps, max_u64(after, 1))));
    for (int generation = 0; generation < HL_CLR_GENERATIONS; generation++)
        row = json_merged(row, sizes_json(event, generation));
    return json_merged(row, json_pack("{s:o, s:s?, s:s?}", "gc_id",
                                      event->name ? json_count(event->log_id) : json_null(), "name",
                                      event->name, "cause", event->cause));
}

static json_t *rollup_json(const struct gcstats *stats, const struct gc_rollup *rollup)
{
    bool timed = stats->measure == MEASURE_TIME, counted = stats->measure == MEASURE_WORK;
    bool sized = rollup->sized || !rollup->count;
    uint64_t mean = rollup->pause / max_u64(rollup->count, 1);
    const struct member members[] = {
        {"count", true, rollup->count},
        {"induced", true, rollup->induced},
        {"not_forced", true, rollup->not_forced},
        {"pause_ns", timed, rollup->pause},
        {"mean_pause_ns", timed, mean},
        {"max_pause_ns", timed, rollup->longest_pause},
        {"pause_work", counted, rollup->pause},
        {"mean_pause_work", counted, mean},
        {"max_pause_work", counted, rollup->longest_pause},
        {"peak_bytes", stats->knows_sizes || stats->has_gc_log, rollup->peak_bytes},
        {"allocated_bytes", stats->knows_allocation && sized, rollup->allocated},
        {"promoted_bytes", stats->knows_sizes && sized, rollup->promoted},
    };
    return counts_json("", members, COUNT_OF(members));
}

static json_t *generations_json(const struct gcstats *stats)
{
    json_t *rows = json_array();
    for (unsigned generation = 0; generation <= GENERATION_UNKNOWN; generation++)
        if (stats->generations[generation].count ||
            (stats->knows_sizes && generation != GENERATION_UNKNOWN))
            rows = json_appended(
                rows, json_merged(json_pack("{s:o}", "generation", generation_json(generation)),
                                  rollup_json(stats, &stats->generations[generation])));
    return rows;
}

static json_t *caller_json(const struct gcstats *stats, const struct gc_caller *caller)
{
    const char *stack = gc_stack(stats, caller->stack), *rest = stack;
    json_t *frames = json_array();
    for (struct frame_name frame; (frame = next_frame(&rest)).length;)
        frames = json_appended(frames, json_stringn(frame.text, (size_t)frame.length));
    const struct member members[] = {
        {"count", true, caller->count},
        {"pause_ns", stats->measure == MEASURE_TIME, caller->pause},
        {"pause_work", stats->measure == MEASURE_WORK, caller->pause},
    };
    return json_merged(json_pack("{s:o, s:b, s:o}", "function", culprit_json(stack), "not_forced",
                                 caller->asker == ASKED_NOT_FORCED, "stack", frames),
                       counts_json("", members, COUNT_OF(members)));
}

static json_t *advice_json(const struct gcstats *stats)
{
    struct gc_advice advice;
    gc_advise(stats, &advice);
    json_t *rows = json_array();
    for (size_t i = 0; i < advice.count; i++)
        rows = json_appended(rows, json_pack("{s:s, s:s}", "topic", advice.findings[i].topic,
                                             "text", advice.findings[i].text.message));
    return rows;
}

static json_t *delays_json(const struct gcstats *stats, enum delay_kind kind)
{
    const struct gc_delays *delays = &stats->delays[kind];
    const struct member members[] = {
        {"count", true, delays->count},
        {"total_ns", true, delays->total_ns},
        {"max_ns", true, delays->longest_ns},
    };
    return counts_json("", members, COUNT_OF(members));
}

static json_t *summary_json(const struct gcstats *stats)
{
    const struct member members[] = {
        {"elapsed_ns", stats->measure == MEASURE_TIME, stats->span},
        {"runs", stats->runs > 0, stats->runs},
        {"min_total_pause_ns", stats->runs > 0, stats->least_pause},
        {"max_total_pause_ns", stats->runs > 0, stats->most_pause},
    };
    json_t *summary =
        json_pack("{s:o, s:o}", "paused_share", share_json(true, stats->all.pause, stats->span),
                  "stalled_share",
                  share_json(stats->has_gc_log, stats->delays[DELAY_STALL].total_ns, stats->span));
    summary = json_merged(summary, rollup_json(stats, &stats->all));
    return json_merged(summary, counts_json("", members, COUNT_OF(members)));
}

json_t *gcstats_notes(const struct recording *recording)
{
    const struct recording_header *header = &recording->header;
    json_t *notes = json_array();
    for (size_t i = 0; i < recording->notes.count; i++)
        notes = json_appended(notes, json_string(recording->notes.items[i]));
    if (header->runtime != RECORDED_TOY && header->answers)
        notes = json_appended(notes, json_sprintf("%s adds to the pauses. For the program's own, "
                                                  "record with --strategy none",
                                                  header->strategy));
    if (header->surface == SURFACE_JVMTI && !recording->has_gc_log)
        notes = json_appended(
            notes, json_sprintf("JVMTI tells of pauses, and not of their generations, sizes or "
                                "reasons; one collection may be several pauses%s",
                                header->runtime == RECORDED_TOY
                                    ? ". For those, record with --set profiler.surface=clr"
                                    : ""));
    return notes;
}

json_t *gcstats_json(const struct experiment *experiment, const struct gcstats *stats)
{
    static const char *const measures[] = {[MEASURE_WORK] = "work", [MEASURE_TIME] = "time"};
    json_t *callers = json_array();
    json_t *notes =
        experiment->traits.is_fixed ? gcstats_notes(experiment->traits.recording) : json_array();
    for (size_t i = 0; i < stats->callers.count; i++)
        callers = json_appended(callers, caller_json(stats, &stats->callers.items[i]));
    return json_merged(
        json_result(experiment->source.name, experiment->seed, &experiment->settings),
        json_pack("{s:[s*], s:o, s:s?, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "warnings",
                  stats->warning, "notes", notes, "measure", measures[stats->measure], "summary",
                  summary_json(stats), "generations", generations_json(stats), "by_heaplab",
                  rollup_json(stats, &stats->own), "total", rollup_json(stats, &stats->total),
                  "stalls", stats->has_gc_log ? delays_json(stats, DELAY_STALL) : json_null(),
                  "added_by_heaplab", delays_json(stats, DELAY_BY_HEAPLAB), "induced_stacks",
                  callers, "advice", advice_json(stats)));
}

/* Of too many collections, a page keeps the longest pause in each stretch. */
static json_t *page_json(const struct experiment *experiment, const struct gcstats *stats)
{
    const struct gc_event *events = stats->events.items;
    size_t count = stats->events.count, kept = min_u64(count, MOST_ROWS_IN_A_PAGE);
    json_t *rows = json_array();
    for (size_t stretch = 0; stretch < kept; stretch++) {
        size_t longest = stretch * count / kept;
        for (size_t i = longest; i < (stretch + 1) * count / kept; i++)
            if (gc_pause(stats, &events[i]) > gc_pause(stats, &events[longest]))
                longest = i;
        rows = json_appended(rows, gc_event_json(stats, &events[longest]));
    }
    return json_merged(gcstats_json(experiment, stats),
                       json_pack("{s:o, s:o*}", "collections", rows, "collections_total",
                                 kept < count ? json_count(count) : NULL));
}

hl_status print_gcstats_data(const struct experiment *experiment, const struct gcstats *stats,
                             enum format format, FILE *out)
{
    if (format == FORMAT_HTML)
        return print_page("gcstats", page_json(experiment, stats), out);
    struct rows rows;
    if (format == FORMAT_CSV)
        rows_begin_csv(&rows, gc_event_json(stats, &(struct gc_event){0}), out);
    else
        rows_begin_json(&rows, gcstats_json(experiment, stats), "collections", out);
    for (size_t i = 0; i < stats->events.count; i++)
        rows_add(&rows, gc_event_json(stats, &stats->events.items[i]));
    return rows_end(&rows);
}
