/* The roots and references of a recorded collection. A graph is taken after its collection, so it
 * has the survivors alone, at their new addresses. */
#include "lab/explain/recorded_scene.h"

struct graph_scan {
    struct scene *scene;
    struct map shown; /* an address after the collection -> its place among the subjects */
    uint64_t objects, references, listed_references;
};

static struct subject *shown_at(const struct graph_scan *scan, uint64_t key)
{
    const uint64_t *place = key ? map_find(&scan->shown, key) : NULL;
    return place ? &scan->scene->subjects.items[*place] : NULL;
}

/* `name` is that of its method or its static, or NULL. */
static void add_recorded_root(struct graph_scan *scan, const struct graph_item *item,
                              const char *name)
{
    json_t *result = scan->scene->json, *list = json_object_get(result, "roots");
    const struct subject *target = shown_at(scan, item->key);
    json_increase(json_object_get(result, "root_counts"), graph_root_name(item->root), 1);
    json_increase(result, "roots_total", 1);
    if (target && json_array_size(list) < MOST_LINKS)
        json_array_append_new(
            list, json_pack("{s:s, s:o?, s:o, s:n, s:o, s:b}", "kind", graph_root_name(item->root),
                            "name", name ? json_text(name) : NULL, "object", json_id(target),
                            "value", "address", json_count(target->address), "cleared", false));
}

static void add_recorded_reference(struct graph_scan *scan, const struct graph_item *item)
{
    const struct subject *holder = shown_at(scan, item->key);
    const struct subject *target = holder ? shown_at(scan, item->target) : NULL;
    scan->references++;
    if (target && scan->listed_references++ < MOST_LINKS)
        json_array_append_new(json_object_get(holder->json, "references"),
                              json_pack("{s:n, s:o?, s:o}", "slot", "field",
                                        item->field ? json_text(item->field) : NULL, "to",
                                        json_id(target)));
}

static hl_status add_item(void *user, const struct graph_item *item, const char *name)
{
    struct graph_scan *scan = user;
    if (item->kind == GRAPH_OBJECT)
        scan->objects++;
    else if (item->kind == GRAPH_ROOT)
        add_recorded_root(scan, item, item->field ? item->field : name);
    else
        add_recorded_reference(scan, item);
    return HL_OK;
}

hl_status describe_recorded_graph(struct recorded_scene *recorded, struct hl_error *error)
{
    struct scene *scene = &recorded->scene;
    const struct collection_mark *mark = &recorded->recording->marks.items[scene->number - 1];
    struct graph_scan scan = {scene};
    json_object_update_new(scene->json,
                           json_pack("{s:n, s:n, s:[], s:n, s:[], s:n, s:[], s:n}", "graph",
                                     "root_counts", "roots", "roots_total", "cards", "cards_total",
                                     "relocations", "relocations_total"));
    if (!mark->graph_end)
        return HL_OK;
    json_object_update_new(scene->json, json_pack("{s:{}, s:i}", "root_counts", "roots_total", 0));
    for (size_t i = 0; i < scene->subjects.count; i++) {
        const struct subject *subject = &scene->subjects.items[i];
        if (subject->shown && subject->address_after)
            scene->out_of_memory |=
                !map_put(&system_allocator, &scan.shown, subject->address_after, i);
    }
    hl_status status = graph_read(recorded->rerun.experiment->source.name, recorded->recording,
                                  mark, add_item, &scan, error);
    map_free(&system_allocator, &scan.shown);
    json_object_set_new(scene->json, "graph",
                        json_pack("{s:o, s:o}", "objects", json_count(scan.objects), "references",
                                  json_count(scan.references)));
    return status;
}
