/* Compares a result with an earlier one, both as the JSON of `compare` or `sweep`. Only counted
 * figures and verdicts are compared, so the answer is the same on every machine. */
#include "lab/compare/report.h"

#include "lab/command/output.h"

#include <errno.h>
#include <stdlib.h>

/* A comparison is a sweep of one point that has no values. */
static json_t *point_at(json_t *result, size_t index)
{
    json_t *points = json_object_get(result, "points");
    return points ? json_array_get(points, index) : index == 0 ? result : NULL;
}

static const char *text_of(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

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
static hl_status check_baseline(json_t *baseline, struct hl_error *error)
{
    bool is_sweep = json_object_get(baseline, "points");
    if (json_number_value(json_object_get(baseline, "schema")) != 1 ||
        !json_is_array(json_object_get(baseline, is_sweep ? "points" : "strategies")))
        return FAIL(error, HL_INVALID, "not a JSON result of compare or sweep, with schema 1");
    const json_t *point;
    for (size_t i = 0; (point = point_at(baseline, i)); i++) {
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

hl_status baseline_load(const char *path, json_t **baseline, struct hl_error *error)
{
    json_error_t problem;
    FILE *file = fopen(path, "rbe");
    if (!file)
        return FAIL(error, HL_IO, "cannot open %.1000s: %s", path, strerror(errno));
    /* Some editors put a byte-order mark first. This reads nothing from a file that has none. */
    (void)!fscanf(file, "\xEF\xBB\xBF");
    *baseline = json_loadf(file, JSON_REJECT_DUPLICATES, &problem);
    fclose(file);
    if (!*baseline)
        return FAIL(error, HL_INVALID,
                    "%s:%d: %s; a baseline is the UTF-8 file that --format json wrote", path,
                    problem.line, problem.text);
    hl_status status = check_baseline(*baseline, error);
    if (status != HL_OK)
        error_prefix(error, "%.1000s: ", path);
    return status;
}

/* A tool that rewrites JSON may turn 1.0 into 1. */
static bool is_same(const json_t *a, const json_t *b)
{
    return json_is_number(a) && json_is_number(b) ? json_number_value(a) == json_number_value(b)
                                                  : json_equal(a, b);
}

static bool has_same_values(json_t *point, const json_t *other)
{
    json_t *values = json_object_get(point, "values"), *others = json_object_get(other, "values"),
           *value;
    const char *key;
    json_object_foreach (values, key, value)
        if (!is_same(value, json_object_get(others, key)))
            return false;
    return json_object_size(values) == json_object_size(others);
}

static json_t *counterpart(json_t *baseline, json_t *point, const char *name)
{
    json_t *old_point, *strategy;
    size_t index;
    for (size_t i = 0; (old_point = point_at(baseline, i)); i++)
        if (has_same_values(point, old_point))
            json_array_foreach (json_object_get(old_point, "strategies"), index, strategy)
                if (strcmp(text_of(strategy, "name"), name) == 0)
                    return strategy;
    return NULL;
}

static void regress(struct regression_check *check, json_t *point, const json_t *strategy,
                    struct hl_error *what)
{
    char *values = json_dumps(json_object_get(point, "values"), JSON_REAL_PRECISION(9));
    say("regression: %s%s%s: %s", text_of(strategy, "name"), values ? " at " : "",
        values ? values : "", what->message);
    free(values);
    check->regressions++;
}

static void compare_figure(struct regression_check *check, json_t *point, const json_t *old,
                           const json_t *now, const char *key)
{
    struct hl_error what;
    const json_t *before = json_object_get(old, key), *after = json_object_get(now, key);
    if (!before) {
        say("note: the baseline has no %s for %s, so that is not compared", key,
            text_of(now, "name"));
        return;
    }
    if (json_is_null(before) != json_is_null(after))
        error_set(&what, "%s is unknown in %s, so it cannot be compared", key,
                  json_is_null(before) ? "the baseline" : "this run");
    else if (json_number_value(after) > json_number_value(before) * (1 + check->tolerance))
        error_set(&what, "%s went from %.0f to %.0f", key, json_number_value(before),
                  json_number_value(after));
    else
        return;
    regress(check, point, now, &what);
}

static void compare_strategy(struct regression_check *check, json_t *point, const json_t *old,
                             const json_t *now)
{
    struct hl_error what;
    const char *was = text_of(old, "verdict"), *is = text_of(now, "verdict");
    bool was_right = strcmp(was, "exact") == 0 || strcmp(was, "estimate") == 0;
    bool ran = strcmp(was, "n/a") != 0, runs = strcmp(is, "n/a") != 0;
    check->compared++;
    if ((ran && !runs) || (was_right && strcmp(is, was) != 0 && strcmp(is, "exact") != 0)) {
        error_set(&what, "the verdict went from %s to %s", was, is);
        regress(check, point, now, &what);
    }
    if (!ran || !runs)
        return;
    const json_t *got_to = json_object_get(old, "stopped_after_objects");
    if (json_is_number(got_to)) {
        /* Its costs were those of a part of the run, so only how far it gets can be compared. */
        const json_t *gets_to = json_object_get(now, "stopped_after_objects");
        error_set(&what, "it stops after %.0f objects, not %.0f", json_number_value(gets_to),
                  json_number_value(got_to));
        if (json_is_number(gets_to) &&
            json_number_value(gets_to) * (1 + check->tolerance) < json_number_value(got_to))
            regress(check, point, now, &what);
        return;
    }
    for (const struct baseline_cost *cost = baseline_costs; cost->key; cost++)
        compare_figure(check, point, old, now, cost->key);
}

static void note_differences(json_t *old, json_t *now, const char *const *only)
{
    const char *key;
    json_t *value;
    json_object_foreach (old, key, value) {
        bool wanted = !only || strcmp(key, only[0]) == 0 || strcmp(key, only[1]) == 0;
        if (wanted && json_object_get(now, key) && !is_same(value, json_object_get(now, key)))
            say("note: the baseline was made with another %s", key);
    }
}

hl_status find_regressions(struct regression_check *check, json_t *baseline, json_t *result,
                           struct hl_error *error)
{
    note_differences(baseline, result, (const char *[]){"source", "seed"});
    note_differences(json_object_get(baseline, "settings"), json_object_get(result, "settings"),
                     NULL);
    json_t *point, *strategy;
    size_t index;
    for (size_t i = 0; (point = point_at(result, i)); i++) {
        json_array_foreach (json_object_get(point, "strategies"), index, strategy) {
            const json_t *old = counterpart(baseline, point, text_of(strategy, "name"));
            if (old)
                compare_strategy(check, point, old, strategy);
            else
                check->unmatched++;
        }
    }
    if (check->compared == 0 && point_at(result, 0))
        return FAIL(error, HL_INVALID,
                    "the baseline has none of these strategies at any of these points");
    return HL_OK;
}
