#include "lab/run/recording_report.h"

#include "base/text.h"
#include "lab/compare/foreign_report.h"
#include "lab/run/json_result.h"

struct hl_error describe_landmark(struct landmark landmark)
{
    struct figure number = with_commas(landmark.collections);
    struct hl_error text;
    if (landmark.kind == LANDMARK_CENSUS)
        error_set(&text, "at the last census, after collection %s", number.text);
    else if (landmark.kind == LANDMARK_FULL_COLLECTION)
        error_set(&text, "after collection %s, the last full one", number.text);
    else
        error_set(&text, "or not yet collected at the end");
    return text;
}

json_t *landmark_json(struct landmark landmark)
{
    static const char *const kinds[] = {[LANDMARK_NONE] = "end",

                                        [LANDMARK_FULL_COLLECTION] = "full collection",
                                        [LANDMARK_CENSUS] = "census"};
    return json_pack("{s:s, s:o}", "kind", kinds[landmark.kind], "collection",
                     landmark.kind == LANDMARK_NONE ? json_null()
                                                    : json_count(landmark.collections));
}

static const char *truth_basis(const struct recording *recording)
{
    if (recording->header.captured & CAPTURED_RANGES)
        return "ranges";
    return recording->header.surface == SURFACE_CLR ? "weak handles" : "frees";
}

void print_derived_truth(const struct recording *recording, const struct truth *truth, FILE *out)
{
    const struct recording_header *header = &recording->header;
    print_wrapped(out, 0, "Recorded on %s with %s: %.150s",
                  header->runtime_name[0] ? header->runtime_name : "an unnamed runtime",
                  header->strategy, header->program);
    for (size_t i = 0; i < recording->notes.count; i++)
        print_wrapped(out, 0, "Note: %s.", recording->notes.items[i]);
    if (!(header->captured & (CAPTURED_ALLOCATIONS | CAPTURED_SAMPLES))) {
        print_wrapped(out, 0, "It holds collections, but no objects.");
        return;
    }
    print_wrapped(out, 0, "Truth derived from the %s: %s objects (%s) %s; %s (%s) live %s",
                  truth_basis(recording), with_commas(truth->objects_allocated).text,
                  human_bytes((double)truth->bytes_allocated).text,
                  replay_sees_everything(recording) ? "allocated" : "sampled",
                  with_commas(truth->live_objects).text,
                  human_bytes((double)truth->live_bytes).text,
                  describe_landmark(answering_point(recording)).message);
}

json_t *derived_truth_json(const struct recording *recording, json_t *truth)
{
    const char *key;
    json_t *value;
    if (!replay_sees_everything(recording))
        json_object_foreach (truth, key, value)
            json_object_set_new(truth, key, json_null());
    return json_merged(
        truth, json_pack("{s:b, s:s}", "derived", true, "derived_from", truth_basis(recording)));
}

json_t *recording_json(const struct recording *recording)
{
    static const char *const runtimes[] = {
        [RECORDED_TOY] = "toy", [RECORDED_CLR] = "clr", [RECORDED_JVM] = "jvm"};
    static const char *const parts[] = {"allocations", "ranges",     "samples",  "collections",
                                        "times",       "sites",      "threads",  "class loads",
                                        "jit",         "exceptions", "triggers", "calls"};
    const struct recording_header *header = &recording->header;
    json_t *captured = json_array(), *notes = json_array();
    for (size_t bit = 0; bit < COUNT_OF(parts); bit++)
        if (header->captured >> bit & 1)
            json_array_append_new(captured, json_string(parts[bit]));
    if (header->captured & CAPTURED_STACKS)
        json_array_append_new(captured, json_string("stacks"));
    if (header->captured & CAPTURED_GRAPH)
        json_array_append_new(captured, json_string("graph"));
    for (size_t i = 0; i < recording->notes.count; i++)
        json_array_append_new(notes, json_string(recording->notes.items[i]));
    return json_pack("{s:s, s:s, s:s, s:s, s:o, s:o, s:o, s:o, s:o, s:o}", "runtime",
                     runtimes[header->runtime], "runtime_name", header->runtime_name, "program",
                     header->program, "strategy", header->strategy, "captured", captured, "samples",
                     json_count(recording->samples), "censuses", json_count(recording->censuses),
                     "file_bytes", json_count(recording->file_bytes), "notes", notes, "as_of",
                     landmark_json(answering_point(recording)));
}

static void print_rerun_text(const struct rerun *rerun, bool timed, FILE *out)
{
    const struct recording *recording = rerun->replay.recording;
    const uint64_t *collections = rerun->replay.contract.figures.collections;
    print_derived_truth(recording, &rerun->outcome.truth, out);
    if (recording->header.surface == SURFACE_CLR)
        print_wrapped(out, 0, "%s collections (%s gen0, %s gen1, %s gen2)",
                      with_commas(finished_collections(recording)).text,
                      with_commas(collections[0]).text, with_commas(collections[1]).text,
                      with_commas(collections[2]).text);
    else
        print_wrapped(out, 0, "%s %s", with_commas(recording->collections).text,
                      recording->has_gc_log ? "collections" : "pauses");
    if (timed)
        print_wrapped(out, 0, "%s of CPU, in one run", human_time(rerun->outcome.cpu_ns).text);
}

static json_t *generation_count(const struct rerun *rerun, int generation)
{
    const struct contract *contract = &rerun->replay.contract;
    return contract->surface == SURFACE_CLR ? json_count(contract->figures.collections[generation])
                                            : json_null();
}

hl_status print_rerun(const struct rerun *rerun, bool timed, enum format format, FILE *out)
{
    const struct experiment *experiment = rerun->experiment;
    const struct recording *recording = rerun->replay.recording;
    const struct outcome *outcome = &rerun->outcome;
    if (format == FORMAT_TEXT) {
        print_rerun_text(rerun, timed, out);
        print_foreign_run(outcome, out);
        return HL_OK;
    }
    json_t *truth = json_pack("{s:o, s:o, s:o}", "objects_allocated",
                              json_count(outcome->truth.objects_allocated), "bytes_allocated",
                              json_count(outcome->truth.bytes_allocated), "live_objects",
                              json_count(outcome->truth.live_objects));
    json_t *figures = json_merged(
        derived_truth_json(recording, truth),
        json_pack("{s:o, s:o, s:o, s:o, s:s?}", "collections", json_count(outcome->collections),
                  "gen0_collections", generation_count(rerun, HL_CLR_GEN0), "gen1_collections",
                  generation_count(rerun, HL_CLR_GEN1), "gen2_collections",
                  generation_count(rerun, HL_CLR_GEN2), "warning", outcome->warning));
    if (timed)
        json_object_set_new(figures, "cpu_ns", json_count(outcome->cpu_ns));
    add_foreign_run(figures, outcome);
    if (format == FORMAT_CSV)
        return print_json_as_csv(json_pack("[o]", figures), out);
    json_object_set_new(figures, "recording", recording_json(recording));
    return print_json(
        json_merged(json_result(experiment->source.name, experiment->seed, &experiment->settings),
                    figures),
        out);
}
