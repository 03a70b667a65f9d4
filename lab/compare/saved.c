/* Reads saved results of `compare` and `sweep`, and merges the shards of a sweep. */
#include "lab/compare/report.h"

#include <errno.h>
#include <stdlib.h>

static hl_status check_count(const json_t *strategy, const char *key, bool may_be_null,
                             struct hl_error *error)
{
    const json_t *value = json_object_get(strategy, key);
    if ((json_is_number(value) && json_number_value(value) >= 0) ||
        (may_be_null && json_is_null(value)))
        return HL_OK;
    return FAIL(error, HL_INVALID, "\"%s\" is %s", key, value ? "not a count" : "missing");
}

static hl_status check_strategy(const json_t *strategy, struct hl_error *error)
{
    bool has_verdict = false;
    for (enum verdict verdict = 0; verdict <= VERDICT_NOT_APPLICABLE; verdict++)
        has_verdict |= strcmp(text_of(strategy, "verdict"), verdict_name(verdict)) == 0;
    if (!*text_of(strategy, "name"))
        return FAIL(error, HL_INVALID, "\"name\" is missing or not a name");
    if (!has_verdict)
        return FAIL(error, HL_INVALID, "\"verdict\" is missing or not a verdict");
    for (const struct baseline_cost *cost = baseline_costs; cost->key; cost++)
        if (!cost->may_be_missing || json_object_get(strategy, cost->key))
            TRY(check_count(strategy, cost->key, cost->may_be_unknown, error));
    return check_count(strategy, "stopped_after_objects", true, error);
}

/* The message says where the fault is, as in `strategies[2] (sampled): ...`. */
static hl_status check_point(const json_t *point, struct hl_error *error)
{
    const json_t *strategies = json_object_get(point, "strategies"), *strategy;
    size_t index;
    if (!json_is_array(strategies))
        return FAIL(error, HL_INVALID, "strategies is missing or not a list");
    json_array_foreach (strategies, index, strategy) {
        if (check_strategy(strategy, error) != HL_OK) {
            error_prefix(error, "strategies[%zu] (%.100s): ", index, text_of(strategy, "name"));
            return HL_INVALID;
        }
    }
    return HL_OK;
}

/* A figure that cannot be compared would pass for ever, so every one is looked at here. */
static hl_status check_result(json_t *result, struct hl_error *error)
{
    bool is_sweep = json_object_get(result, "points");
    if (json_number_value(json_object_get(result, "schema")) != 1 ||
        !json_is_array(json_object_get(result, is_sweep ? "points" : "strategies")))
        return FAIL(error, HL_INVALID, "not a JSON result of compare or sweep, with schema 1");
    const json_t *point;
    for (size_t i = 0; (point = point_at(result, i)); i++) {
        if (is_sweep && !json_is_object(json_object_get(point, "values")))
            return FAIL(error, HL_INVALID, "points[%zu].values is missing or not an object", i);
        if (check_point(point, error) == HL_OK)
            continue;
        if (is_sweep)
            error_prefix(error, "points[%zu].", i);
        return HL_INVALID;
    }
    return HL_OK;
}

static hl_status load_next(FILE *file, const char *path, size_t number, json_t *results,
                           struct hl_error *error)
{
    json_error_t problem;
    /* Some editors put a byte-order mark first. This reads nothing from a file that has none. */
    (void)!fscanf(file, "\xEF\xBB\xBF");
    json_t *result = json_loadf(file, JSON_REJECT_DUPLICATES | JSON_DISABLE_EOF_CHECK, &problem);
    struct shown place =
        number == 1 ? formatted("%s", path) : formatted("%s, after result %zu", path, number - 1);
    if (!result)
        return FAIL(error, HL_INVALID,
                    "%s:%d: %s; the file must be the UTF-8 that --format json wrote", place.text,
                    problem.line, problem.text);
    if (json_array_append_new(results, result) != 0)
        return error_from_status(error, HL_NO_MEMORY);
    hl_status status = check_result(result, error);
    if (status != HL_OK)
        error_prefix(error, "%.1000s: ", place.text);
    return status;
}

hl_status load_saved(const char *path, json_t *results, struct hl_error *error)
{
    bool is_input = strcmp(path, "-") == 0;
    FILE *file = is_input ? stdin : fopen(path, "rbe");
    if (!file)
        return FAIL(error, HL_IO, "cannot open %.1000s: %s", path, strerror(errno));
    hl_status status;
    size_t number = 0;
    char next;
    do
        status = load_next(file, is_input ? "standard input" : path, ++number, results, error);
    while (status == HL_OK && fscanf(file, " %c", &next) == 1 && ungetc((unsigned char)next, file));
    if (!is_input)
        fclose(file);
    return status;
}

static bool is_whole_number(const json_t *value, double least, double most)
{
    double number = json_number_value(value);
    return number >= least && number <= most && number == (double)(size_t)number;
}

static hl_status check_axes(json_t *result, struct hl_error *error)
{
    json_t *axes = json_object_get(result, "vary"), *shard = json_object_get(result, "shard"),
           *values;
    const char *key;
    double points = 1;
    json_object_foreach (axes, key, values)
        points *= (double)json_array_size(values);
    if (json_object_size(axes) < 1 || json_object_size(axes) > MAX_AXES || points < 1 ||
        points > MAX_GRID_POINTS)
        return FAIL(error, HL_INVALID, "vary must hold 1 to %d lists, which give 1 to %d points",
                    MAX_AXES, MAX_GRID_POINTS);
    if (!is_whole_number(json_array_get(shard, 1), 1, MAX_GRID_POINTS) ||
        !is_whole_number(json_array_get(shard, 0), 1, json_number_value(json_array_get(shard, 1))))
        return FAIL(error, HL_INVALID, "shard is not [I, N], with I from 1 to N");
    return HL_OK;
}

static bool has_same_strategies(const json_t *point, const json_t *other)
{
    const json_t *own = json_object_get(point, "strategies"), *strategy;
    const json_t *others = json_object_get(other, "strategies");
    size_t index;
    json_array_foreach (own, index, strategy)
        if (strcmp(text_of(strategy, "name"), text_of(json_array_get(others, index), "name")) != 0)
            return false;
    return json_array_size(own) == json_array_size(others);
}

static hl_status check_place(const struct document *document, size_t index, struct hl_error *error)
{
    json_t *point = point_at(document->json, index), *values = json_object_get(point, "values");
    size_t number = number_of_point(document, index);
    bool fits = number_of(point, "point") == (double)number;
    for (size_t axis = 0; axis < document->axis_count; axis++)
        fits &= is_same(
            json_object_get(values, document->axes[axis].key),
            json_array_get(document->axes[axis].values, index_on_axis(document, number, axis)));
    if (!fits)
        return FAIL(error, HL_INVALID, "points[%zu] is not point %zu of the grid", index, number);
    if (!has_same_strategies(point, point_at(document->json, 0)))
        return FAIL(error, HL_INVALID, "points[%zu] has other strategies than points[0]", index);
    return HL_OK;
}

hl_status check_saved_grid(json_t *result, struct hl_error *error)
{
    if (!json_is_object(json_object_get(result, "settings")))
        return FAIL(error, HL_INVALID, "settings is missing or not an object");
    if (json_array_size(json_object_get(point_at(result, 0), "strategies")) > MAX_COMPARED)
        return FAIL(error, HL_LIMIT, "it has more than %d strategies", MAX_COMPARED);
    if (!json_object_get(result, "points"))
        return HL_OK;
    TRY(check_axes(result, error));
    struct document document = document_of(result, NULL);
    size_t wanted = (document.grid_points + document.shards - document.shard) / document.shards;
    if (document.points != wanted)
        return FAIL(error, HL_INVALID, "it has %zu points, and should have %zu", document.points,
                    wanted);
    for (size_t i = 0; i < document.points; i++)
        TRY(check_place(&document, i, error));
    return HL_OK;
}

/* What keeps two shards from being parts of one sweep, or NULL. */
static const char *difference_between(const struct document *a, const struct document *b)
{
    static const char *const keys[] = {"version", "source", "seed", "vary"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (!is_same(json_object_get(a->json, keys[i]), json_object_get(b->json, keys[i])))
            return keys[i];
    for (size_t axis = 0; axis < a->axis_count; axis++)
        if (strcmp(a->axes[axis].key, b->axes[axis].key) != 0)
            return "the order of --vary";
    const char *key;
    json_t *value;
    json_object_foreach (json_object_get(a->json, "settings"), key, value)
        if (!is_same(value, json_object_get(json_object_get(b->json, "settings"), key)))
            return key;
    if (a->points == 0 || b->points == 0)
        return NULL;
    if (!has_same_strategies(point_at(a->json, 0), point_at(b->json, 0)))
        return "their strategies";
    for (enum cost cost = 0; cost < COSTS; cost++)
        if (document_measures(a, cost) != document_measures(b, cost))
            return "--time or --cycles";
    return NULL;
}

/* Fills `ordered`, which has a place for each shard. */
static hl_status order_shards(json_t *results, size_t shards, json_t *ordered[],
                              struct hl_error *error)
{
    size_t index;
    json_t *result;
    json_array_foreach (results, index, result) {
        struct document shard = document_of(result, NULL);
        if (shard.shards != shards)
            return FAIL(error, HL_INVALID, "one result is a shard of %zu, and another of %zu",
                        shards, shard.shards);
        if (ordered[shard.shard - 1])
            return FAIL(error, HL_INVALID, "shard %zu of %zu is there twice", shard.shard, shards);
        ordered[shard.shard - 1] = result;
    }
    for (size_t i = 0; i < shards; i++) {
        if (!ordered[i])
            return FAIL(error, HL_INVALID, "shard %zu of %zu is missing", i + 1, shards);
        struct document first = document_of(ordered[0], NULL),
                        shard = document_of(ordered[i], NULL);
        const char *difference = difference_between(&first, &shard);
        if (difference)
            return FAIL(error, HL_INVALID, "shards 1 and %zu differ in %.100s", i + 1, difference);
    }
    return HL_OK;
}

hl_status merge_shards(json_t *results, struct hl_error *error)
{
    struct document first = document_of(json_array_get(results, 0), NULL);
    if (first.shards == 1)
        return FAIL(error, HL_INVALID, "only the shards of one sweep can be merged");
    json_t **ordered = calloc(first.shards, sizeof(json_t *));
    hl_status status = ordered ? order_shards(results, first.shards, ordered, error)
                               : error_from_status(error, HL_NO_MEMORY);
    if (status == HL_OK) {
        json_t *points = json_array();
        for (size_t i = 0; i < first.grid_points; i++)
            points = json_appended(
                points, json_incref(point_at(ordered[i % first.shards], i / first.shards)));
        if (json_object_update_new(first.json,
                                   json_pack("{s:o, s:[i, i]}", "points", points, "shard", 1, 1)))
            status = error_from_status(error, HL_NO_MEMORY);
    }
    free(ordered);
    return status;
}
