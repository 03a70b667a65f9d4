#include "lab/compare/run_report.h"

#include "base/text.h"
#include "lab/compare/foreign_report.h"
#include "lab/run/json_result.h"

hl_status print_run(const struct trial *trial, bool timed, enum format format, FILE *out)
{
    const struct experiment *experiment = trial->experiment;
    const struct outcome *outcome = &trial->outcome;
    struct hl_vm_stats stats = {.size = sizeof stats};
    hl_vm_get_stats(trial->vm, &stats);
    uint64_t full = stats.collections[HL_GEN2], middle = stats.collections[HL_GEN1] - full;
    uint64_t young = outcome->collections - middle - full, live = 0;
    for (int generation = HL_GEN0; generation < HL_GENERATIONS; generation++)
        live += stats.objects_after[generation];

    if (format == FORMAT_TEXT) {
        if (outcome->warning)
            print_wrapped(out, 0, "Warning: %s.", outcome->warning);
        print_wrapped(out, 0, "%s objects (%s) allocated; %s live at the end",
                      with_commas(outcome->truth.objects_allocated).text,
                      human_bytes((double)stats.allocated_bytes).text, with_commas(live).text);
        print_wrapped(out, 0, "%s collections (%s gen0, %s gen1, %s gen2); the heap peaked at %s",
                      with_commas(outcome->collections).text, with_commas(young).text,
                      with_commas(middle).text, with_commas(full).text,
                      human_bytes((double)stats.peak_region_bytes).text);
        if (trial->player.expectations)
            print_wrapped(out, 0, "%s expectation%s held",
                          with_commas(trial->player.expectations).text,
                          trial->player.expectations == 1 ? "" : "s");
        if (timed)
            print_wrapped(out, 0, "%s of CPU, in one run", human_time(outcome->cpu_ns).text);
        print_foreign_run(outcome, out);
        return HL_OK;
    }

    json_t *figures = json_pack(
        "{s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:s?}", "objects_allocated",
        json_count(outcome->truth.objects_allocated), "bytes_allocated",
        json_count(stats.allocated_bytes), "live_objects", json_count(live), "collections",
        json_count(outcome->collections), "gen0_collections", json_count(young), "gen1_collections",
        json_count(middle), "gen2_collections", json_count(full), "heap_peak_bytes",
        json_count(stats.peak_region_bytes), "warning", outcome->warning);
    if (timed)
        json_object_set_new(figures, "cpu_ns", json_count(outcome->cpu_ns));
    add_foreign_run(figures, outcome);
    if (format == FORMAT_CSV)
        return print_json_as_csv(json_pack("[o]", figures), out);
    return print_json(
        json_merged(json_result(experiment->source.name, experiment->seed, &experiment->settings),
                    figures),
        out);
}
