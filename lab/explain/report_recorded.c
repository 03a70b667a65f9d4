/* A recorded collection as text: each of its steps, with the tables that go with it. */
#include "lab/explain/report_parts.h"

#include <inttypes.h>

enum { MOST_BOUNDS = 8 };

static void add_figure(struct table *table, const json_t *row, const char *key, bool is_bytes)
{
    uint64_t value = count_at(row, key);
    table_cell(table, "%s",
               !json_is_number(json_object_get(row, key)) ? "-"
               : is_bytes                                 ? human_bytes((double)value).text
                                                          : with_commas(value).text);
}

static void print_generations(struct explanation *page)
{
    struct table table =
        table_headed("generation|collected|bytes|survive|after|objects|survive|after");
    FOR_EACH (generation, page->result, "generations") {
        const json_t *if_collected = flag_at(generation, "collected") ? generation : NULL;
        table_cell(&table, "%s", text_at(generation, "name"));
        table_cell(&table, "%s", if_collected ? "yes" : "no");
        add_figure(&table, generation, "bytes_before", true);
        add_figure(&table, if_collected, "survived_bytes", true);
        add_figure(&table, generation, "bytes_after", true);
        add_figure(&table, generation, "objects_before", false);
        add_figure(&table, if_collected, "survived_objects", false);
        add_figure(&table, generation, "objects_after", false);
    }
    print_rows(page, &table, "llr", 0);
}

static void print_bounds(struct explanation *page, const char *when)
{
    const json_t *regions = json_object_get(page->result, "regions");
    if (page->drawn) {
        SAY(page, "The heap %s, with [survivors] and (garbage):", when);
        draw_heap(page, when);
        return;
    }
    struct table table = table_headed(formatted("bounds %s|start|length|objects", when).text);
    FOR_EACH (region, regions, when) {
        if (region_index >= MOST_BOUNDS)
            continue;
        table_cell(&table, "%s", text_at(region, "generation"));
        table_cell(&table, "%s", hex(count_at(region, "start")).text);
        add_figure(&table, region, "used", true);
        add_figure(&table, region, "objects", false);
    }
    print_rows(page, &table, "llr", count_at(regions, formatted("%s_total", when).text));
}

static void print_recorded_roots(struct explanation *page)
{
    const char *kind;
    json_t *count;
    json_object_foreach (json_object_get(page->result, "root_counts"), kind, count)
        print_roots_of_kind(page, kind, (uint64_t)json_integer_value(count));
    struct table table = table_headed("holder|field|holds");
    uint64_t references = 0;
    FOR_EACH (object, page->drawn ? page->result : NULL, "objects") {
        FOR_EACH (reference, object, "references") {
            references++;
            if (!has_room(&table))
                continue;
            table_cell(&table, "%s", label_of(page, count_at(object, "id")).text);
            table_cell(&table, "%s", shortened(text_at(reference, "field"), 28).text);
            table_cell(&table, "%s", label_of(page, count_at(reference, "to")).text);
        }
    }
    print_rows(page, &table, "l", references);
    SAY(page,
        "`heaplab why --at %" PRIu64 " --type NAME` shows the paths from the roots to a type.",
        count_at(json_object_get(page->result, "collection"), "index"));
}

static void print_recorded_title(const struct explanation *page)
{
    const json_t *result = page->result, *collection = json_object_get(result, "collection");
    const json_t *recording = json_object_get(result, "recording");
    struct hl_error kind = {""};
    if (json_is_number(json_object_get(collection, "generation")))
        error_set(&kind, "%s",
                  vm_generation_name((enum hl_generation)count_at(collection, "generation")));
    if (*text_at(collection, "reason"))
        error_append(&kind, "%s%s", kind.message[0] ? ", " : "", text_at(collection, "reason"));
    print_wrapped(page->out, 0, "%s: collection %s of %s%s", text_at(result, "source"),
                  with_commas(count_at(collection, "index")).text,
                  with_commas(count_at(result, "collections_total")).text,
                  kind.message[0] ? formatted(" (%s)", kind.message).text : "");
    print_wrapped(page->out, 0, "Recorded on %s with %s: %.150s",
                  *text_at(recording, "runtime_name") ? text_at(recording, "runtime_name")
                                                      : "an unnamed runtime",
                  text_at(recording, "strategy"), text_at(recording, "program"));
}

void print_recorded(struct explanation *page)
{
    print_recorded_title(page);
    FOR_EACH (step, page->result, "steps") {
        fprintf(page->out, "\n%zu. %s\n", step_index + 1, text_at(step, "title"));
        SAY(page, "%s", text_at(step, "text"));
        if (is_at(step, "shows", "heap")) {
            print_bounds(page, "before");
        } else if (is_at(step, "shows", "roots")) {
            print_recorded_roots(page);
        } else if (is_at(step, "shows", "marks")) {
            print_types(page);
        } else if (is_at(step, "shows", "plan")) {
            print_plugs(page);
        } else {
            print_generations(page);
            print_bounds(page, "after");
        }
    }
    print_strategies(page);
    fputs("\nWhat this recording cannot tell\n", page->out);
    FOR_EACH (gap, page->result, "cannot_tell")
        print_wrapped(page->out, (size_t)fprintf(page->out, " - "), "%s", json_string_value(gap));
}
