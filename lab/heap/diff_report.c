#include "lab/heap/report.h"
#include "lab/output/long_names.h"
#include "lab/run/report_parts.h"

#include <inttypes.h>

enum { MOST_ROWS = 20, MOST_SUSPECTS = 10, MOST_FRAMES = 8 };

static json_t *with_caveat(json_t *list, bool applies, const char *sentence)
{
    return applies ? json_appended(list, json_string(sentence)) : list;
}

/* The sentences that say what this diff cannot know. */
static json_t *diff_caveats(const struct diff *diff)
{
    json_t *list = json_array();
    if (diff->before_drop)
        list = json_appended(
            list, json_sprintf("Most of the heap was freed just before the end, as when a program "
                               "exits. To see what grew until then, use --to %" PRIu64 ".",
                               diff->before_drop));
    list = with_caveat(
        list, !diff->identity,
        "These counts have no identity: they cannot show which objects are new, survived or died, "
        "or their sites. A type with no net change may have been wholly replaced.");
    list = with_caveat(list, diff->sites && diff->hides_inlined, INLINING_CAVEAT);
    list = with_caveat(
        list, diff->identity && (diff->answerer.answers & HL_ANSWERS_CENSUS),
        diff->sampled ? "The figures are exact, and are for whole types. A site is where samples "
                        "say that the type grew most."
                      : "The strategy first meets an object at a census, so it knows no sites.");
    list = with_caveat(list,
                       diff->identity && follows_from_birth(diff->answerer.answers) && !diff->sites,
                       "The recording holds no allocation sites; record with --stacks.");
    list = with_caveat(list, is_start(diff->from),
                       "This diff begins at the program's start, so what it loaded once counts as "
                       "growth too. To start later, record with --snapshot-every TIME.");
    list = with_caveat(list, diff->answerer.counted && diff->answerer.estimates,
                       "At a census, totals by type are exact. Sites, and how many objects are "
                       "new, survived or died, are estimated from samples.");
    list = with_caveat(list,
                       (diff->from.kind == LANDMARK_NONE && !is_start(diff->from)) ||
                           diff->to.kind == LANDMARK_NONE,
                       "After a collection that is not a full one, old garbage counts as alive.");
    list =
        with_caveat(list, diff->answerer.answers & HL_ANSWERS_BOUNDED,
                    "The strategy drops samples; one that it dropped neither survived nor died.");
    list = with_caveat(
        list, !answerer_gives_totals(&diff->answerer),
        "The strategy's samples have no weights, so the figures count samples, not the heap.");
    return with_caveat(
        list, isnan(diff->total.steadiness),
        "Too few collections lie between the two points to tell what grows steadily.");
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

static struct figure net_bytes(const struct diff_row *row)
{
    return with_sign(growth_of(row), human_bytes(fabs(growth_of(row))));
}

static const char *const part_names[] = {"before", "after", "new", "survived", "died"};

/* An estimate of what is new, survived or died cannot pass an exact count that it is part of. */
static double most_bytes_in(const struct diff *diff, const struct diff_row *group,
                            enum diff_part part)
{
    double most = INFINITY;
    if ((part == PART_SURVIVED || part == PART_DIED) && is_known_exactly(diff, group, PART_BEFORE))
        most = group->parts[PART_BEFORE].bytes;
    if ((part == PART_SURVIVED || part == PART_NEW) && is_known_exactly(diff, group, PART_AFTER))
        most = fmin(most, group->parts[PART_AFTER].bytes);
    return fmax(most, group->parts[part].bytes);
}

/* Without identity, only the parts before and after are known. */
static void describe_part(struct row row, const struct diff *diff, const struct diff_row *group,
                          enum diff_part part)
{
    const struct tally *tally = &group->parts[part];
    bool known = diff->identity || part < PART_NEW, exact = is_known_exactly(diff, group, part);
    struct hl_live interval =
        known ? interval_of(tally) : (struct hl_live){.low = NAN, .high = NAN};
    if (tally->bytes == 0 && !exact)
        interval.high = diff->identity ? diff->unseen_bytes : NAN;
    if (interval.high > most_bytes_in(diff, group, part))
        interval.high = most_bytes_in(diff, group, part);
    describe_tally(row, known ? tally : NULL, part_names[part]);
    if (answerer_has_intervals(&diff->answerer))
        describe_interval(row, interval, exact ? "exact" : NULL);
}

/* The difference of the two figures as they are printed. */
static struct value difference(double before, double after)
{
    return AS_JSON(json_integer((json_int_t)rounded(after) - (json_int_t)rounded(before)));
}

static void describe_change(struct row row, const struct diff *diff, const struct diff_row *group)
{
    for (enum diff_part part = PART_BEFORE; part < DIFF_PARTS; part++) {
        struct shown prefix = formatted("%s_", part_names[part]);
        describe_part(with_prefix(row, prefix.text), diff, group, part);
    }
    const struct tally *before = &group->parts[PART_BEFORE], *after = &group->parts[PART_AFTER];
    double objects = after->objects - before->objects;
    COLUMN(row, "net_objects", difference(before->objects, after->objects), "objects",
           .shown = with_sign(objects, with_commas(rounded(fabs(objects)))).text);
    COLUMN(row, "net_bytes", difference(before->bytes, after->bytes), "growth",
           .shown = net_bytes(group).text);
    COLUMN(row, "steadiness", AS_SHARE(round(group->steadiness * 1000) / 1000),
           .shown = formatted("%.0f%%", 100 * group->steadiness).text);
}

/* A group is the objects of one type from one site. */
static void describe_group(struct row row, const struct diff *diff, const struct diff_row *group)
{
    size_t rank = 0;
    for (size_t i = 0; i < diff->suspects.count; i++)
        if (diff->suspects.items[i].type == group->type &&
            diff->suspects.items[i].site == group->site)
            rank = i + 1;
    COLUMN(row, "type", AS_TEXT(group->type), .align = 't');
    COLUMN(row, "site", AS_TEXT(group->site), .align = 'm', .hidden = !diff->sites);
    describe_change(row, diff, group);
    COLUMN(row, "suspect", AS_COUNT(rank), .unknown = !rank);
}

static hl_status print_totals(const struct diff *diff, FILE *out)
{
    struct writer writer;
    struct view view = {diff->identity ? "part=|objects=objects|bytes|interval"
                                       : "part=|objects=objects|bytes",
                        "\n"};
    struct rows rows = begin_text(&writer, view, out);
    for (enum diff_part part = PART_BEFORE; part < (diff->identity ? DIFF_PARTS : PART_NEW);
         part++) {
        struct row row = next_row(rows);
        COLUMN(row, "part", AS_TEXT(part_names[part]));
        describe_part(row, diff, &diff->total, part);
    }
    return finish_writing(&writer);
}

static const struct symbols *symbols_of_stacks(const struct diff *diff)
{
    return diff->sampled ? &diff->sampled->symbols : &diff->symbols;
}

static void print_first_suspect(const struct diff *diff, FILE *out)
{
    const struct diff_row *first = diff->suspects.items;
    uint64_t frames[MOST_FRAMES + 1];
    uint32_t depth =
        stack_read(&symbols_of_stacks(diff)->stacks, first->stack, MOST_FRAMES + 1, frames);
    if (depth > 1)
        fputs("\nA stack that allocated the first suspect:\n", out);
    for (uint32_t i = 0; depth > 1 && i < depth; i++) {
        fputs("  ", out);
        print_wrapped(
            out, 2, "%s",
            i == MOST_FRAMES
                ? OMITTED_FRAMES
                : fitted_method(symbol_name(symbols_of_stacks(diff), frames[i]), TEXT_WIDTH - 2)
                      .text);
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
    struct writer writer;
    struct view view = {"net_bytes|net_objects|steadiness|type|site",
                        "\nLeak suspects, by steady growth:\n"};
    struct rows rows = begin_text(&writer, view, out);
    for (size_t i = 0; i < min_u64(diff->suspects.count, MOST_SUSPECTS); i++)
        describe_group(next_row(rows), diff, &diff->suspects.items[i]);
    TRY(finish_writing(&writer));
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
    const struct diff_row *groups = diff->groups.items;
    struct writer writer;
    struct view view = {diff->identity
                            ? "new_objects|survived_objects|died_objects|net_bytes|type|site"
                            : "before_objects|after_objects|net_bytes|type|site",
                        "\nObjects, by the size of the change:\n"};
    struct rows rows = begin_text(&writer, view, out);
    size_t changed = 0;
    for (size_t first = 0, end = diff->groups.count; first < end;) {
        const struct diff_row *group = growth_of(&groups[first]) >= -growth_of(&groups[end - 1])
                                           ? &groups[first++]
                                           : &groups[--end];
        if (has_changed(group) && ++changed <= MOST_ROWS)
            describe_group(next_row(rows), diff, group);
    }
    TRY(finish_writing(&writer));
    if (changed == 0)
        fputs(diff->identity ? "\nNo new or dead object was seen.\n"
                             : "\nNo type changed in size.\n",
              out);
    print_rest(changed, MOST_ROWS, out);
    return HL_OK;
}

static hl_status print_text(const struct experiment *experiment, const struct diff *diff, FILE *out)
{
    json_t *caveats = diff_caveats(diff);
    if (!caveats)
        return HL_NO_MEMORY;
    bool exact = is_known_exactly(diff, &diff->total, PART_BEFORE) && diff->answerer.counted;
    print_wrapped(out, 0, "%s, by %s: %s%s from %s to %s", experiment->source.name,
                  answered_by(&diff->answerer), diff->answerer.estimates && !exact ? "about " : "",
                  net_bytes(&diff->total).text, describe_stop(diff->from).message,
                  describe_stop(diff->to).message);
    for (size_t i = 0; i < json_array_size(caveats); i++)
        print_wrapped(out, 0, "%s", json_string_value(json_array_get(caveats, i)));
    json_decref(caveats);
    print_warning(experiment, diff->answerer.warning, out);
    TRY(print_totals(diff, out));
    TRY(print_changes(diff, out));
    return print_suspects(diff, out);
}

/* All of the JSON result but its `groups`. */
static void describe_diff(struct row result, const struct diff *diff)
{
    const struct answerer *answerer = &diff->answerer;
    describe_warning(result, answerer->warning);
    COLUMN(result, "notes", AS_JSON(diff_caveats(diff)));
    COLUMN(result, "strategy", AS_TEXT(answerer->name));
    COLUMN(result, "from", AS_JSON(stop_json(diff->from)));
    COLUMN(result, "to", AS_JSON(stop_json(diff->to)));
    COLUMN(result, "identity", AS_FLAG(diff->identity));
    COLUMN(result, "estimate", AS_FLAG(answerer->estimates));
    COLUMN(result, "counted", AS_FLAG(answerer->counted));
    COLUMN(result, "samples_only", AS_FLAG(!answerer_gives_totals(answerer)));
    describe_change(nested_row(result, "total"), diff, &diff->total);
    struct rows suspects = nested_rows(result, "suspects");
    for (size_t i = 0; i < diff->suspects.count; i++) {
        struct row row = next_row(suspects);
        describe_group(row, diff, &diff->suspects.items[i]);
        COLUMN(row, "frames",
               AS_JSON(stack_json(symbols_of_stacks(diff), diff->suspects.items[i].stack)));
    }
    struct rows types = nested_rows(result, "types");
    for (size_t i = 0; i < diff->types.count; i++) {
        struct row row = next_row(types);
        COLUMN(row, "type", AS_TEXT(diff->types.items[i].type));
        describe_change(row, diff, &diff->types.items[i]);
    }
}

hl_status print_diff(const struct experiment *experiment, const struct diff *diff,
                     enum format format, FILE *out)
{
    if (format == FORMAT_TEXT)
        return print_text(experiment, diff, out);
    struct writer writer;
    struct rows groups;
    if (format == FORMAT_CSV) {
        groups = begin_csv(&writer, out);
        describe_group(heading_row(groups), diff, &(struct diff_row){0});
    } else {
        struct row result = begin_result(&writer, experiment, out);
        describe_diff(result, diff);
        groups = nested_rows(result, "groups");
    }
    for (size_t i = 0; i < diff->groups.count; i++)
        describe_group(next_row(groups), diff, &diff->groups.items[i]);
    return finish_writing(&writer);
}
