/* A comparison as a whole: its sentences, its JSON result and its CSV rows. */
#include "lab/compare/report.h"

#include "lab/run/report_parts.h"

#include <inttypes.h>
#include <math.h>

/* The settings that were assigned, each as KEY=VALUE after the separator. */
static struct hl_error describe_assigned(const struct settings *settings, const char *separator)
{
    struct hl_error text = {""};
    for (const struct setting_value *each = settings->values;
         each < settings->values + settings->count; each++)
        if (each->assigned)
            error_append(&text, "%s%s=%s", separator, each->setting->key,
                         setting_format(each->setting, each->value).text);
    return text;
}

struct hl_error describe_trouble(const struct entrant *entrant)
{
    struct hl_error text = {""};
    const json_t *json = entrant->json;
    if (!*text_of(json, "note"))
        return text;
    uint64_t allocations = rounded(number_of(json, "stopped_after_objects"));
    error_set(&text, "%s ", entrant->name);
    if (entrant->verdict == VERDICT_WRONG)
        error_append(&text, "is wrong");
    else if (entrant->stopped && entrant->foreign && allocations == 0)
        error_append(&text, "did not finish");
    else if (entrant->stopped)
        error_append(&text, "stopped after %s allocations, while tracking %s objects",
                     with_commas(allocations).text,
                     with_commas(rounded(number_of(json, "stopped_tracking_objects"))).text);
    else
        error_append(&text, "cannot run here");
    error_append(&text, ": %s.", text_of(json, "note"));
    return text;
}

void print_foreign_remarks(const struct entrant *entrant, FILE *out)
{
    static const struct {
        const char *key, *before_name, *after_name;
    } remarks[] = {{"unimplemented", "", "asked for what is not implemented here"},
                   {"refused", "", "made calls that were refused"},
                   {"unrepeatable", "Another run of ", "may differ"},
                   {"misuse", "", "misused the runtime"}};
    for (size_t i = 0; i < COUNT_OF(remarks); i++)
        if (*text_of(entrant->json, remarks[i].key))
            print_wrapped(out, 0, "%s%s %s: %s.", remarks[i].before_name, entrant->name,
                          remarks[i].after_name, text_of(entrant->json, remarks[i].key));
}

void print_troubles(const struct outcome *outcome, FILE *out)
{
    struct writer writer;
    describe_outcome(begin_json(&writer, NULL), outcome);
    json_t *json = take_json(&writer);
    struct entrant entrant = entrant_of(json);
    if (outcome->note.message[0])
        print_wrapped(out, 0, "%s", describe_trouble(&entrant).message);
    print_foreign_remarks(&entrant, out);
    json_decref(json);
}

void print_sentences(const json_t *list, FILE *out)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        print_wrapped(out, 0, "%s", json_string_value(json_array_get(list, i)));
}

void explain_plus_sign(FILE *out)
{
    print_wrapped(out, 0,
                  "The work inside an unmodified binary cannot be counted, so the binary is left "
                  "out of the ranking. A + marks a figure of which part is unknown.");
}

static void print_heading(const struct comparison *comparison, FILE *out)
{
    const struct truth *truth = &comparison->truth;
    print_wrapped(out, 0, "%s, seed %" PRIu64 "%s", comparison->source, comparison->seed,
                  describe_assigned(comparison->settings, ", ").message);
    if (comparison->recording)
        print_derived_truth(comparison->recording, truth, out);
    else
        print_wrapped(out, 0, "%s objects (%s) allocated; %s (%s) live at the end",
                      with_commas(truth->objects_allocated).text,
                      human_bytes((double)truth->bytes_allocated).text,
                      with_commas(truth->live_objects).text,
                      human_bytes((double)truth->live_bytes).text);
    if (!isnan(comparison->survival))
        print_wrapped(
            out, 0, "%.1f%% of gen0's bytes survived a collection%s", 100 * comparison->survival,
            isnan(comparison->objects_per_range)
                ? ""
                : formatted("; a range had %.1f objects on average", comparison->objects_per_range)
                      .text);
    if (comparison->warning && !comparison->recording)
        print_wrapped(out, 0, "Warning: %s.", comparison->warning);
}

static void print_remarks_on(const struct outcome *outcome, const struct standings *standings,
                             const struct entrant *entrant, FILE *out)
{
    const struct lookup_results *lookups = &outcome->lookups;
    if (outcome->note.message[0])
        print_wrapped(out, 0, "%s", describe_trouble(entrant).message);
    else if (outcome->answered && !outcome->totals)
        print_wrapped(out, 0, "%s holds %s samples, which have no weights and give no totals.",
                      entrant->name, with_commas(outcome->live.tracked).text);
    else if (outcome->totals && !outcome->foreign && why_unranked(standings, entrant))
        print_wrapped(out, 0, "%s %s, so it is left out of the ranking.", entrant->name,
                      why_unranked(standings, entrant));
    if (outcome->timing.did_other_job || outcome->simulation.did_other_job)
        print_wrapped(out, 0,
                      "%s gave another answer or did other work with the referee off, so it is not "
                      "ranked by CPU.",
                      entrant->name);
    if (entrant->missed_lookups)
        print_wrapped(out, 0,
                      "%s had an id for only %s of the %s objects that were looked up, so it is "
                      "not ranked by CPU.",
                      entrant->name, with_commas(lookups->answered).text,
                      with_commas(lookups->asked).text);
    print_foreign_remarks(entrant, out);
}

static void print_remarks(const struct comparison *comparison, const struct document *document,
                          FILE *out)
{
    struct standings standings;
    read_standings(document->json, &standings);
    bool has_foreign = false;
    entrant_set diverged = 0;
    for (size_t i = 0; i < comparison->count; i++) {
        const struct outcome *outcome = &comparison->outcomes[i];
        print_remarks_on(outcome, &standings, &standings.entrants[i], out);
        has_foreign |= outcome->foreign && has_figures(outcome);
        if (outcome->verdict == VERDICT_EXACT &&
            outcome->truth.live_objects != comparison->truth.live_objects)
            diverged |= 1U << i;
    }
    if (has_foreign)
        explain_plus_sign(out);
    struct hl_error names = {""};
    append_names(&names, &standings, diverged);
    if (diverged)
        print_wrapped(out, 0,
                      "Under %s, collections fell at other moments, which this program can see "
                      "through weak handles or finalizers, so other objects were alive at the end.",
                      names.message);
}

hl_status print_comparison_text(const struct comparison *comparison,
                                const struct document *document, bool details, FILE *out)
{
    print_heading(comparison, out);
    TRY(print_outcome_tables(comparison, details, out));
    for (size_t i = 0; i < comparison->count; i++)
        if (comparison->outcomes[i].accuracy)
            TRY(print_accuracy(&comparison->outcomes[i], out));
    fputc('\n', out);
    print_remarks(comparison, document, out);
    print_sentences(json_object_get(document->json, "conclusion"), out);
    return HL_OK;
}

/* A recording that holds only samples gives no totals. `live_prefix` goes before the live keys. */
static void describe_truth(struct row row, const struct comparison *comparison,
                           const char *live_prefix)
{
    const struct truth *truth = &comparison->truth;
    bool sampled = comparison->recording && !replay_sees_everything(comparison->recording);
    struct row live = with_prefix(row, live_prefix);
    COLUMN(row, "objects_allocated", AS_COUNT(truth->objects_allocated), .unknown = sampled);
    COLUMN(row, "bytes_allocated", AS_BYTES(truth->bytes_allocated), .unknown = sampled);
    COLUMN(live, "live_objects", AS_COUNT(truth->live_objects), .unknown = sampled);
    COLUMN(live, "live_bytes", AS_BYTES(truth->live_bytes), .unknown = sampled);
    if (comparison->recording)
        describe_derivation(row, comparison->recording);
    COLUMN(row, "survival", AS_SHARE(comparison->survival));
    COLUMN(row, "objects_per_range", AS_RATIO(comparison->objects_per_range));
}

static void describe_time(struct row row, const struct outcome *outcome)
{
    json_t *samples = json_array();
    for (unsigned run = 0; run < outcome->timing.runs; run++)
        samples = json_appended(samples, json_count(outcome->timing.samples_ns[run]));
    describe_timing(row, outcome);
    COLUMN(row, "samples_ns", AS_JSON(samples));
}

static void describe_simulation(struct row row, const struct simulation *counts)
{
    COLUMN(row, "instructions", AS_COUNT(counts->instructions));
    COLUMN(row, "first_level_misses", AS_COUNT(counts->first_level_misses));
    COLUMN(row, "last_level_misses", AS_COUNT(counts->last_level_misses));
    COLUMN(row, "mispredictions", AS_COUNT(counts->mispredictions));
    COLUMN(row, "same_job", AS_FLAG(!counts->did_other_job));
}

void describe_findings(struct row result, const struct comparison *comparison)
{
    describe_warning(result, comparison->warning);
    if (comparison->recording)
        COLUMN(result, "recording", AS_JSON(recording_json(comparison->recording)));
    describe_truth(nested_row(result, "truth"), comparison, NULL);
    nested_row(result, "winners"); /* keeps its place for document_conclude */
    struct rows strategies = nested_rows(result, "strategies");
    for (size_t i = 0; i < comparison->count; i++) {
        const struct outcome *outcome = &comparison->outcomes[i];
        struct row row = next_row(strategies);
        describe_outcome(row, outcome);
        if (outcome->timing.runs)
            describe_time(nested_row(row, "time"), outcome);
        if (comparison->simulated)
            describe_cycles(row, outcome);
        if (outcome->simulation.instructions)
            describe_simulation(nested_row(row, "cachegrind"), &outcome->simulation);
        describe_answers(nested_row(row, "answers"), outcome->strategy);
        if (outcome->accuracy)
            describe_accuracy(nested_row(row, "accuracy"), outcome->accuracy);
    }
}

void describe_flat_outcome(struct row row, const struct comparison *comparison,
                           const struct outcome *outcome)
{
    struct hl_error assigned = describe_assigned(comparison->settings, " ");
    bool seeded = false;
    for (size_t i = 0; i < comparison->count; i++)
        seeded |= comparison->outcomes[i].accuracy != NULL;
    describe_outcome(row, outcome);
    COLUMN(row, "source", AS_TEXT(comparison->source));
    COLUMN(row, "seed", AS_JSON(json_count(comparison->seed)));
    COLUMN(row, "warning", AS_TEXT(comparison->warning));
    describe_truth(row, comparison, "true_");
    describe_answers(row, outcome->strategy);
    COLUMN(row, "version", AS_TEXT(hl_version()));
    COLUMN(row, "settings", AS_TEXT(assigned.message + (assigned.message[0] == ' ')));
    if (seeded)
        describe_total_accuracy(row, outcome->accuracy);
    if (comparison->timed)
        describe_timing(row, outcome);
    if (comparison->simulated)
        describe_cycles(row, outcome);
}

json_t *comparison_json(const struct comparison *comparison)
{
    struct writer writer;
    struct row result = begin_json(&writer, NULL);
    add_members(result, json_result(comparison->source, comparison->seed, comparison->settings));
    describe_findings(result, comparison);
    return take_json(&writer);
}

hl_status print_comparison_csv(const struct comparison *comparison, FILE *out)
{
    struct writer writer;
    struct rows rows = begin_csv(&writer, out);
    for (size_t i = 0; i < comparison->count; i++)
        describe_flat_outcome(next_row(rows), comparison, &comparison->outcomes[i]);
    return finish_writing(&writer);
}
