#include "lab/report/live.h"

#include "lab/report/recording.h"
#include "lab/report/table.h"

#include <math.h>

static uint64_t rounded(double value)
{
    return (uint64_t)(fmin(value, 0x1p62) + 0.5);
}

static hl_status print_text(const struct experiment *experiment, const struct live_set *set,
                            FILE *out)
{
    const struct hl_live *total = &set->total;
    if (set->samples_only)
        print_wrapped(out, 0,
                      "%s, by %s: %s samples live %s. They have no weights, so the rows count "
                      "samples, not the heap.",
                      experiment->source.name, set->strategy, with_commas(total->tracked).text,
                      describe_landmark(set->as_of).message);
    else
        print_wrapped(out, 0, "%s, by %s: %s%s objects (%s) live %s", experiment->source.name,
                      set->strategy, set->estimates ? "about " : "",
                      with_commas(rounded(total->objects)).text, human_bytes(total->bytes).text,
                      describe_landmark(set->as_of).message);
    if (set->estimates && !set->samples_only)
        print_wrapped(out, 0, "Estimated from %s samples; the 95%% interval is %s - %s.",
                      with_commas(total->tracked).text, human_bytes(total->low).text,
                      human_bytes(total->high).text);
    if (set->warning && !experiment->recorded)
        print_wrapped(out, 0, "Warning: %s.", set->warning);
    if (set->types.count == 0)
        return HL_OK;

    struct table table = {0};
    table_cells(&table, "objects|bytes|share|type");
    table_end_row(&table);
    for (size_t i = 0; i < set->types.count; i++) {
        const struct census_row *row = &set->types.items[i];
        table_cell(&table, "%s", with_commas(rounded(row->objects)).text);
        table_cell(&table, "%s", human_bytes(row->bytes).text);
        table_cell(&table, "%.1f%%", 100 * row->bytes / fmax(total->bytes, 1));
        table_cell(&table, "%s", row->type);
    }
    fputc('\n', out);
    return table_print_text(&table, "rrrl", out);
}

static json_t *total_json(const struct live_set *set, double value)
{
    return set->samples_only ? json_null() : json_count(rounded(value));
}

static json_t *types_json(const struct live_set *set)
{
    json_t *types = json_array();
    for (size_t i = 0; i < set->types.count; i++) {
        const struct census_row *row = &set->types.items[i];
        json_t *entry =
            json_pack("{s:s, s:o, s:o}", "type", row->type, "objects",
                      json_count(rounded(row->objects)), "bytes", json_count(rounded(row->bytes)));
        if (json_array_append_new(types, entry) != 0) {
            json_decref(types);
            return NULL;
        }
    }
    return types;
}

hl_status print_live(const struct experiment *experiment, const struct live_set *set,
                     enum format format, FILE *out)
{
    if (format == FORMAT_TEXT)
        return print_text(experiment, set, out);
    if (format == FORMAT_CSV && set->types.count == 0) {
        fputs("type,objects,bytes\n", out);
        return HL_OK;
    }
    if (format == FORMAT_CSV)
        return print_json_as_csv(types_json(set), out);
    const struct hl_live *total = &set->total;
    json_t *answer =
        json_pack("{s:[s*], s:b, s:s, s:o, s:b, s:o, s:o, s:o, s:o, s:o}", "warnings", set->warning,
                  "samples_only", set->samples_only, "strategy", set->strategy, "as_of",
                  landmark_json(set->as_of), "estimate", set->estimates, "live_objects",
                  total_json(set, total->objects), "live_bytes", total_json(set, total->bytes),
                  "live_bytes_low", total_json(set, total->low), "live_bytes_high",
                  total_json(set, total->high), "types", types_json(set));
    return print_json(
        json_merged(json_result(experiment->source.name, experiment->seed, &experiment->settings),
                    answer),
        out);
}
