/* A comparison as JSON and CSV. Users' scripts and stored baselines rely on these keys. */
#include "lab/compare/accuracy_report.h"
#include "lab/compare/comparison.h"
#include "lab/run/abilities.h"
#include "lab/run/json_result.h"
#include "lab/run/recording_report.h"

#include <inttypes.h>

static json_t *answer(const struct outcome *outcome, double value)
{
    return outcome->totals ? json_count((uint64_t)(value + 0.5)) : json_null();
}

static json_t *text_or_null(const char *text)
{
    return text && *text ? json_string(text) : json_null();
}

static json_t *count_if(bool known, uint64_t count)
{
    return known ? json_count(count) : json_null();
}

json_t *outcome_json(const struct outcome *outcome)
{
    const struct foreign_report *foreign = outcome->foreign;
    bool own_known = !foreign || !foreign->notes.memory_unknown;
    const struct hl_costs *costs = &outcome->costs;
    const struct {
        const char *key;
        json_t *value;
    } members[] = {
        {"name", json_string(outcome->strategy->name)},
        {"verdict", json_string(verdict_name(outcome->verdict))},
        {"surface", text_or_null(outcome->surface)},
        {"live_objects", answer(outcome, outcome->live.objects)},
        {"live_bytes", answer(outcome, outcome->live.bytes)},
        {"live_bytes_low", answer(outcome, outcome->live.low)},
        {"live_bytes_high", answer(outcome, outcome->live.high)},
        {"tracked_objects", outcome->answered ? json_count(outcome->live.tracked) : json_null()},
        {"own_run_live_objects", json_count(outcome->truth.live_objects)},
        {"own_run_live_bytes", json_count(outcome->truth.live_bytes)},
        {"memory_peak_bytes", count_if(own_known, costs->peak_bytes)},
        {"heap_overhead_bytes", json_count(costs->tag_bytes)},
        {"heap_overhead_peak_bytes", json_count(costs->tag_peak_bytes)},
        {"runtime_bytes", json_count(costs->runtime_bytes)},
        {"runtime_peak_bytes", json_count(costs->runtime_peak_bytes)},
        {"profiler_bytes", count_if(own_known, costs->profiler_bytes)},
        {"profiler_peak_bytes", count_if(own_known, costs->profiler_peak_bytes)},
        {"identity_bytes", count_if(!foreign, costs->identity_bytes)},
        {"collections", json_count(outcome->collections)},
        {"work", json_count(work_of(costs))},
        {"callbacks", json_count(costs->callbacks)},
        {"queries", json_count(costs->queries)},
        {"runtime_visits", json_count(costs->visits)},
        {"entries_touched", count_if(!foreign, costs->touched)},
        {"checks", json_count(outcome->checks)},
        {"event_digest", json_sprintf("%016" PRIx64, outcome->digest)},
        {"stopped_after_objects", outcome->stopped ? json_count(outcome->stopped_at) : json_null()},
        {"stopped_tracking_objects",
         outcome->stopped ? json_count(outcome->stopped_tracking) : json_null()},
        {"note", text_or_null(outcome->note.message)},
        {"unimplemented", text_or_null(foreign ? foreign->notes.unimplemented.message : NULL)},
        {"misuse", text_or_null(foreign ? foreign->misuse.message : NULL)},
    };
    json_t *object = json_object();
    for (size_t i = 0; i < sizeof members / sizeof *members; i++)
        json_object_set_new(object, members[i].key, members[i].value);
    return object;
}

static json_t *timing_json(const struct timing *timing)
{
    if (!timing->runs)
        return json_pack("{s:n, s:n, s:n, s:n, s:n}", "cpu_ns", "ratio", "min_ns", "max_ns",
                         "runs");
    return json_pack("{s:o, s:f, s:o, s:o, s:i}", "cpu_ns", json_count(timing->median_ns), "ratio",
                     timing->ratio, "min_ns", json_count(timing->min_ns), "max_ns",
                     json_count(timing->max_ns), "runs", (int)timing->runs);
}

static json_t *truth_json(const struct comparison *comparison, const char *live_objects_key,
                          const char *live_bytes_key)
{
    const struct truth *truth = &comparison->truth;
    json_t *totals =
        json_pack("{s:o, s:o, s:o, s:o}", "objects_allocated", json_count(truth->objects_allocated),
                  "bytes_allocated", json_count(truth->bytes_allocated), live_objects_key,
                  json_count(truth->live_objects), live_bytes_key, json_count(truth->live_bytes));
    return comparison->recording ? derived_truth_json(comparison->recording, totals) : totals;
}

json_t *comparison_findings(const struct comparison *comparison)
{
    json_t *strategies = json_array(), *warnings = json_array();
    for (size_t i = 0; i < comparison->count; i++) {
        const struct outcome *outcome = &comparison->outcomes[i];
        json_t *entry = outcome_json(outcome);
        if (outcome->timing.runs)
            json_object_set_new(entry, "time", timing_json(&outcome->timing));
        json_object_set_new(entry, "answers", abilities_json(outcome->strategy));
        if (outcome->accuracy)
            json_object_set_new(entry, "accuracy", accuracy_json(outcome->accuracy));
        json_array_append_new(strategies, entry);
    }
    if (comparison->warning)
        json_array_append_new(warnings, json_string(comparison->warning));
    return json_pack("{s:o, s:o*, s:o, s:o}", "warnings", warnings, "recording",
                     comparison->recording ? recording_json(comparison->recording) : NULL, "truth",
                     truth_json(comparison, "live_objects", "live_bytes"), "strategies",
                     strategies);
}

json_t *comparison_json(const struct comparison *comparison)
{
    return json_merged(json_result(comparison->source, comparison->seed, comparison->settings),
                       comparison_findings(comparison));
}

json_t *comparison_rows(const struct comparison *comparison)
{
    bool seeded = false;
    for (size_t i = 0; i < comparison->count; i++)
        seeded |= comparison->outcomes[i].accuracy != NULL;
    struct hl_error assigned = describe_assigned(comparison->settings, " ");
    json_t *rows = json_array();
    for (size_t i = 0; i < comparison->count; i++) {
        const struct outcome *outcome = &comparison->outcomes[i];
        json_t *row = json_merged(outcome_json(outcome),
                                  json_pack("{s:s, s:o, s:o}", "source", comparison->source, "seed",
                                            json_count(comparison->seed), "warning",
                                            text_or_null(comparison->warning)));
        row = json_merged(row, truth_json(comparison, "true_live_objects", "true_live_bytes"));
        row = json_merged(row, abilities_json(outcome->strategy));
        row = json_merged(row, json_pack("{s:s, s:s}", "version", hl_version(), "settings",
                                         assigned.message + (assigned.message[0] == ' ')));
        if (seeded)
            row = json_merged(row, accuracy_columns(outcome->accuracy));
        if (comparison->timed)
            row = json_merged(row, timing_json(&outcome->timing));
        if (json_array_append_new(rows, row) != 0) {
            json_decref(rows);
            return NULL;
        }
    }
    return rows;
}
