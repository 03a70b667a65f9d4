#include "lab/output/json.h"

#include "lab/output/table.h"

json_t *json_text(const char *text)
{
    json_t *string = json_string(text);
    char *plain = string ? NULL : strdup(text);
    for (char *at = plain; at && *at; at++)
        if ((unsigned char)*at > 0x7F)
            *at = '?';
    string = plain ? json_string(plain) : string;
    free(plain);
    return string;
}

json_t *json_setting(const struct hl_setting *setting, uint64_t value)
{
    if (setting->kind == HL_SETTING_CHOICE)
        return json_string(setting->choices[value]);
    if (setting->kind == HL_SETTING_FRACTION)
        return json_real((double)value / (double)HL_FRACTION_ONE);
    return json_count(value);
}

json_t *json_merged(json_t *object, json_t *more)
{
    if (json_object_update_new(object, more) == 0)
        return object;
    json_decref(object);
    return NULL;
}

json_t *json_appended(json_t *array, json_t *value)
{
    if (json_array_append_new(array, value) == 0)
        return array;
    json_decref(array);
    return NULL;
}

/* Jansson has escaped those below a space, so any that are left are its own line breaks. */
void print_json_text(const char *text, size_t length, FILE *out)
{
    size_t printed = 0;
    for (size_t i = 0; i < length; i++) {
        if ((unsigned char)text[i] < 0x7F)
            continue;
        struct control control = control_at(text + i, length - i);
        if (control.bytes) {
            fwrite(text + printed, 1, i - printed, out);
            fprintf(out, "\\u%04X", control.code_point);
            printed = i + control.bytes;
        }
    }
    fwrite(text + printed, 1, length - printed, out);
}

/* No character is split between two pieces. */
static int print_piece(const char *text, size_t length, void *out)
{
    print_json_text(text, length, out);
    return 0;
}

void print_json_value(const json_t *value, size_t flags, FILE *out)
{
    json_dump_callback(value, print_piece, out, flags);
}

hl_status print_json(json_t *value, FILE *out)
{
    if (!value)
        return HL_NO_MEMORY;
    print_json_value(value, JSON_INDENT(2) | JSON_REAL_PRECISION(9), out);
    fputc('\n', out);
    json_decref(value);
    return HL_OK;
}

static void add_cell(struct table *table, const json_t *value)
{
    if (json_is_integer(value))
        table_cell(table, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    else if (json_is_real(value))
        table_cell(table, "%.9g", json_real_value(value));
    else if (json_is_boolean(value))
        table_cell(table, "%s", json_is_true(value) ? "true" : "false");
    else
        table_cell(table, "%s", json_is_string(value) ? json_string_value(value) : "");
}

hl_status print_json_as_csv(json_t *rows, FILE *out)
{
    struct table table = {.out_of_memory = !rows};
    json_t *first = json_array_get(rows, 0), *value;
    const char *key;
    json_object_foreach (first, key, value)
        table_cell(&table, "%s", key);
    table_end_row(&table);
    for (size_t i = 0; i < json_array_size(rows); i++)
        json_object_foreach (first, key, value)
            add_cell(&table, json_object_get(json_array_get(rows, i), key));
    json_decref(rows);
    return table_print_csv(&table, out);
}
