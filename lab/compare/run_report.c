#include "lab/compare/run_report.h"

#include "lab/compare/comparison.h"
#include "lab/run/json_result.h"
#include "lab/run/recording_report.h"

/* What the report needs of a run, whether it was on the toy or a replay. */
struct run_summary {
    const struct experiment *experiment;
    const struct outcome *outcome;
    const struct recording *recording; /* NULL on the toy */
    bool timed, has_generations;
    struct truth totals;
    uint64_t collections[HL_GEN2 + 1];      /* by the oldest generation that they took in */
    uint64_t heap_peak_bytes, expectations; /* only on the toy */
};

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
    if (outcome->note.message[0])
        print_wrapped(out, 0, "%s", describe_trouble(outcome).message);
    print_foreign_remarks(outcome, out);
}

static struct shown collections_text(const struct run_summary *run, uint64_t total)
{
    return formatted("%s collections (%s gen0, %s gen1, %s gen2)", with_commas(total).text,
                     with_commas(run->collections[HL_GEN0]).text,
                     with_commas(run->collections[HL_GEN1]).text,
                     with_commas(run->collections[HL_GEN2]).text);
}

static void print_toy_heap(const struct run_summary *run, FILE *out)
{
    if (run->outcome->warning)
        print_wrapped(out, 0, "Warning: %s.", run->outcome->warning);
    print_wrapped(out, 0, "%s objects (%s) allocated; %s live at the end",
                  with_commas(run->totals.objects_allocated).text,
                  human_bytes((double)run->totals.bytes_allocated).text,
                  with_commas(run->totals.live_objects).text);
    print_wrapped(out, 0, "%s; the heap peaked at %s",
                  collections_text(run, run->outcome->collections).text,
                  human_bytes((double)run->heap_peak_bytes).text);
    if (run->expectations)
        print_wrapped(out, 0, "%s expectation%s held", with_commas(run->expectations).text,
                      run->expectations == 1 ? "" : "s");
}

static void print_recorded_heap(const struct run_summary *run, FILE *out)
{
    const struct recording *recording = run->recording;
    print_derived_truth(recording, &run->totals, out);
    if (run->has_generations)
        print_wrapped(out, 0, "%s", collections_text(run, finished_collections(recording)).text);
    else
        print_wrapped(out, 0, "%s %s", with_commas(recording->collections).text,
                      recording->has_gc_log ? "collections" : "pauses");
}

/* These are some of the columns that `compare` gives. */
static void describe_foreign_costs(struct row row, const struct outcome *outcome)
{
    static const char *const keys[] = {
        "callbacks",           "queries",       "runtime_visits", "runtime_peak_bytes",
        "profiler_peak_bytes", "unimplemented", "misuse",         "note"};
    struct writer writer;
    describe_outcome(begin_json(&writer, NULL), outcome);
    json_t *all = take_json(&writer);
    COLUMN(row, "profiler", AS_TEXT(outcome->strategy->name));
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        COLUMN(row, keys[i], AS_JSON(json_incref(json_object_get(all, keys[i]))));
    json_decref(all);
}

static void describe_run(struct row row, const struct run_summary *run)
{
    bool sampled = run->recording && !replay_sees_everything(run->recording);
    COLUMN(row, "objects_allocated", AS_COUNT(run->totals.objects_allocated), .unknown = sampled);
    COLUMN(row, "bytes_allocated", AS_BYTES(run->totals.bytes_allocated), .unknown = sampled);
    COLUMN(row, "live_objects", AS_COUNT(run->totals.live_objects), .unknown = sampled);
    if (run->recording)
        describe_derivation(row, run->recording);
    COLUMN(row, "collections", AS_COUNT(run->outcome->collections));
    for (int generation = HL_GEN0; generation <= HL_GEN2; generation++)
        COLUMN(row, formatted("gen%d_collections", generation).text,
               AS_COUNT(run->collections[generation]), .unknown = !run->has_generations);
    if (!run->recording)
        COLUMN(row, "heap_peak_bytes", AS_BYTES(run->heap_peak_bytes));
    COLUMN(row, "warning", AS_TEXT(run->outcome->warning));
    if (run->timed)
        COLUMN(row, "cpu_ns", AS_TIME(run->outcome->cpu_ns));
    if (run->outcome->foreign)
        describe_foreign_costs(row, run->outcome);
}

static hl_status print_summary(const struct run_summary *run, enum format format, FILE *out)
{
    if (format == FORMAT_TEXT) {
        (run->recording ? print_recorded_heap : print_toy_heap)(run, out);
        if (run->timed)
            print_wrapped(out, 0, "%s of CPU, in one run", human_time(run->outcome->cpu_ns).text);
        if (run->outcome->foreign)
            print_foreign_costs(run->outcome, out);
        return HL_OK;
    }
    struct writer writer;
    struct row row = format == FORMAT_CSV ? next_row(begin_csv(&writer, out))
                                          : begin_result(&writer, run->experiment, out);
    describe_run(row, run);
    if (format == FORMAT_JSON && run->recording)
        COLUMN(row, "recording", AS_JSON(recording_json(run->recording)));
    return finish_writing(&writer);
}

hl_status print_run(const struct trial *trial, bool timed, enum format format, FILE *out)
{
    const struct outcome *outcome = &trial->outcome;
    struct hl_vm_stats stats = {.size = sizeof stats};
    hl_vm_get_stats(trial->vm, &stats);
    uint64_t full = stats.collections[HL_GEN2], middle = stats.collections[HL_GEN1] - full;
    struct run_summary run = {trial->experiment,
                              outcome,
                              .timed = timed,
                              .has_generations = true,
                              .totals = {outcome->truth.objects_allocated, stats.allocated_bytes},
                              .collections = {outcome->collections - middle - full, middle, full},
                              .heap_peak_bytes = stats.peak_region_bytes,
                              .expectations = trial->player.expectations};
    for (int generation = HL_GEN0; generation < HL_GENERATIONS; generation++)
        run.totals.live_objects += stats.objects_after[generation];
    return print_summary(&run, format, out);
}

hl_status print_rerun(const struct rerun *rerun, bool timed, enum format format, FILE *out)
{
    const struct contract *contract = &rerun->replay.contract;
    struct run_summary run = {rerun->experiment,
                              &rerun->outcome,
                              rerun->replay.recording,
                              timed,
                              .has_generations = contract->surface == SURFACE_CLR,
                              .totals = rerun->outcome.truth};
    for (int generation = HL_GEN0; generation <= HL_GEN2; generation++)
        run.collections[generation] = contract->figures.collections[generation];
    return print_summary(&run, format, out);
}
