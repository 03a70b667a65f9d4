#include "lab/compare/document.h"

#include <math.h>

const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double number_of(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

/* NOLINTNEXTLINE(misc-no-recursion): Jansson limits the depth of what it reads. */
bool is_same(json_t *a, json_t *b)
{
    const char *key;
    size_t index;
    json_t *value;
    if (json_is_number(a) && json_is_number(b))
        return json_number_value(a) == json_number_value(b);
    if (json_is_object(a) && json_is_object(b)) {
        json_object_foreach (a, key, value)
            if (!is_same(value, json_object_get(b, key)))
                return false;
        return json_object_size(a) == json_object_size(b);
    }
    if (json_is_array(a) && json_is_array(b)) {
        json_array_foreach (a, index, value)
            if (!is_same(value, json_array_get(b, index)))
                return false;
        return json_array_size(a) == json_array_size(b);
    }
    return a == b || json_equal(a, b);
}

json_t *point_at(json_t *result, size_t index)
{
    json_t *points = json_object_get(result, "points");
    return points ? json_array_get(points, index) : index == 0 ? result : NULL;
}

struct document document_of(json_t *json, const struct settings *known)
{
    const json_t *shard = json_object_get(json, "shard"), *points = json_object_get(json, "points");
    struct document document = {json, known, 1, 1, 1, 1};
    if (!points)
        return document;
    document.shard = (size_t)json_number_value(json_array_get(shard, 0));
    document.shards = (size_t)json_number_value(json_array_get(shard, 1));
    document.points = json_array_size(points);
    const char *key;
    json_t *values;
    json_object_foreach (json_object_get(json, "vary"), key, values)
        document.axes[document.axis_count++] =
            (struct document_axis){key, values, json_array_size(values)};
    for (size_t axis = document.axis_count; axis-- > 0;) {
        document.axes[axis].stride = document.grid_points;
        document.grid_points *= document.axes[axis].count;
    }
    return document;
}

hl_status document_conclude(const struct document *document)
{
    bool is_sweep = document->axis_count > 0, failed = false;
    struct standings standings;
    for (size_t i = 0; i < document->points; i++) {
        json_t *point = point_at(document->json, i);
        read_standings(point, &standings);
        for (size_t j = 0; j < standings.count; j++) {
            const struct entrant *entrant = &standings.entrants[j];
            failed |= json_object_update_new(
                json_array_get(json_object_get(point, "strategies"), j),
                json_pack("{s:s?, s:o}", "group", group_names[entrant->group].key, "unranked",
                          unranked_json(&standings, entrant)));
        }
        failed |= json_object_set_new(point, "winners", winners_json(&standings, GROUP_NONE));
        failed |= is_sweep ? json_object_set_new(point, "exact_winners",
                                                 winners_json(&standings, GROUP_ESTIMATES))
                           : json_object_set_new(point, "conclusion", conclusion_json(&standings));
    }
    if (is_sweep)
        failed |= json_object_set_new(document->json, "crossovers", crossovers_json(document));
    return failed ? HL_NO_MEMORY : HL_OK;
}

/* As it could be given to --set. A setting that is not known is shown as the JSON has it. */
static struct setting_text format_value(const struct setting_value *known, const json_t *value)
{
    struct setting_text text;
    double number = json_number_value(value);
    enum hl_setting_kind kind = known ? known->setting->kind : HL_SETTING_COUNT;
    if (json_is_string(value))
        snprintf(text.text, sizeof text.text, "%s", json_string_value(value));
    else if (kind == HL_SETTING_FRACTION)
        text = setting_format(known->setting, rounded(number * (double)HL_FRACTION_ONE));
    else if (kind == HL_SETTING_BYTES)
        text = setting_format(known->setting, rounded(number));
    else if (json_is_integer(value))
        snprintf(text.text, sizeof text.text, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    else
        snprintf(text.text, sizeof text.text, "%.9g", number);
    return text;
}

size_t number_of_point(const struct document *document, size_t index)
{
    return document->shard - 1 + index * document->shards;
}

struct entrant entrant_at(const struct document *document, size_t point, size_t index)
{
    return entrant_of(
        json_array_get(json_object_get(point_at(document->json, point), "strategies"), index));
}

size_t index_on_axis(const struct document *document, size_t point, size_t axis)
{
    return point / document->axes[axis].stride % document->axes[axis].count;
}

struct setting_text value_on_axis(const struct document *document, size_t point, size_t axis)
{
    return format_value(
        settings_find(document->known, document->axes[axis].key),
        json_array_get(document->axes[axis].values, index_on_axis(document, point, axis)));
}

struct hl_error describe_place(const struct document *document, size_t point, size_t except)
{
    struct hl_error text = {""};
    for (size_t axis = 0; axis < document->axis_count; axis++)
        if (axis != except)
            error_append(&text, "%s%s=%s", text.message[0] ? ", " : "", document->axes[axis].key,
                         value_on_axis(document, point, axis).text);
    return text;
}

struct hl_error describe_what_ran(const struct document *document)
{
    struct hl_error text;
    error_set(&text, "%s, seed %s", text_of(document->json, "source"),
              format_value(NULL, json_object_get(document->json, "seed")).text);
    const char *key;
    json_t *value;
    json_object_foreach (json_object_get(document->json, "settings"), key, value) {
        const struct setting_value *known = settings_find(document->known, key);
        struct setting_text given = format_value(known, value);
        bool is_default =
            known &&
            strcmp(given.text, setting_format(known->setting, known->setting->initial).text) == 0;
        if (!is_default && !json_object_get(json_object_get(document->json, "vary"), key))
            error_append(&text, ", %s=%s", key, given.text);
    }
    return text;
}

const char *first_warning(const struct document *document)
{
    const char *warning = NULL;
    for (size_t i = 0; i < document->points && !warning; i++)
        warning = json_string_value(
            json_array_get(json_object_get(point_at(document->json, i), "warnings"), 0));
    return warning;
}

bool document_measures(const struct document *document, enum cost cost)
{
    struct standings standings;
    for (size_t i = 0; i < document->points; i++) {
        read_standings(point_at(document->json, i), &standings);
        if (was_measured(&standings, cost))
            return true;
    }
    return false;
}

bool document_contests(const struct document *document, enum group group)
{
    struct standings standings;
    for (size_t i = 0; i < document->points; i++) {
        read_standings(point_at(document->json, i), &standings);
        if (is_contested(&standings, group))
            return true;
    }
    return false;
}
