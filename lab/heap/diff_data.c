/* A diff as JSON and CSV. What cannot be known is null. */
#include "lab/heap/amounts.h"
#include "lab/heap/diff_report.h"
#include "lab/run/json_result.h"

static const char *const part_names[] = {"before", "after", "new", "survived", "died"};

static json_t *with_figure(json_t *row, enum diff_part part, const char *name, double value)
{
    char key[32];
    snprintf(key, sizeof key, "%s_%s", part_names[part], name);
    return json_merged(row, json_pack("{s:o}", key, json_rounded(value)));
}

static json_t *with_part(json_t *entry, const struct diff *diff, const struct diff_row *row,
                         enum diff_part part)
{
    const struct tally *tally = &row->parts[part];
    bool known = diff->identity || part < PART_NEW;
    struct hl_live interval = interval_of(tally);
    entry = with_figure(entry, part, "objects", known ? tally->objects : NAN);
    entry = with_figure(entry, part, "bytes", known ? tally->bytes : NAN);
    if (!witness_has_intervals(&diff->witness))
        return entry;
    if (tally->bytes == 0 && !is_known_exactly(diff, row, part))
        interval.high = diff->identity ? diff->unseen_bytes : NAN;
    entry = with_figure(entry, part, "bytes_low", known ? interval.low : NAN);
    return with_figure(entry, part, "bytes_high", known ? interval.high : NAN);
}

static json_t *figures_json(const struct diff *diff, const struct diff_row *row)
{
    const struct tally *before = &row->parts[PART_BEFORE], *after = &row->parts[PART_AFTER];
    json_t *entry = json_object();
    for (enum diff_part part = PART_BEFORE; part < DIFF_PARTS; part++)
        entry = with_part(entry, diff, row, part);
    json_t *steadiness =
        isnan(row->steadiness) ? json_null() : json_real(round(row->steadiness * 1000) / 1000);
    return json_merged(
        entry, json_pack("{s:I, s:I, s:o}", "net_objects",
                         (json_int_t)rounded(after->objects) - (json_int_t)rounded(before->objects),
                         "net_bytes",
                         (json_int_t)rounded(after->bytes) - (json_int_t)rounded(before->bytes),
                         "steadiness", steadiness));
}

static json_t *group_json(const struct diff *diff, const struct diff_row *row)
{
    json_t *rank = json_null();
    for (size_t i = 0; i < diff->suspects.count; i++)
        if (diff->suspects.items[i].type == row->type && diff->suspects.items[i].site == row->site)
            rank = json_count(i + 1);
    json_t *entry = json_pack("{s:s, s:s?}", "type", row->type, "site", row->site);
    return json_merged(json_merged(entry, figures_json(diff, row)),
                       json_pack("{s:o}", "suspect", rank));
}

static json_t *type_json(const struct diff *diff, const struct diff_row *row)
{
    return json_merged(json_pack("{s:s}", "type", row->type), figures_json(diff, row));
}

static json_t *suspect_json(const struct diff *diff, const struct diff_row *row)
{
    return json_merged(group_json(diff, row),
                       json_pack("{s:o}", "frames", stack_json(&diff->glossary, row->stack)));
}

static json_t *rows_json(const struct diff *diff, const diff_rows *rows,
                         json_t *(*row_json)(const struct diff *diff, const struct diff_row *row))
{
    json_t *list = json_array();
    for (size_t i = 0; i < rows->count; i++)
        list = json_appended(list, row_json(diff, &rows->items[i]));
    return list;
}

static json_t *diff_json(const struct experiment *experiment, const struct diff *diff)
{
    const struct witness *witness = &diff->witness;
    return json_merged(
        json_result(experiment->source.name, experiment->seed, &experiment->settings),
        json_pack("{s:[s*], s:o, s:s, s:o, s:o, s:b, s:b, s:b, s:b, s:o, s:o, s:o, s:o}",
                  "warnings", witness->warning, "notes", diff_caveats(diff), "strategy",
                  witness->name, "from", stop_json(diff->from), "to", stop_json(diff->to),
                  "identity", diff->identity, "estimate", witness->estimates, "counted",
                  witness->counted, "samples_only", !witness_gives_totals(witness), "total",
                  figures_json(diff, &diff->total), "suspects",
                  rows_json(diff, &diff->suspects, suspect_json), "types",
                  rows_json(diff, &diff->types, type_json), "groups",
                  rows_json(diff, &diff->groups, group_json)));
}

hl_status print_diff(const struct experiment *experiment, const struct diff *diff,
                     enum format format, FILE *out)
{
    if (format == FORMAT_TEXT)
        return print_diff_text(experiment, diff, out);
    if (format == FORMAT_CSV)
        return print_rows_as_csv(rows_json(diff, &diff->groups, group_json),
                                 group_json(diff, &(struct diff_row){""}), out);
    return print_json(diff_json(experiment, diff), out);
}
