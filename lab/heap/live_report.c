#include "lab/heap/live_report.h"

#include "lab/heap/amounts.h"
#include "lab/output/html.h"
#include "lab/output/long_names.h"
#include "lab/output/table.h"
#include "lab/run/json_result.h"

#include <inttypes.h>

const char *const live_by_names[] = {"type", "site", "generation", "age"};

enum { MOST_EXACT_AGES = 20 };

static void print_heading(const struct experiment *experiment, const struct live_set *set,
                          FILE *out)
{
    const struct hl_live *total = &set->total;
    const struct witness *witness = &set->witness;
    struct hl_error when = describe_stop(set->as_of);
    if (set->samples_only)
        print_wrapped(
            out, 0,
            "%s, by %s: %s samples live after %s. They have no weights, so the rows count "
            "samples, not the heap.",
            experiment->source.name, witness->name, with_commas(total->tracked).text, when.message);
    else
        print_wrapped(out, 0, "%s, by %s: %s%s objects (%s) live after %s", experiment->source.name,
                      answered_by(witness), witness->estimates && !witness->counted ? "about " : "",
                      with_commas(rounded(total->objects)).text, human_bytes(total->bytes).text,
                      when.message);
    if (witness->counted && set->by != LIVE_BY_TYPE)
        print_wrapped(
            out, 0,
            "The rows come from the %s objects that %s followed, scaled to the count of each type.",
            with_commas(total->tracked).text, witness->name);
    else if (witness->estimates && !set->samples_only && !isnan(total->low))
        print_wrapped(out, 0, "Estimated from %s samples; the 95%% interval is %s - %s.",
                      with_commas(total->tracked).text, human_bytes(total->low).text,
                      human_bytes(total->high).text);
    if (set->by == LIVE_BY_SITE && source_hides_inlined(experiment))
        print_wrapped(out, 0, "%s", INLINING_CAVEAT);
    if (set->as_of.kind == LANDMARK_NONE)
        print_wrapped(out, 0, "That is not known to be a full one, so old garbage counts too.");
    if (witness->warning && !experiment->traits.is_fixed)
        print_wrapped(out, 0, "Warning: %s.", witness->warning);
}

static void add_amounts(struct table *table, const struct live_set *set, const struct tally *tally)
{
    struct hl_live interval = interval_of(tally);
    table_cell(table, "%s", with_commas(rounded(tally->objects)).text);
    table_cell(table, "%s", human_bytes(tally->bytes).text);
    if (witness_has_intervals(&set->witness) && isnan(interval.low))
        table_cell(table, "not recorded");
    else if (witness_has_intervals(&set->witness))
        table_cell(table, "%s - %s", human_bytes(interval.low).text,
                   human_bytes(interval.high).text);
    table_cell(table, "%.1f%%", 100 * tally->bytes / fmax(set->total.bytes, 1));
}

/* Many ages are shown in bands, each twice as wide as the one before. */
static void add_ages(struct table *table, const struct live_set *set)
{
    const struct live_row *rows = set->rows[LIVE_BY_AGE].list.items;
    size_t count = set->rows[LIVE_BY_AGE].list.count;
    for (size_t next = 0; next < count;) {
        uint64_t youngest = rows[next].key, oldest = youngest;
        if (count > MOST_EXACT_AGES && youngest > 0) {
            youngest = UINT64_C(1) << (63 - __builtin_clzll(youngest));
            oldest = min_u64(2 * youngest - 1, set->as_of.collections);
        }
        struct tally band = {0};
        for (; next < count && rows[next].key <= oldest; next++)
            tally_merge(&band, &rows[next].live);
        add_amounts(table, set, &band);
        if (oldest > youngest)
            table_cell(table, "%" PRIu64 " - %" PRIu64, youngest, oldest);
        else
            table_cell(table, "%" PRIu64, youngest);
    }
}

static hl_status print_text(const struct experiment *experiment, const struct live_set *set,
                            FILE *out)
{
    const struct live_rows *rows = &set->rows[set->by];
    print_heading(experiment, set, out);
    if (rows->list.count == 0)
        return HL_OK;

    struct table table = {0};
    table_cells(&table, witness_has_intervals(&set->witness) ? "objects|bytes|95% interval|share"
                                                             : "objects|bytes|share");
    table_cells(&table, set->by == LIVE_BY_AGE ? "collections survived" : live_by_names[set->by]);
    table_end_row(&table);
    if (set->by == LIVE_BY_AGE)
        add_ages(&table, set);
    for (size_t i = 0; set->by != LIVE_BY_AGE && i < rows->list.count; i++) {
        const struct live_row *row = &rows->list.items[i];
        add_amounts(&table, set, &row->live);
        table_cell(&table, "%s", row->name);
    }
    fputc('\n', out);
    const char *alignment = set->by == LIVE_BY_SITE ? "rrrrm" : "rrrrt";
    return table_print_names(&table, alignment + !witness_has_intervals(&set->witness), out);
}

static json_t *row_json(const struct live_set *set, const struct live_row *row, enum live_by by)
{
    struct hl_live interval = interval_of(&row->live);
    json_t *entry =
        json_pack("{s:o, s:o, s:o}", live_by_names[by],
                  by == LIVE_BY_AGE ? json_count(row->key) : json_string(row->name), "objects",
                  json_rounded(row->live.objects), "bytes", json_rounded(row->live.bytes));
    if (!witness_has_intervals(&set->witness))
        return entry;
    return json_merged(entry, json_pack("{s:o, s:o}", "bytes_low", json_rounded(interval.low),
                                        "bytes_high", json_rounded(interval.high)));
}

static json_t *rows_json(const struct live_set *set, enum live_by by)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < set->rows[by].list.count; i++)
        rows = json_appended(rows, row_json(set, &set->rows[by].list.items[i], by));
    return rows;
}

static json_t *stacks_json(const struct live_set *set, size_t most)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < min_u64(set->stacks.list.count, most); i++) {
        const struct live_row *row = &set->stacks.list.items[i];
        rows = json_appended(rows, json_merged(row_json(set, row, LIVE_BY_TYPE),
                                               json_pack("{s:o}", "frames",
                                                         stack_json(&set->glossary, row->stack))));
    }
    return rows;
}

static json_t *total_json(const struct live_set *set, double value)
{
    return set->samples_only ? json_null() : json_rounded(value);
}

static json_t *result_json(const struct experiment *experiment, const struct live_set *set,
                           size_t most_stacks)
{
    static const char *const plurals[] = {"types", "sites", "generations", "ages"};
    const struct hl_live *total = &set->total;
    json_t *answer =
        json_pack("{s:[s*], s:b, s:s, s:o, s:b, s:o, s:o, s:o, s:o, s:s, s:o}", "warnings",
                  set->witness.warning, "samples_only", set->samples_only, "strategy",
                  set->witness.name, "as_of", stop_json(set->as_of), "estimate",
                  set->witness.estimates, "live_objects", total_json(set, total->objects),
                  "live_bytes", total_json(set, total->bytes), "live_bytes_low",
                  total_json(set, total->low), "live_bytes_high", total_json(set, total->high),
                  "by", live_by_names[set->by], "types", rows_json(set, LIVE_BY_TYPE));
    answer = json_merged(answer, json_pack("{s:b}", "counted", set->witness.counted));
    if (set->by != LIVE_BY_TYPE)
        answer = json_merged(answer, json_pack("{s:o}", plurals[set->by], rows_json(set, set->by)));
    if (set->by == LIVE_BY_SITE)
        answer =
            json_merged(answer, json_pack("{s:o, s:o}", "stacks", stacks_json(set, most_stacks),
                                          "stacks_total", json_count(set->stacks.list.count)));
    return json_merged(
        json_result(experiment->source.name, experiment->seed, &experiment->settings), answer);
}

hl_status print_live(const struct experiment *experiment, const struct live_set *set,
                     enum format format, FILE *out)
{
    switch (format) {
    case FORMAT_TEXT:
        return print_text(experiment, set, out);
    case FORMAT_CSV:
        return print_rows_as_csv(rows_json(set, set->by),
                                 row_json(set, &(struct live_row){""}, set->by), out);
    case FORMAT_PPROF:
        return print_pprof(set, out);
    case FORMAT_FOLDED:
        print_folded(set, out);
        return HL_OK;
    case FORMAT_HTML: {
        json_t *result = result_json(experiment, set, MOST_ROWS_IN_A_PAGE);
        return print_page_cut_to_fit("live", result, json_object_get(result, "stacks"), out);
    }
    default:
        return print_json(result_json(experiment, set, SIZE_MAX), out);
    }
}
