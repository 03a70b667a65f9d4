/* Shows a result of `compare` or `sweep` from its JSON alone. */
#include "lab/compare/report.h"

#include <math.h>

enum { POINTS_IN_A_TABLE = 6 };

/* Work gets a table like a cost's, but ranks nobody, so it has the number after the last cost. */
#define WORK COSTS

static size_t strategy_count(const struct document *document)
{
    return json_array_size(json_object_get(point_at(document->json, 0), "strategies"));
}

static void add_figure(struct table *table, const struct entrant *entrant, enum cost cost)
{
    double value = cost == WORK ? number_of(entrant->json, "work") : entrant->costs[cost].value;
    if (entrant->stopped)
        table_cell(table, "stopped");
    else if (entrant->verdict == VERDICT_WRONG || entrant->verdict == VERDICT_NOT_APPLICABLE)
        table_cell(table, "%s", verdict_name(entrant->verdict));
    else if (isnan(value))
        table_cell(table, "unknown");
    else if (cost == WORK)
        table_cell(table, "%s%s", human_count(value).text, entrant->foreign ? "+" : "");
    else
        table_cell(table, "%s", cost_figure(cost, value).text);
}

/* A row for one key of `truth`, shown times `scale`. */
static void add_truth(struct table *table, const struct document *document, size_t first,
                      size_t end, const char *key, double scale, const char *unit)
{
    for (size_t i = first; i < end; i++) {
        double value = number_of(json_object_get(point_at(document->json, i), "truth"), key);
        table_cell(table, "%s", isnan(value) ? "-" : formatted("%.1f%s", scale * value, unit).text);
    }
    table_end_row(table);
}

/* Points go across, a few at a time, under one heading row for each axis. */
static hl_status print_slice(const struct document *document, size_t first, size_t end,
                             enum cost cost, FILE *out)
{
    struct table table = {0};
    for (size_t axis = 0; axis < document->axis_count; axis++) {
        table_cell(&table, "%s", document->axes[axis].key);
        for (size_t i = first; i < end; i++)
            table_cell(&table, "%s",
                       value_on_axis(document, number_of_point(document, i), axis).text);
        table_end_row(&table);
    }
    if (cost == COST_MEMORY) {
        table_cell(&table, "survival, as measured");
        add_truth(&table, document, first, end, "survival", 100, "%");
        table_cell(&table, "objects in a range");
        add_truth(&table, document, first, end, "objects_per_range", 1, "");
    }
    for (size_t index = 0; index < strategy_count(document); index++) {
        struct entrant entrant = entrant_at(document, first, index);
        if (entrant.group == GROUP_NONE && !entrant.foreign)
            continue;
        table_cell(&table, "  %s", entrant.name);
        for (size_t i = first; i < end; i++) {
            entrant = entrant_at(document, i, index);
            add_figure(&table, &entrant, cost);
        }
        table_end_row(&table);
    }
    return table_print_text(&table, "lr", out);
}

static hl_status print_tables(const struct document *document, enum cost cost, FILE *out)
{
    for (size_t first = 0; first < document->points; first += POINTS_IN_A_TABLE) {
        fprintf(out, "\n%s%s\n", cost == WORK ? "Work" : cost_names[cost].title,
                first ? ", continued" : "");
        TRY(print_slice(document, first, min_u64(first + POINTS_IN_A_TABLE, document->points), cost,
                        out));
    }
    return HL_OK;
}

static void print_faults(const struct document *document, size_t point, FILE *out)
{
    struct hl_error place = describe_place(document, number_of_point(document, point), MAX_AXES);
    for (size_t i = 0; i < strategy_count(document); i++) {
        struct entrant entrant = entrant_at(document, point, i);
        struct shown start =
            place.message[0] ? formatted("At %s, ", place.message) : formatted("%s", "");
        if (entrant.stopped || entrant.verdict == VERDICT_WRONG)
            print_wrapped(out, 0, "%s%s", start.text, describe_trouble(&entrant).message);
        if (entrant.costs[COST_CPU].of_other_job || entrant.costs[COST_CYCLES].of_other_job)
            print_wrapped(out, 0,
                          "%s%s gave another answer or did other work with the referee off, so it "
                          "is not ranked by CPU.",
                          start.text, entrant.name);
    }
}

/* The reason is usually the same at every point, so each strategy's is given once. */
static void print_refusals(const struct document *document, FILE *out)
{
    for (size_t index = 0; index < strategy_count(document); index++) {
        for (size_t point = 0; point < document->points; point++) {
            struct entrant entrant = entrant_at(document, point, index);
            if (entrant.verdict == VERDICT_NOT_APPLICABLE) {
                print_wrapped(out, 0, "%s", describe_trouble(&entrant).message);
                break;
            }
        }
    }
}

static bool has_same_remarks(const json_t *a, const json_t *b)
{
    return strcmp(text_of(a, "unimplemented"), text_of(b, "unimplemented")) == 0 &&
           strcmp(text_of(a, "refused"), text_of(b, "refused")) == 0 &&
           !*text_of(a, "unrepeatable") == !*text_of(b, "unrepeatable") &&
           !*text_of(a, "misuse") == !*text_of(b, "misuse");
}

static void print_binaries(const struct document *document, FILE *out)
{
    bool any = false;
    for (size_t index = 0; index < strategy_count(document); index++) {
        const json_t *shown = NULL;
        for (size_t i = 0; i < document->points; i++) {
            struct entrant entrant = entrant_at(document, i, index);
            if (!has_same_remarks(shown, entrant.json))
                print_foreign_remarks(&entrant, out);
            shown = entrant.json;
            any |= entrant.foreign;
        }
    }
    if (any)
        explain_plus_sign(out);
}

static hl_status print_text(const struct document *document, bool details, FILE *out)
{
    print_wrapped(out, 0, "%s", describe_what_ran(document).message);
    if (first_warning(document))
        print_wrapped(out, 0, "Warning: %s.", first_warning(document));
    for (enum cost cost = 0; cost < COSTS; cost++)
        if (document_measures(document, cost))
            TRY(print_tables(document, cost, out));
    if (details)
        TRY(print_tables(document, WORK, out));
    fputc('\n', out);
    for (size_t i = 0; i < document->points; i++)
        print_faults(document, i, out);
    print_refusals(document, out);
    print_binaries(document, out);
    if (document->shards > 1)
        print_wrapped(out, 0,
                      "This is shard %zu of %zu, with %zu of the %zu points. Save each shard as "
                      "JSON, and `heaplab report` merges them and says where the winner changes.",
                      document->shard, document->shards, document->points, document->grid_points);
    print_sentences(
        json_object_get(document->json, document->axis_count ? "crossovers" : "conclusion"), out);
    return HL_OK;
}

hl_status print_document(const struct document *document, enum format format, bool details,
                         FILE *out)
{
    if (format == FORMAT_TEXT)
        return print_text(document, details, out);
    if (format == FORMAT_SVG)
        return print_picture(document, out);
    struct writer writer;
    struct row result = begin_json(&writer, out);
    add_members(result, json_incref(document->json));
    if (format == FORMAT_JSON)
        return finish_writing(&writer);
    describe_outcome_tables(result);
    describe_accuracy_table(result);
    return finish_page(&writer, document->axis_count ? "sweep" : "compare", NULL);
}
