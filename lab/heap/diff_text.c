#include "lab/heap/amounts.h"
#include "lab/heap/diff_report.h"
#include "lab/heap/live.h"
#include "lab/output/long_names.h"
#include "lab/output/table.h"

#include <inttypes.h>

enum { MOST_ROWS = 20, MOST_SUSPECTS = 10, MOST_FRAMES = 8 };

static json_t *with_caveat(json_t *list, bool applies, const char *sentence)
{
    return applies ? json_appended(list, json_string(sentence)) : list;
}

json_t *diff_caveats(const struct diff *diff)
{
    json_t *list = json_array();
    if (diff->before_drop)
        list = json_appended(
            list, json_sprintf("Most of the heap was freed just before the end, as when a program "
                               "exits. To see what grew until then, use --to %" PRIu64 ".",
                               diff->before_drop));
    list =
        with_caveat(list, !diff->identity,
                    "These counts have no identity, so which objects are new, which survived and "
                    "which died cannot be known, nor their sites. A type with no net change may "
                    "have been wholly replaced.");
    list = with_caveat(list, diff->sites && diff->hides_inlined, INLINING_CAVEAT);
    list = with_caveat(list, diff->identity && !diff->sites,
                       "The recording holds no allocation sites; record with --stacks.");
    list =
        with_caveat(list, is_start(diff->from),
                    "From the start, what the program loaded once is growth too. To start later, "
                    "record with --snapshot-every TIME.");
    list =
        with_caveat(list, diff->witness.counted && diff->witness.estimates,
                    "At a census, totals by type are exact. The rest is estimated from samples.");
    list = with_caveat(list,
                       (diff->from.kind == LANDMARK_NONE && !is_start(diff->from)) ||
                           diff->to.kind == LANDMARK_NONE,
                       "After a collection that is not a full one, old garbage counts as alive.");
    list =
        with_caveat(list, diff->witness.answers & HL_ANSWERS_BOUNDED,
                    "The strategy drops samples; one that it dropped neither survived nor died.");
    list = with_caveat(list, !witness_gives_totals(&diff->witness),
                       "Its samples have no weights, so the figures count samples, not the heap.");
    return with_caveat(list, isnan(diff->total.steadiness),
                       "Too few collections lie between the two to tell what grows steadily.");
}

static struct figure with_sign(double value, struct figure size)
{
    struct figure text;
    snprintf(text.text, sizeof text.text, "%s%.30s",
             value >= 0.5    ? "+"
             : value <= -0.5 ? "-"
                             : "",
             size.text);
    return text;
}

static struct figure net_objects(const struct diff_row *row)
{
    double net = row->parts[PART_AFTER].objects - row->parts[PART_BEFORE].objects;
    return with_sign(net, with_commas(rounded(fabs(net))));
}

static struct figure net_bytes(const struct diff_row *row)
{
    return with_sign(growth_of(row), human_bytes(fabs(growth_of(row))));
}

static hl_status print_totals(const struct diff *diff, FILE *out)
{
    static const char *const names[] = {"before", "after", "new", "survived", "died"};
    bool intervals = witness_has_intervals(&diff->witness) && diff->identity;
    struct table table = {0};
    table_cells(&table, intervals ? "|objects|bytes|95% interval" : "|objects|bytes");
    table_end_row(&table);
    for (size_t part = 0; part < (diff->identity ? DIFF_PARTS : PART_NEW); part++) {
        const struct tally *tally = &diff->total.parts[part];
        struct hl_live interval = interval_of(tally);
        table_cell(&table, "%s", names[part]);
        table_cell(&table, "%s", with_commas(rounded(tally->objects)).text);
        table_cell(&table, "%s", human_bytes(tally->bytes).text);
        if (intervals && is_known_exactly(diff, &diff->total, (enum diff_part)part))
            table_cell(&table, "exact");
        else if (intervals)
            table_cell(&table, "%s - %s", human_bytes(interval.low).text,
                       human_bytes(tally->bytes > 0 ? interval.high : diff->unseen_bytes).text);
    }
    return table_print_text(&table, "lr", out);
}

static void add_names(struct table *table, const struct diff_row *row)
{
    table_cell(table, "%s", row->type);
    if (row->site)
        table_cell(table, "%s", row->site);
}

static void print_first_suspect(const struct diff *diff, FILE *out)
{
    const struct diff_row *first = diff->suspects.items;
    uint64_t frames[MOST_FRAMES + 1];
    uint32_t depth = stack_read(&diff->glossary.stacks, first->stack, MOST_FRAMES + 1, frames);
    if (depth > 1)
        fputs("\nA stack that allocated the first:\n", out);
    for (uint32_t i = 0; depth > 1 && i < depth; i++) {
        fputs("  ", out);
        print_wrapped(
            out, 2, "%s",
            i == MOST_FRAMES
                ? OMITTED_FRAMES
                : fitted_method(glossary_name(&diff->glossary, frames[i]), TEXT_WIDTH - 2).text);
    }
    fputs("\n`heaplab why --type NAME` shows what holds them.\n", out);
}

static hl_status print_suspects(const struct diff *diff, FILE *out)
{
    if (diff->suspects.count == 0) {
        fputs(isnan(diff->total.steadiness) ? "" : "\nNo leak suspects: nothing grew steadily.\n",
              out);
        return HL_OK;
    }
    struct table table = {0};
    fputs("\nLeak suspects, by steady growth:\n", out);
    table_cells(&table, diff->sites ? "growth|objects|steadiness|type|site"
                                    : "growth|objects|steadiness|type");
    table_end_row(&table);
    for (size_t i = 0; i < min_u64(diff->suspects.count, MOST_SUSPECTS); i++) {
        const struct diff_row *row = &diff->suspects.items[i];
        table_cell(&table, "%s", net_bytes(row).text);
        table_cell(&table, "%s", net_objects(row).text);
        table_cell(&table, "%.0f%%", 100 * row->steadiness);
        add_names(&table, row);
    }
    TRY(table_print_names(&table, "rrrtm", out));
    print_rest(diff->suspects.count, MOST_SUSPECTS, out);
    print_first_suspect(diff, out);
    return HL_OK;
}

static bool has_changed(const struct diff_row *row)
{
    return growth_of(row) != 0 || row->parts[PART_NEW].objects > 0 ||
           row->parts[PART_DIED].objects > 0;
}

/* The largest changes, of either sign, lie at the two ends of the list. */
static hl_status print_changes(const struct diff *diff, FILE *out)
{
    const struct diff_row *rows = diff->groups.items;
    struct table table = {0};
    size_t changed = 0;
    table_cells(&table, diff->identity ? "new|survived|died" : "before|after");
    table_cells(&table, diff->sites ? "growth|type|site" : "growth|type");
    table_end_row(&table);
    for (size_t first = 0, end = diff->groups.count; first < end;) {
        const struct diff_row *row =
            growth_of(&rows[first]) >= -growth_of(&rows[end - 1]) ? &rows[first++] : &rows[--end];
        if (!has_changed(row) || ++changed > MOST_ROWS)
            continue;
        for (size_t part = diff->identity ? PART_NEW : 0;
             part < (diff->identity ? DIFF_PARTS : PART_NEW); part++)
            table_cell(&table, "%s", with_commas(rounded(row->parts[part].objects)).text);
        table_cell(&table, "%s", net_bytes(row).text);
        add_names(&table, row);
    }
    if (changed == 0) {
        fputs(diff->identity ? "\nNo new or dead object was seen.\n"
                             : "\nNo type changed in size.\n",
              out);
        return table_discard(&table);
    }
    fputs("\nObjects, by the size of the change:\n", out);
    TRY(table_print_names(&table, diff->identity ? "rrrrtm" : "rrrt", out));
    print_rest(changed, MOST_ROWS, out);
    return HL_OK;
}

hl_status print_diff_text(const struct experiment *experiment, const struct diff *diff, FILE *out)
{
    json_t *caveats = diff_caveats(diff);
    if (!caveats)
        return HL_NO_MEMORY;
    bool exact = is_known_exactly(diff, &diff->total, PART_BEFORE) && diff->witness.counted;
    print_wrapped(out, 0, "%s, by %s: %s%s from %s to %s", experiment->source.name,
                  answered_by(&diff->witness), diff->witness.estimates && !exact ? "about " : "",
                  net_bytes(&diff->total).text, describe_stop(diff->from).message,
                  describe_stop(diff->to).message);
    for (size_t i = 0; i < json_array_size(caveats); i++)
        print_wrapped(out, 0, "%s", json_string_value(json_array_get(caveats, i)));
    json_decref(caveats);
    if (diff->witness.warning && !experiment->traits.is_fixed)
        print_wrapped(out, 0, "Warning: %s.", diff->witness.warning);
    fputc('\n', out);
    TRY(print_totals(diff, out));
    TRY(print_changes(diff, out));
    return print_suspects(diff, out);
}
