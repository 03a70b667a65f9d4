#include "lab/output/columns.h"

#include "lab/output/html.h"
#include "lab/output/long_names.h"

#include <math.h>

/* A text table starts with a row of group headings and a row of headings. */
enum { GROUP_ROW, HEADING_ROW, FIRST_ROW };

uint64_t rounded(double amount)
{
    return (uint64_t)(fmin(fmax(amount, 0), 0x1p62) + 0.5);
}

struct value exactly(enum unit unit, uint64_t amount)
{
    return (struct value){unit, amount, (double)amount};
}

struct value estimated(enum unit unit, double amount)
{
    return (struct value){unit, rounded(amount), amount};
}

struct shown byte_range(double low, double high)
{
    return formatted("%s - %s", human_bytes(low).text, human_bytes(high).text);
}

static bool is_unknown(const struct column *column)
{
    const struct value *value = &column->value;
    return column->unknown || isnan(value->real) || (value->unit == UNIT_TEXT && !value->text);
}

struct figure column_figure(struct column column)
{
    const struct value *value = &column.value;
    struct figure figure = {""};
    if (value->unit == UNIT_COUNT)
        figure = with_commas(value->whole);
    else if (value->unit == UNIT_BYTES)
        figure = human_bytes(value->real);
    else if (value->unit == UNIT_WORK)
        figure = human_count(value->real);
    else if (value->unit == UNIT_TIME)
        figure = human_time(value->whole);
    else if (value->unit == UNIT_RATIO)
        snprintf(figure.text, sizeof figure.text, "%.2fx", value->real);
    else if (value->unit == UNIT_SHARE)
        snprintf(figure.text, sizeof figure.text, "%.1f%%", 100 * value->real);
    size_t length = strlen(figure.text);
    snprintf(figure.text + length, sizeof figure.text - length, "%s", column.too_low ? "+" : "");
    return figure;
}

static json_t *column_json(const struct column *column)
{
    const struct value *value = &column->value;
    if (is_unknown(column))
        return json_null();
    switch (value->unit) {
    case UNIT_TEXT:
        return json_text(value->text);
    case UNIT_FLAG:
        return json_boolean(value->whole);
    case UNIT_RATIO:
    case UNIT_SHARE:
        return json_real(value->real);
    case UNIT_JSON:
        return json_incref(value->json);
    default:
        return json_count(min_u64(value->whole, INT64_MAX));
    }
}

/* Takes over the value. Returns it, or NULL if memory ran out. */
static json_t *set_member(struct row row, const char *key, json_t *value)
{
    if (json_object_set_new(row.json, key, value) == 0)
        return value;
    row.writer->out_of_memory = true;
    return NULL;
}

/* Where a view puts a column, and under which heading. */
struct place {
    size_t index;
    const char *heading; /* NULL if the view does not have the column; not terminated */
    size_t length;
};

static struct place place_in(const char *keys, const struct column *column)
{
    const char *heading = column->heading ? column->heading : column->key;
    size_t length = strlen(column->key), index = 0;
    do {
        if (strcspn(keys, "|=") == length && strncmp(keys, column->key, length) == 0)
            return keys[length] == '='
                       ? (struct place){index, keys + length + 1, strcspn(keys + length + 1, "|")}
                       : (struct place){index, heading, strlen(heading)};
        keys += strcspn(keys, "|");
        index++;
    } while (*keys++);
    return (struct place){0};
}

static void add_to_page_table(struct row row, const struct column *column)
{
    static const char *const units[UNIT_JSON + 1] = {[UNIT_BYTES] = "bytes",
                                                     [UNIT_WORK] = "work",
                                                     [UNIT_TIME] = "time",
                                                     [UNIT_RATIO] = "ratio",
                                                     [UNIT_SHARE] = "share"};
    struct place place = place_in(row.page_keys, column);
    if (place.heading)
        set_member(row, column->key,
                   json_pack("{s:o, s:s%, s:s*}", "index", json_count(place.index), "title",
                             place.heading, place.length, "unit", units[column->value.unit]));
}

/* `figure` is what column_figure gives. */
static const char *cell_text(const struct view *view, const struct column *column,
                             const char *figure)
{
    const struct value *value = &column->value;
    if (column->shown)
        return column->shown;
    if (is_unknown(column) && !column->too_low)
        return view->unknown ? view->unknown : "";
    if (value->unit == UNIT_TEXT)
        return value->text;
    if (value->unit == UNIT_FLAG)
        return value->whole ? "yes" : "no";
    return view->zero && value->real == 0 && !column->too_low ? view->zero : figure;
}

static void add_to_text(struct row row, const struct column *column)
{
    struct writer *writer = row.writer;
    struct table *table = &writer->table;
    struct place place = place_in(writer->view.keys, column);
    if (!place.heading || column->hidden)
        return;
    if (!writer->alignment[place.index]) {
        bool words = column->value.unit == UNIT_TEXT || column->value.unit == UNIT_FLAG;
        writer->alignment[place.index] = (char)(column->align ? column->align : words ? 'l' : 'r');
        table_replace(table, GROUP_ROW, place.index, column->group ? column->group : "");
        table_replace(table, HEADING_ROW, place.index,
                      formatted("%.*s", (int)place.length, place.heading).text);
    }
    if (!row.blank)
        table_replace(table, table_rows(table) - 1, place.index,
                      cell_text(&writer->view, column, column_figure(*column).text));
}

void add_column(struct row row, struct column column)
{
    char key[64];
    if (row.prefix) {
        snprintf(key, sizeof key, "%s%s", row.prefix, column.key);
        column.key = key;
    }
    if (row.page_keys)
        add_to_page_table(row, &column);
    else if (row.writer->format == FORMAT_TEXT)
        add_to_text(row, &column);
    else if (column.value.unit != UNIT_NONE)
        set_member(row, column.key, column_json(&column));
    json_decref(column.value.json);
}

struct rows begin_text(struct writer *writer, struct view view, FILE *out)
{
    *writer = (struct writer){out, FORMAT_TEXT, .view = view, .table.columns = 1};
    for (const char *each = view.keys; *each; each++)
        writer->table.columns += *each == '|';
    for (size_t i = 0; i < FIRST_ROW; i++)
        next_row((struct rows){writer});
    return (struct rows){writer};
}

struct rows begin_csv(struct writer *writer, FILE *out)
{
    *writer = (struct writer){out, FORMAT_CSV};
    return (struct rows){writer};
}

struct row begin_json(struct writer *writer, FILE *out)
{
    *writer = (struct writer){out, FORMAT_JSON, .result = json_object()};
    return (struct row){writer, writer->result};
}

static void print_pending_row(struct writer *writer)
{
    json_t *row = writer->pending;
    writer->pending = NULL;
    if (row && !writer->out_of_memory && writer->format == FORMAT_CSV) {
        if (!writer->heading)
            print_csv_heading(writer->heading = json_incref(row), writer->out);
        if (!writer->heading_only)
            print_csv_row(writer->heading, row, writer->out);
    } else if (row && !writer->out_of_memory) {
        /* A trace gives nanoseconds as fractions of microseconds, which takes 15 digits. */
        fputs(writer->separator, writer->out);
        print_json_value(row, JSON_REAL_PRECISION(15), writer->out);
        writer->separator = ",\n    ";
    }
    writer->heading_only = false;
    json_decref(row);
}

struct row next_row(struct rows rows)
{
    struct writer *writer = rows.writer;
    if (writer->format == FORMAT_TEXT) {
        table_cells(&writer->table, "");
        table_end_row(&writer->table);
        return (struct row){writer};
    }
    json_t *object = json_object();
    if (!rows.list) {
        print_pending_row(writer);
        writer->pending = object;
    } else if (json_array_append_new(rows.list, object) != 0) {
        object = NULL;
    }
    writer->out_of_memory |= !object;
    return (struct row){writer, object};
}

struct row heading_row(struct rows rows)
{
    bool text = rows.writer->format == FORMAT_TEXT;
    struct row row = text ? (struct row){rows.writer, .blank = true} : next_row(rows);
    rows.writer->heading_only = true;
    return row;
}

struct row with_prefix(struct row row, const char *prefix)
{
    row.prefix = prefix;
    return row;
}

struct row nested_row(struct row parent, const char *key)
{
    return (struct row){parent.writer, set_member(parent, key, json_object())};
}

struct rows nested_rows(struct row parent, const char *key)
{
    return (struct rows){parent.writer, set_member(parent, key, json_array())};
}

void add_members(struct row row, json_t *members)
{
    row.writer->out_of_memory |= json_object_update_new(row.json, members) != 0;
}

struct rows streamed_rows(struct row result, const char *key)
{
    struct writer *writer = result.writer;
    char *text = json_dumps(result.json, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
    writer->out_of_memory |= !text;
    if (text && !writer->out_of_memory) {
        print_json_text(text, strlen(text) - strlen("\n}"), writer->out);
        fprintf(writer->out, ",\n  \"%s\": [", key);
        writer->separator = "\n    ";
    }
    free(text);
    return (struct rows){writer};
}

struct row page_table(struct row result, const char *id, const char *keys)
{
    struct writer *writer = result.writer;
    if (!writer->page_tables)
        writer->page_tables = json_object();
    struct row row = nested_row((struct row){writer, writer->page_tables}, id);
    row.page_keys = keys;
    return row;
}

/* Drops the view's columns that no row described, and the row of groups if there are none. */
static void drop_unused_cells(struct writer *writer)
{
    struct table *table = &writer->table;
    size_t kept = 0, columns = 0;
    bool has_groups = false;
    for (size_t i = 0; i < table->columns; i++)
        has_groups |= table->cells.items[i][0] != '\0';
    for (size_t row = 0; row < table_rows(table); row++) {
        for (size_t i = 0; i < table->columns; i++) {
            char *cell = table->cells.items[row * table->columns + i];
            if (writer->alignment[i] && (has_groups || row != GROUP_ROW))
                table->cells.items[kept++] = cell;
            else
                free(cell);
        }
    }
    for (size_t i = 0; i < table->columns; i++)
        if (writer->alignment[i])
            writer->alignment[columns++] = writer->alignment[i];
    table->cells.count = kept;
    table->columns = columns;
}

static hl_status finish_text(struct writer *writer)
{
    bool empty = table_rows(&writer->table) == FIRST_ROW && !writer->heading_only;
    if (empty || writer->table.out_of_memory)
        return table_discard(&writer->table);
    drop_unused_cells(writer);
    fputs(writer->view.title ? writer->view.title : "", writer->out);
    return table_print_names(&writer->table, writer->alignment, writer->out);
}

json_t *take_json(struct writer *writer)
{
    json_decref(writer->pending);
    json_decref(writer->heading);
    json_decref(writer->page_tables);
    if (!writer->out_of_memory)
        return writer->result;
    json_decref(writer->result);
    return NULL;
}

hl_status finish_writing(struct writer *writer)
{
    if (writer->format == FORMAT_TEXT)
        return finish_text(writer);
    if (writer->format == FORMAT_JSON && !writer->separator)
        return print_json(take_json(writer), writer->out);
    print_pending_row(writer);
    if (writer->format == FORMAT_JSON)
        fputs("\n  ]\n}\n", writer->out);
    json_decref(take_json(writer));
    return writer->out_of_memory ? HL_NO_MEMORY : HL_OK;
}

hl_status finish_all(struct writer writers[], size_t count)
{
    bool failed = false;
    for (size_t i = 0; i < count; i++)
        failed |= finish_writing(&writers[i]) != HL_OK;
    return failed ? HL_NO_MEMORY : HL_OK;
}

hl_status finish_page(struct writer *writer, const char *verb, const char *cut)
{
    json_t *tables = json_incref(writer->page_tables);
    hl_status status = print_page_with(verb, take_json(writer), tables, cut, writer->out);
    json_decref(tables);
    return status;
}
