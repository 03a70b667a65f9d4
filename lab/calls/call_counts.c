#include "lab/calls/report.h"
#include "lab/output/rows.h"
#include "lab/output/table.h"

static bool is_method(const struct call_tally *tally)
{
    return tally->calls || tally->compilations;
}

static void add_counts(struct table *table, const uint64_t counts[], size_t columns)
{
    for (size_t i = 0; i < columns; i++)
        table_cell(table, "%s", with_commas(counts[i]).text);
}

static hl_status print_threads(const struct call_counts *counts, FILE *out)
{
    struct table table = {0};
    table_cells(&table, "thread|calls|unwound|compiled|loaded|thrown");
    table_end_row(&table);
    for (size_t i = 0; i < counts->threads.count; i++) {
        const struct call_tally *each = &counts->threads.items[i];
        const uint64_t cells[] = {each->subject,      each->calls, each->unwound,
                                  each->compilations, each->loads, each->throws};
        add_counts(&table, cells, COUNT_OF(cells));
    }
    fputc('\n', out);
    return table_print_text(&table, "r", out);
}

static hl_status print_unless_empty(struct table *table, const char *alignment, FILE *out)
{
    if (table->cells.count == table->columns)
        return table_discard(table);
    fputc('\n', out);
    return table_print_text(table, alignment, out);
}

static hl_status print_methods(const struct call_log *log, const struct call_counts *counts,
                               FILE *out)
{
    struct table table = {0};
    table_cells(&table, "calls|unwound|compiled|threads");
    table_cells(&table, log->timed ? "total|self|method" : "method");
    table_end_row(&table);
    for (size_t i = 0; i < counts->names.count; i++) {
        const struct call_tally *each = &counts->names.items[i];
        const uint64_t cells[] = {each->calls, each->unwound, each->compilations, each->threads};
        if (!is_method(each))
            continue;
        add_counts(&table, cells, COUNT_OF(cells));
        if (log->timed) {
            table_cell(&table, "%s", human_time(each->total).text);
            table_cell(&table, "%s", human_time(each->self).text);
        }
        table_cell(&table, "%s", log->names.items[each->subject].text);
    }
    return print_unless_empty(&table, log->timed ? "rrrrrrl" : "rrrrl", out);
}

static hl_status print_classes(const struct call_log *log, const struct call_counts *counts,
                               FILE *out)
{
    struct table table = {0};
    table_cells(&table, "loaded|thrown|class");
    table_end_row(&table);
    for (size_t i = 0; i < counts->names.count; i++) {
        const struct call_tally *each = &counts->names.items[i];
        if (each->loads || each->throws) {
            add_counts(&table, (const uint64_t[]){each->loads, each->throws}, 2);
            table_cell(&table, "%s", log->names.items[each->subject].text);
        }
    }
    return print_unless_empty(&table, "rrl", out);
}

hl_status print_call_counts_text(const struct call_log *log, const struct call_counts *counts,
                                 FILE *out)
{
    TRY(print_threads(counts, out));
    TRY(print_methods(log, counts, out));
    return print_classes(log, counts, out);
}

static json_t *tally_json(const struct call_log *log, const struct call_tally *tally)
{
    return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o?, s:o?}", "calls", json_count(tally->calls),
                     "unwound", json_count(tally->unwound), "compilations",
                     json_count(tally->compilations), "loads", json_count(tally->loads), "throws",
                     json_count(tally->throws), "total_ns",
                     log->timed ? json_count(tally->total) : NULL, "self_ns",
                     log->timed ? json_count(tally->self) : NULL);
}

static json_t *name_json(const struct call_log *log, const char *name,
                         const struct call_tally *tally)
{
    return json_merged(json_pack("{s:s, s:s, s:o}", "name", name, "kind",
                                 is_method(tally) ? "method" : "class", "threads",
                                 json_count(tally->threads)),
                       tally_json(log, tally));
}

static json_t *threads_json(const struct call_log *log, const struct call_counts *counts)
{
    json_t *threads = json_array();
    for (size_t i = 0; i < counts->threads.count; i++)
        threads =
            json_appended(threads, json_merged(json_pack("{s:o}", "thread", json_count(i + 1)),
                                               tally_json(log, &counts->threads.items[i])));
    return json_pack("{s:o}", "threads", threads);
}

hl_status print_call_counts_data(const struct call_log *log, const struct call_counts *counts,
                                 json_t *head, FILE *out)
{
    struct rows rows;
    if (head)
        rows_begin_json(&rows, json_merged(head, threads_json(log, counts)), "counts", out);
    else
        rows_begin_csv(&rows, name_json(log, "", &(struct call_tally){0}), out);
    for (size_t i = 0; i < counts->names.count; i++) {
        const struct call_tally *each = &counts->names.items[i];
        rows_add(&rows, name_json(log, log->names.items[each->subject].text, each));
    }
    return rows_end(&rows);
}
