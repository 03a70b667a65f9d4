#include "lab/heap/why_report.h"

#include "lab/heap/amounts.h"
#include "lab/output/long_names.h"
#include "lab/output/table.h"
#include "lab/run/json_result.h"

#include <stdlib.h>

enum { MOST_PATHS_IN_TEXT = 5, MOST_HOLDERS_IN_TEXT = 10, MOST_PATHS = 1000 };

static const char *const root_names[GRAPH_ROOT_KINDS] = {
    [GRAPH_ROOT_OTHER] = "other",
    [GRAPH_ROOT_STACK] = "stack",
    [GRAPH_ROOT_FINALIZER] = "finalizer queue",
    [GRAPH_ROOT_HANDLE] = "static or strong handle",
    [GRAPH_ROOT_PINNED] = "pinned handle",
    [GRAPH_ROOT_FROZEN] = "frozen object",
    [GRAPH_ROOT_JNI_GLOBAL] = "JNI global",
    [GRAPH_ROOT_JNI_LOCAL] = "JNI local",
    [GRAPH_ROOT_SYSTEM_CLASS] = "system class",
    [GRAPH_ROOT_MONITOR] = "monitor",
    [GRAPH_ROOT_THREAD] = "thread",
};

struct path {
    const struct path_step *steps[MOST_STEPS + 2]; /* the root, and then each type */
    const struct path_step *end;
    const char *root, *method;
};

static struct path path_at(const struct why *why, size_t index)
{
    struct path path = {.end = &why->steps.items[why->paths.items[index]]};
    const struct path_step *step = path.end;
    for (; step->length > 0; step = &why->steps.items[step->parent])
        path.steps[step->length] = step;
    path.root = root_names[step->root];
    path.method = step->name == NO_METHOD ? NULL : glossary_name(&why->glossary, step->name);
    return path;
}

/* A step is shared with other paths, so it repeats on this one only if this one is long enough. */
static uint32_t repeat_on(const struct path *path, const struct path_step *step)
{
    return path->end->longest >= path->end->length + step->repeat ? step->repeat : 0;
}

static const char *name_of(const struct why *why, const struct path_step *step)
{
    return step->gap ? "..." : glossary_name(&why->glossary, step->name);
}

static void print_remarks(const struct path *path, const struct path_step *step, FILE *out)
{
    uint32_t repeat = repeat_on(path, step);
    if (step->dependent)
        fputs(" (by a dependent handle)", out);
    if (repeat == 1)
        fputs(" (repeats)", out);
    else if (repeat > 1)
        fprintf(out, " (the last %u repeat)", repeat);
}

static void print_path(const struct why *why, const struct path *path, FILE *out)
{
    const struct path_step *end = path->end;
    fprintf(out, "\n%s of them (%s), %s", with_commas(end->objects).text,
            human_bytes((double)end->bytes).text, with_commas(end->shortest).text);
    if (end->longest > end->shortest)
        fprintf(out, " to %s", with_commas(end->longest).text);
    fprintf(out, " reference%s from a root:\n  ", end->longest > 1 ? "s" : "");
    print_wrapped(out, 2, "root: %s%s%s", path->root, path->method ? ", in " : "",
                  path->method ? fitted_method(path->method, 70).text : "");
    for (uint32_t i = 1; i <= end->length; i++) {
        const struct path_step *step = path->steps[i];
        struct fitted name =
            fitted_type(name_of(why, step), step->dependent || step->repeat ? 50 : TEXT_WIDTH - 5);
        fputs("  -> ", out);
        print_harmless(out, name.text, strlen(name.text));
        print_remarks(path, step, out);
        fputc('\n', out);
    }
}

static hl_status print_holders(const struct why *why, FILE *out)
{
    struct table table = {0};
    if (why->holders.count == 0)
        return HL_OK;
    fputs("\nTheir dominators, without which they would be freed:\n", out);
    table_cells(&table, "holds|objects|retained|type");
    table_end_row(&table);
    for (size_t i = 0; i < min_u64(why->holders.count, MOST_HOLDERS_IN_TEXT); i++) {
        const struct holder *holder = &why->holders.items[i];
        table_cell(&table, "%s", with_commas(holder->held).text);
        table_cell(&table, "%s", with_commas(holder->objects).text);
        table_cell(&table, "%s", human_bytes((double)holder->retained).text);
        table_cell(&table, "%s", holder->type);
    }
    TRY(table_print_names(&table, "rrrt", out));
    print_rest(why->holders.count, MOST_HOLDERS_IN_TEXT, out);
    return HL_OK;
}

static hl_status print_text(const struct experiment *experiment, const struct why *why, FILE *out)
{
    print_wrapped(out, 0, "%s: %s object%s of %s (%s) live after %s", experiment->source.name,
                  with_commas(why->objects).text, why->objects == 1 ? "" : "s",
                  fitted_type(why->type, TEXT_WIDTH).text, human_bytes((double)why->bytes).text,
                  describe_stop(why->as_of).message);
    if (why->warning && !experiment->traits.is_fixed)
        print_wrapped(out, 0, "Warning: %s.", why->warning);
    if (why->objects == 0 && why->alike.message[0])
        print_wrapped(out, 0, "Types with such a name: %s", why->alike.message);
    if (why->objects == 0 && why->as_of.collections > 1)
        print_wrapped(out, 0,
                      "What only a thread holds is freed when the thread ends. --at N asks about "
                      "an earlier collection.");
    if (why->objects > why->unheld)
        print_wrapped(out, 0, "They retain %s of the heap's %s; the most for one is %s.",
                      human_bytes((double)why->retained).text,
                      human_bytes((double)why->heap_bytes).text,
                      human_bytes((double)why->largest_retained).text);
    if (why->unheld)
        print_wrapped(out, 0, "No strong path leads to %s of them.", with_commas(why->unheld).text);
    for (size_t i = 0; i < min_u64(why->paths.count, MOST_PATHS_IN_TEXT); i++) {
        struct path path = path_at(why, i);
        print_path(why, &path, out);
    }
    print_rest(why->paths.count, MOST_PATHS_IN_TEXT, out);
    return print_holders(why, out);
}

static json_t *steps_json(const struct why *why, const struct path *path)
{
    json_t *steps = json_array();
    for (uint32_t i = 1; i <= path->end->length; i++) {
        const struct path_step *step = path->steps[i];
        steps = json_appended(steps, json_pack("{s:s?, s:b, s:o}", "type",
                                               step->gap ? NULL : name_of(why, step), "dependent",
                                               step->dependent, "repeat",
                                               json_count(repeat_on(path, step))));
    }
    return steps;
}

static json_t *steps_as_one_text(const struct why *why, const struct path *path)
{
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        return NULL;
    for (uint32_t i = 1; i <= path->end->length; i++) {
        fprintf(out, "%s%s", i > 1 ? " -> " : "", name_of(why, path->steps[i]));
        print_remarks(path, path->steps[i], out);
    }
    json_t *joined = fclose(out) == 0 ? json_string(text) : NULL;
    free(text);
    return joined;
}

static json_t *path_json(const struct path *path, json_t *steps)
{
    const struct path_step *end = path->end;
    return json_pack("{s:s, s:s?, s:o, s:o, s:o, s:o, s:o}", "root", path->root, "method",
                     path->method, "objects", json_count(end->objects), "bytes",
                     json_count(end->bytes), "shortest", json_count(end->shortest), "longest",
                     json_count(end->longest), "steps", steps);
}

static json_t *paths_json(const struct why *why,
                          json_t *(*steps)(const struct why *why, const struct path *path))
{
    json_t *paths = json_array();
    for (size_t i = 0; i < min_u64(why->paths.count, MOST_PATHS); i++) {
        struct path path = path_at(why, i);
        paths = json_appended(paths, path_json(&path, steps(why, &path)));
    }
    return paths;
}

static json_t *holders_json(const struct why *why)
{
    json_t *holders = json_array();
    for (size_t i = 0; i < why->holders.count; i++) {
        const struct holder *holder = &why->holders.items[i];
        holders = json_appended(holders, json_pack("{s:s, s:o, s:o, s:o}", "type", holder->type,
                                                   "objects", json_count(holder->objects), "holds",
                                                   json_count(holder->held), "retained_bytes",
                                                   json_count(holder->retained)));
    }
    return holders;
}

hl_status print_why(const struct experiment *experiment, const struct why *why, enum format format,
                    FILE *out)
{
    if (format == FORMAT_TEXT)
        return print_text(experiment, why, out);
    if (format == FORMAT_CSV)
        return print_rows_as_csv(
            paths_json(why, steps_as_one_text),
            path_json(&(struct path){.end = &(struct path_step){0}, .root = ""}, json_null()), out);
    json_t *answer = json_pack(
        "{s:[s*], s:o, s:s, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "warnings",
        why->warning, "as_of", stop_json(why->as_of), "type", why->type, "objects",
        json_count(why->objects), "bytes", json_count(why->bytes), "retained_bytes",
        json_count(why->retained), "largest_retained_bytes", json_count(why->largest_retained),
        "objects_without_path", json_count(why->unheld), "heap_objects",
        json_count(why->heap_objects), "heap_bytes", json_count(why->heap_bytes), "paths_total",
        json_count(why->paths.count), "paths", paths_json(why, steps_json), "dominators",
        holders_json(why));
    return print_json(
        json_merged(json_result(experiment->source.name, experiment->seed, &experiment->settings),
                    answer),
        out);
}
