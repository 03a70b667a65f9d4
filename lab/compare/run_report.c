/* What `run` prints once its source has been played. */

#include "lab/compare/report.h"
#include "lab/run/report_parts.h"

static void print_foreign_costs(const struct outcome *outcome, FILE *out)
{
    const struct hl_costs *costs = &outcome->costs;
    print_wrapped(out, 0,
                  "%s had %s callbacks and made %s calls; its own memory peaked at %s%s, and the "
                  "runtime's tables for it at %s",
                  outcome->strategy->name, with_commas(costs->callbacks).text,
                  with_commas(costs->queries).text,
                  human_bytes((double)costs->profiler_peak_bytes).text,
                  outcome->foreign->notes.memory_unknown ? "+" : "",
                  human_bytes((double)costs->runtime_peak_bytes).text);
    print_troubles(outcome, out);
}

static struct shown collections_text(const struct heap_summary *heap, uint64_t total)
{
    return formatted("%s collections (%s gen0, %s gen1, %s gen2)", with_commas(total).text,
                     with_commas(heap->collections[HL_CLR_GEN0]).text,
                     with_commas(heap->collections[HL_CLR_GEN1]).text,
                     with_commas(heap->collections[HL_CLR_GEN2]).text);
}

static void print_toy_heap(const struct outcome *outcome, FILE *out)
{
    if (outcome->warning)
        print_wrapped(out, 0, "Warning: %s.", outcome->warning);
    print_wrapped(out, 0, "%s objects (%s) allocated; %s live at the end",
                  with_commas(outcome->heap.totals.objects_allocated).text,
                  human_bytes((double)outcome->heap.totals.bytes_allocated).text,
                  with_commas(outcome->heap.totals.live_objects).text);
    print_wrapped(out, 0, "%s; the heap peaked at %s",
                  collections_text(&outcome->heap, outcome->collections).text,
                  human_bytes((double)outcome->heap.peak_bytes).text);
    if (outcome->expectations)
        print_wrapped(out, 0, "%s expectation%s held", with_commas(outcome->expectations).text,
                      outcome->expectations == 1 ? "" : "s");
}

static void print_answers(const struct question_list *questions, FILE *out)
{
    for (size_t i = 0; i < questions->all.count; i++) {
        const struct question *question = &questions->all.items[i];
        print_wrapped(out, 0, "%s", question->text);
        fputs("  ", out);
        print_wrapped(out, 2, "%s", answer_text(question, question->right).text);
    }
}

static void print_recorded_heap(const struct recording *recording, const struct outcome *outcome,
                                FILE *out)
{
    print_derived_truth(recording, &outcome->heap.totals, out);
    if (outcome->heap.has_generations)
        print_wrapped(out, 0, "%s",
                      collections_text(&outcome->heap, finished_collections(recording)).text);
    else
        print_wrapped(out, 0, "%s %s", with_commas(recording->collections).text,
                      recording->has_gc_log ? "collections" : "pauses");
}

/* These are some of the columns that `compare` gives. */
static void describe_foreign_costs(struct row row, const struct outcome *outcome)
{
    static const char *const keys[] = {
        "callbacks",     "queries", "runtime_visits", "runtime_peak_bytes", "profiler_peak_bytes",
        "unimplemented", "refused", "misuse",         "unrepeatable",       "note"};
    struct writer writer;
    describe_outcome(begin_json(&writer, NULL), outcome);
    json_t *all = take_json(&writer);
    COLUMN(row, "profiler", AS_TEXT(outcome->strategy->name));
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        COLUMN(row, keys[i], AS_JSON(json_incref(json_object_get(all, keys[i]))));
    json_decref(all);
}

static void describe_run(struct row row, const struct recording *recording,
                         const struct outcome *outcome, bool timed)
{
    bool sampled = recording && !replay_sees_everything(recording);
    COLUMN(row, "objects_allocated", AS_COUNT(outcome->heap.totals.objects_allocated),
           .unknown = sampled);
    COLUMN(row, "bytes_allocated", AS_BYTES(outcome->heap.totals.bytes_allocated),
           .unknown = sampled);
    COLUMN(row, "live_objects", AS_COUNT(outcome->heap.totals.live_objects), .unknown = sampled);
    if (recording)
        describe_derivation(row, recording);
    COLUMN(row, "collections", AS_COUNT(outcome->collections));
    for (int generation = HL_CLR_GEN0; generation <= HL_CLR_GEN2; generation++)
        COLUMN(row, formatted("gen%d_collections", generation).text,
               AS_COUNT(outcome->heap.collections[generation]),
               .unknown = !outcome->heap.has_generations);
    if (!recording)
        COLUMN(row, "heap_peak_bytes", AS_BYTES(outcome->heap.peak_bytes));
    COLUMN(row, "warning", AS_TEXT(outcome->warning));
    if (timed)
        COLUMN(row, "cpu_ns", AS_TIME(outcome->cpu_ns));
    if (outcome->foreign)
        describe_foreign_costs(row, outcome);
}

hl_status print_run(const struct experiment *experiment, const struct outcome *outcome,
                    const struct question_list *questions, bool timed, enum format format,
                    FILE *out)
{
    const struct recording *recording = experiment->traits.recording;
    if (format == FORMAT_TEXT) {
        print_answers(questions, out);
        if (recording)
            print_recorded_heap(recording, outcome, out);
        else
            print_toy_heap(outcome, out);
        if (timed)
            print_wrapped(out, 0, "%s of CPU, in one run", human_time(outcome->cpu_ns).text);
        if (outcome->foreign)
            print_foreign_costs(outcome, out);
        return HL_OK;
    }
    struct writer writer;
    struct row row = format == FORMAT_CSV ? next_row(begin_csv(&writer, out))
                                          : begin_result(&writer, experiment, out);
    describe_run(row, recording, outcome, timed);
    if (format == FORMAT_JSON && recording)
        COLUMN(row, "recording", AS_JSON(recording_json(recording)));
    if (format == FORMAT_JSON && questions->all.count)
        COLUMN(row, "questions", AS_JSON(questions_json(questions)));
    return finish_writing(&writer);
}
