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

void print_csv_heading(json_t *heading, FILE *out)
{
    const char *key, *separator = "";
    const json_t *value;
    json_object_foreach (heading, key, value) {
        fputs(separator, out);
        print_csv_field(out, key);
        separator = ",";
    }
    fputc('\n', out);
}

void print_csv_row(json_t *heading, const json_t *row, FILE *out)
{
    const char *key, *separator = "";
    const json_t *value;
    json_object_foreach (heading, key, value) {
        value = json_object_get(row, key);
        fputs(separator, out);
        separator = ",";
        if (json_is_integer(value))
            fprintf(out, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
        else if (json_is_real(value))
            fprintf(out, "%.9g", json_real_value(value));
        else if (json_is_boolean(value))
            fputs(json_is_true(value) ? "true" : "false", out);
        else if (json_is_string(value))
            print_csv_field(out, json_string_value(value));
    }
    fputc('\n', out);
}

hl_status print_json_as_csv(json_t *rows, FILE *out)
{
    hl_status status = rows ? HL_OK : HL_NO_MEMORY;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        if (i == 0)
            print_csv_heading(json_array_get(rows, 0), out);
        print_csv_row(json_array_get(rows, 0), json_array_get(rows, i), out);
    }
    json_decref(rows);
    return status;
}
