#include "lab/heap/report.h"
#include "lab/output/html.h"
#include "lab/run/report_parts.h"

#include <inttypes.h>

const char *const live_by_names[] = {"type", "site", "generation", "age"};

enum { MOST_EXACT_AGES = 20 };

static void print_heading(const struct experiment *experiment, const struct live_set *set,
                          FILE *out)
{
    const struct hl_live *total = &set->total;
    const struct answerer *answerer = &set->answerer;
    struct hl_error when = describe_stop(set->as_of);
    if (set->samples_only)
        print_wrapped(
            out, 0,
            "%s, by %s: %s samples live after %s. They have no weights, so the rows count "
            "samples, not the heap.",
            experiment->source.name, answerer->name, with_commas(total->tracked).text,
            when.message);
    else
        print_wrapped(out, 0, "%s, by %s: %s%s objects (%s) live after %s", experiment->source.name,
                      answered_by(answerer),
                      answerer->estimates && !answerer->counted ? "about " : "",
                      with_commas(rounded(total->objects)).text, human_bytes(total->bytes).text,
                      when.message);
    if (answerer->counted && set->by != LIVE_BY_TYPE)
        print_wrapped(
            out, 0,
            "The rows come from the %s objects that %s followed, scaled to the count of each type.",
            with_commas(total->tracked).text, answerer->name);
    else if (answerer->estimates && !set->samples_only && !isnan(total->low))
        print_wrapped(out, 0, "Estimated from %s samples; the 95%% interval is %s.",
                      with_commas(total->tracked).text, byte_range(total->low, total->high).text);
    if (set->by == LIVE_BY_SITE && source_hides_inlined(experiment))
        print_wrapped(out, 0, "%s", INLINING_CAVEAT);
    if (set->as_of.kind == LANDMARK_NONE)
        print_wrapped(out, 0,
                      "That is not known to be a full collection, so old garbage counts too.");
    print_warning(experiment, answerer->warning, out);
}

static void describe_group(struct row row, const struct live_set *set, enum live_by by,
                           const struct live_row *group)
{
    struct hl_live interval = interval_of(&group->live);
    if (by == LIVE_BY_AGE)
        COLUMN(row, "age", AS_COUNT(group->key), "collections survived", .shown = group->name,
               .align = 'l');
    else
        COLUMN(row, live_by_names[by], AS_TEXT(group->name),
               .align = by == LIVE_BY_SITE ? 'm' : 't');
    describe_tally(row, &group->live, "objects");
    if (answerer_has_intervals(&set->answerer))
        describe_interval(row, interval, isnan(interval.low) ? "not recorded" : NULL);
    COLUMN(row, "share",
           .shown = formatted("%.1f%%", 100 * group->live.bytes / fmax(set->total.bytes, 1)).text);
}

static void add_groups(struct rows rows, const struct live_set *set, enum live_by by)
{
    for (size_t i = 0; i < set->rows[by].list.count; i++)
        describe_group(next_row(rows), set, by, &set->rows[by].list.items[i]);
}

/* Many ages are shown in bands, each twice as wide as the one before. */
static void add_age_bands(struct rows rows, const struct live_set *set)
{
    const struct live_row *ages = set->rows[LIVE_BY_AGE].list.items;
    size_t count = set->rows[LIVE_BY_AGE].list.count;
    for (size_t next = 0; next < count;) {
        uint64_t youngest = ages[next].key, oldest = youngest;
        if (count > MOST_EXACT_AGES && youngest > 0) {
            youngest = UINT64_C(1) << (63 - __builtin_clzll(youngest));
            oldest = min_u64(2 * youngest - 1, set->as_of.collections);
        }
        struct shown name = oldest > youngest
                                ? formatted("%" PRIu64 " - %" PRIu64, youngest, oldest)
                                : formatted("%" PRIu64, youngest);
        struct live_row band = {name.text};
        for (; next < count && ages[next].key <= oldest; next++)
            tally_merge(&band.live, &ages[next].live);
        describe_group(next_row(rows), set, LIVE_BY_AGE, &band);
    }
}

static hl_status print_text(const struct experiment *experiment, const struct live_set *set,
                            FILE *out)
{
    print_heading(experiment, set, out);
    struct writer writer;
    struct view view = {"objects|bytes|interval|share|type|site|generation|age", "\n"};
    struct rows rows = begin_text(&writer, view, out);
    if (set->by == LIVE_BY_AGE)
        add_age_bands(rows, set);
    else
        add_groups(rows, set, set->by);
    return finish_writing(&writer);
}

static void describe_live(struct row result, const struct live_set *set, size_t most_stacks)
{
    const struct hl_live *total = &set->total;
    bool no_total = set->samples_only;
    describe_warning(result, set->answerer.warning);
    COLUMN(result, "samples_only", AS_FLAG(set->samples_only));
    COLUMN(result, "strategy", AS_TEXT(set->answerer.name));
    COLUMN(result, "as_of", AS_JSON(stop_json(set->as_of)));
    COLUMN(result, "estimate", AS_FLAG(set->answerer.estimates));
    COLUMN(result, "live_objects", estimated(UNIT_COUNT, total->objects), .unknown = no_total);
    COLUMN(result, "live_bytes", estimated(UNIT_BYTES, total->bytes), .unknown = no_total);
    COLUMN(result, "live_bytes_low", estimated(UNIT_BYTES, total->low), .unknown = no_total);
    COLUMN(result, "live_bytes_high", estimated(UNIT_BYTES, total->high), .unknown = no_total);
    COLUMN(result, "by", AS_TEXT(live_by_names[set->by]));
    add_groups(nested_rows(result, "types"), set, LIVE_BY_TYPE);
    COLUMN(result, "counted", AS_FLAG(set->answerer.counted));
    if (set->by != LIVE_BY_TYPE)
        add_groups(nested_rows(result, formatted("%ss", live_by_names[set->by]).text), set,
                   set->by);
    if (set->by != LIVE_BY_SITE)
        return;
    struct rows stacks = nested_rows(result, "stacks");
    for (size_t i = 0; i < min_u64(set->stacks.list.count, most_stacks); i++) {
        struct row row = next_row(stacks);
        describe_group(row, set, LIVE_BY_TYPE, &set->stacks.list.items[i]);
        COLUMN(row, "frames", AS_JSON(stack_json(&set->symbols, set->stacks.list.items[i].stack)));
    }
    COLUMN(result, "stacks_total", AS_COUNT(set->stacks.list.count));
}

static hl_status write_page(struct row result, const struct live_set *set)
{
    const char *keys = "type|site|generation|age|objects|bytes|interval|share";
    describe_live(result, set, MOST_ROWS_IN_A_PAGE);
    for (enum live_by by = LIVE_BY_TYPE; by < LIVE_BY_COUNT; by++)
        describe_group(page_table(result, live_by_names[by], keys), set, by, &(struct live_row){0});
    return finish_page(result.writer, "live", "stacks");
}

hl_status print_live(const struct experiment *experiment, const struct live_set *set,
                     enum format format, FILE *out)
{
    struct writer writer;
    switch (format) {
    case FORMAT_TEXT:
        return print_text(experiment, set, out);
    case FORMAT_CSV: {
        struct rows rows = begin_csv(&writer, out);
        describe_group(heading_row(rows), set, set->by, &(struct live_row){0});
        add_groups(rows, set, set->by);
        return finish_writing(&writer);
    }
    case FORMAT_PPROF:
        return print_pprof(set, out);
    case FORMAT_FOLDED:
        print_folded(set, out);
        return HL_OK;
    case FORMAT_HTML:
        return write_page(begin_result(&writer, experiment, out), set);
    default:
        describe_live(begin_result(&writer, experiment, out), set, SIZE_MAX);
        return finish_writing(&writer);
    }
}
