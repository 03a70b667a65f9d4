#include "lab/output/rows.h"

#include "lab/output/table.h"

enum { PRECISION = JSON_REAL_PRECISION(15) };

void rows_begin_json(struct rows *rows, json_t *head, const char *key, FILE *out)
{
    char *text = json_dumps(head, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
    *rows = (struct rows){FORMAT_JSON, out, .out_of_memory = !text};
    if (text) {
        print_json_text(text, strlen(text) - strlen("\n}"), out);
        fprintf(out, ",\n  \"%s\": [", key);
    }
    free(text);
    json_decref(head);
}

void rows_begin_csv(struct rows *rows, json_t *model, FILE *out)
{
    *rows = (struct rows){FORMAT_CSV, out, .out_of_memory = !model};
    const char *key, *separator = "";
    const json_t *value;
    json_object_foreach (model, key, value) {
        fprintf(out, "%s%s", separator, key);
        separator = ",";
    }
    fputc('\n', out);
    json_decref(model);
}

static void print_csv_row(json_t *row, FILE *out)
{
    const char *key, *separator = "";
    const json_t *value;
    json_object_foreach (row, key, value) {
        fputs(separator, out);
        separator = ",";
        if (json_is_string(value))
            print_csv_field(out, json_string_value(value));
        else if (!json_is_null(value))
            json_dumpf(value, out, JSON_ENCODE_ANY | PRECISION);
    }
    fputc('\n', out);
}

void rows_add(struct rows *rows, json_t *row)
{
    rows->out_of_memory |= !row;
    if (row && rows->format == FORMAT_CSV) {
        print_csv_row(row, rows->out);
    } else if (row) {
        fputs(rows->count ? ",\n    " : "\n    ", rows->out);
        print_json_value(row, PRECISION, rows->out);
    }
    rows->count++;
    json_decref(row);
}

hl_status rows_end(struct rows *rows)
{
    if (rows->format == FORMAT_JSON)
        fputs("\n  ]\n}\n", rows->out);
    return rows->out_of_memory ? HL_NO_MEMORY : HL_OK;
}
