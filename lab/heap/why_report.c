#include "lab/heap/report.h"
#include "lab/output/long_names.h"
#include "lab/run/report_parts.h"

#include <stdlib.h>

enum { MOST_PATHS_IN_TEXT = 5, MOST_HOLDERS_IN_TEXT = 10, MOST_PATHS = 1000, FIELD_WIDTH = 40 };

struct path {
    const struct path_step *steps[MOST_STEPS + 2]; /* the root, and then each type */
    const struct path_step *end;
    const char *root, *method, *static_name; /* The last two may be NULL. */
};

static struct path path_at(const struct why *why, size_t index)
{
    struct path path = {.end = &why->steps.items[why->paths.items[index]]};
    const struct path_step *step = path.end;
    for (; step->length > 0; step = &why->steps.items[step->parent])
        path.steps[step->length] = step;
    path.root = graph_root_name(step->root);
    if (step->name != NO_METHOD)
        *(step->root == GRAPH_ROOT_STATIC ? &path.static_name : &path.method) =
            symbol_name(&why->symbols, step->name);
    return path;
}

/* A step is shared with other paths, so it repeats on this one only if this one is long enough. */
static uint32_t repeat_on(const struct path *path, const struct path_step *step)
{
    return path->end->longest >= path->end->length + step->repeat ? step->repeat : 0;
}

static const char *name_of(const struct why *why, const struct path_step *step)
{
    return step->gap ? "..." : symbol_name(&why->symbols, step->name);
}

static const char *field_name(const struct why *why, uint32_t field)
{
    return field == NO_FIELD ? NULL : symbol_name(&why->symbols, field);
}

/* The field of this step that holds the next one, or NULL. */
static const char *field_of(const struct why *why, const struct path *path,
                            const struct path_step *step)
{
    return step == path->end ? NULL : field_name(why, path->steps[step->length + 1]->field);
}

static const char *repeat_field_of(const struct why *why, const struct path *path,
                                   const struct path_step *step)
{
    return repeat_on(path, step) ? field_name(why, step->repeat_field) : NULL;
}

/* All that follows the name of a step's type. */
static struct hl_error describe_rest(const struct why *why, const struct path *path,
                                     const struct path_step *step, bool whole)
{
    struct hl_error text = {0};
    uint32_t repeat = repeat_on(path, step);
    const char *field = field_of(why, path, step), *through = repeat_field_of(why, path, step);
    if (field)
        error_append(&text, ".%s", whole ? field : shortened(field, FIELD_WIDTH).text);
    if (step->dependent)
        error_append(&text, " (by a dependent handle)");
    if (through)
        error_append(&text, " (repeats through %s)",
                     whole ? through : shortened(through, FIELD_WIDTH).text);
    else if (repeat == 1)
        error_append(&text, " (repeats)");
    else if (repeat > 1)
        error_append(&text, " (the last %u repeat)", repeat);
    return text;
}

static void print_path(const struct why *why, const struct path *path, FILE *out)
{
    const struct path_step *end = path->end;
    fprintf(out, "\n%s of them (%s), %s", with_commas(end->objects).text,
            human_bytes((double)end->bytes).text, with_commas(end->shortest).text);
    if (end->longest > end->shortest)
        fprintf(out, " to %s", with_commas(end->longest).text);
    fprintf(out, " reference%s from a root:\n  ", end->longest > 1 ? "s" : "");
    if (path->static_name)
        print_wrapped(out, 2, "root: static %s", fitted_method(path->static_name, 85).text);
    else
        print_wrapped(out, 2, "root: %s%s%s", path->root, path->method ? ", in " : "",
                      path->method ? fitted_method(path->method, 70).text : "");
    for (uint32_t i = 1; i <= end->length; i++) {
        struct hl_error rest = describe_rest(why, path, path->steps[i], false);
        size_t taken = strlen("  -> ") + text_width(rest.message, strlen(rest.message));
        struct fitted name = fitted_type(name_of(why, path->steps[i]),
                                         TEXT_WIDTH - min_u64(taken, TEXT_WIDTH - FIELD_WIDTH));
        fputs("  -> ", out);
        print_harmless(out, name.text, strlen(name.text));
        print_harmless(out, rest.message, strlen(rest.message));
        fputc('\n', out);
    }
}

static void add_holders(struct rows rows, const struct why *why, size_t most)
{
    for (size_t i = 0; i < min_u64(why->holders.count, most); i++) {
        const struct holder *holder = &why->holders.items[i];
        struct row row = next_row(rows);
        COLUMN(row, "type", AS_TEXT(holder->type), .align = 't');
        COLUMN(row, "objects", AS_COUNT(holder->objects));
        COLUMN(row, "holds", AS_COUNT(holder->held));
        COLUMN(row, "retained_bytes", AS_BYTES(holder->retained), "retained");
    }
}

static hl_status print_holders(const struct why *why, FILE *out)
{
    struct writer writer;
    struct view view = {
        "holds|objects|retained_bytes|type",
        "\nTheir dominators, without which they would be freed. Each row says how many "
        "of them a type holds,\nand how many objects of that type hold them:\n"};
    add_holders(begin_text(&writer, view, out), why, MOST_HOLDERS_IN_TEXT);
    TRY(finish_writing(&writer));
    print_rest(why->holders.count, MOST_HOLDERS_IN_TEXT, out);
    return HL_OK;
}

static hl_status print_text(const struct experiment *experiment, const struct why *why, FILE *out)
{
    print_wrapped(out, 0, "%s: %s object%s of %s (%s) live after %s", experiment->source.name,
                  with_commas(why->objects).text, why->objects == 1 ? "" : "s",
                  fitted_type(why->type, TEXT_WIDTH).text, human_bytes((double)why->bytes).text,
                  describe_stop(why->as_of).message);
    print_warning(experiment, why->warning, out);
    if (why->objects == 0 && why->alike.message[0])
        print_wrapped(out, 0, "Types with a similar name: %s", why->alike.message);
    if (why->objects == 0 && why->as_of.collections > 1)
        print_wrapped(out, 0,
                      "What only a thread holds is freed when the thread ends. --at N asks about "
                      "an earlier collection.");
    if (why->objects > why->unheld)
        print_wrapped(out, 0, "They retain %s of the heap's %s; the most that one retains is %s.",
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

static void add_steps(struct rows rows, const struct why *why, const struct path *path)
{
    for (uint32_t i = 1; i <= path->end->length; i++) {
        const struct path_step *step = path->steps[i];
        struct row row = next_row(rows);
        COLUMN(row, "type", AS_TEXT(name_of(why, step)), .unknown = step->gap);
        COLUMN(row, "field", AS_TEXT(field_of(why, path, step)));
        COLUMN(row, "dependent", AS_FLAG(step->dependent));
        COLUMN(row, "repeat", AS_COUNT(repeat_on(path, step)));
        COLUMN(row, "repeat_field", AS_TEXT(repeat_field_of(why, path, step)));
    }
}

static json_t *steps_as_one_text(const struct why *why, const struct path *path)
{
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    if (!out)
        return NULL;
    fputs(path->static_name ? path->static_name : "", out);
    for (uint32_t i = 1; i <= path->end->length; i++)
        fprintf(out, "%s%s%s", i > 1 || path->static_name ? " -> " : "",
                name_of(why, path->steps[i]),
                describe_rest(why, path, path->steps[i], true).message);
    json_t *joined = fclose(out) == 0 ? json_string(text) : NULL;
    free(text);
    return joined;
}

/* CSV cannot nest, so there a path's steps are one text. */
static void describe_path(struct row row, const struct why *why, struct path path,
                          enum format format)
{
    COLUMN(row, "root", AS_TEXT(path.root));
    COLUMN(row, "method", AS_TEXT(path.method));
    COLUMN(row, "objects", AS_COUNT(path.end->objects));
    COLUMN(row, "bytes", AS_BYTES(path.end->bytes));
    COLUMN(row, "shortest", AS_COUNT(path.end->shortest));
    COLUMN(row, "longest", AS_COUNT(path.end->longest));
    if (format == FORMAT_CSV)
        COLUMN(row, "steps", AS_JSON(steps_as_one_text(why, &path)));
    else
        add_steps(nested_rows(row, "steps"), why, &path);
    COLUMN(row, "static", AS_TEXT(path.static_name));
}

static void add_paths(struct rows rows, const struct why *why, enum format format)
{
    for (size_t i = 0; i < min_u64(why->paths.count, MOST_PATHS); i++)
        describe_path(next_row(rows), why, path_at(why, i), format);
}

hl_status print_why(const struct experiment *experiment, const struct why *why, enum format format,
                    FILE *out)
{
    struct writer writer;
    if (format == FORMAT_TEXT)
        return print_text(experiment, why, out);
    if (format == FORMAT_CSV) {
        struct rows rows = begin_csv(&writer, out);
        describe_path(heading_row(rows), why, (struct path){.end = &(struct path_step){0}}, format);
        add_paths(rows, why, format);
        return finish_writing(&writer);
    }
    struct row result = begin_result(&writer, experiment, out);
    describe_warning(result, why->warning);
    COLUMN(result, "as_of", AS_JSON(stop_json(why->as_of)));
    COLUMN(result, "type", AS_TEXT(why->type));
    COLUMN(result, "objects", AS_COUNT(why->objects));
    COLUMN(result, "bytes", AS_BYTES(why->bytes));
    COLUMN(result, "retained_bytes", AS_BYTES(why->retained));
    COLUMN(result, "largest_retained_bytes", AS_BYTES(why->largest_retained));
    COLUMN(result, "objects_without_path", AS_COUNT(why->unheld));
    COLUMN(result, "heap_objects", AS_COUNT(why->heap_objects));
    COLUMN(result, "heap_bytes", AS_BYTES(why->heap_bytes));
    COLUMN(result, "paths_total", AS_COUNT(why->paths.count));
    add_paths(nested_rows(result, "paths"), why, format);
    add_holders(nested_rows(result, "dominators"), why, SIZE_MAX);
    return finish_writing(&writer);
}
