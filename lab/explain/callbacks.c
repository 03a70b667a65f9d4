/* The logged callbacks, by phase. Within a phase, those of one name are merged into the first. */
#include "base/text.h"
#include "lab/explain/report_parts.h"
#include "lab/explain/scene.h"
#include "workloads/scenario.h"

enum { MOST_NAMED = 64 }; /* objects, for each callback */

static const char *phase_of(const struct scene *scene, size_t index)
{
    const struct logged *event = &scene->log->events.items[index];
    if (index < scene->background.first_pause_end)
        return "begin";
    if (index >= scene->logged_by[SCENE_FINISHED])
        return index < scene->background.last_callback_end ? "late" : "after";
    if (event->first_range || event->ranges || strcmp(event->name, "FinalizeableObjectQueued") == 0)
        return "plan";
    return index >= scene->logged_by[SCENE_PLANNED] ? "finish" : "start";
}

static json_t *entry_for(json_t *by_name, json_t *list, const char *phase,
                         const struct logged *event)
{
    char key[80];
    snprintf(key, sizeof key, "%s %s", phase, event->name);
    json_t *entry = json_object_get(by_name, key);
    if (entry)
        return entry;
    entry = json_pack("{s:s, s:s, s:s, s:i, s:i, s:s, s:[], s:[]}", "surface",
                      event->surface == SURFACE_CLR ? "clr" : "jvmti", "name", event->name, "phase",
                      phase, "calls", 0, "items", 0, "text", "", "ranges", "objects");
    json_array_append(list, entry);
    json_object_set_new(by_name, key, entry);
    return entry;
}

static void add_details(const struct scene *scene, json_t *entry, const struct logged *event)
{
    json_t *ranges = json_object_get(entry, "ranges"), *objects = json_object_get(entry, "objects");
    json_increase(entry, "calls", event->calls);
    json_increase(entry, "items", event->count);
    for (uint32_t i = 0; i < event->ranges && json_array_size(ranges) < MOST_STRETCHES; i++) {
        const struct hl_clr_moved_range *range = &scene->log->ranges.items[event->first_range + i];
        json_array_append_new(
            ranges, json_pack("{s:o, s:o, s:o}", "from", json_count(range->old_start), "to",
                              json_count(range->new_start), "length", json_count(range->length)));
    }
    uint64_t serial = event->serial;
    if (strcmp(event->name, "FinalizeableObjectQueued") == 0 && subject_at(scene, event->address))
        serial = subject_at(scene, event->address)->serial;
    if (serial && json_array_size(objects) < MOST_NAMED)
        json_array_append_new(objects, json_count(serial));
}

static void add_text(json_t *entry)
{
    static const struct {
        const char *callback, *one, *many;
    } nouns[] = {{"MovedReferences2", "range", "ranges"},
                 {"SurvivingReferences2", "range", "ranges"},
                 {"GCBulkMovedObjectRanges", "range", "ranges"},
                 {"GCBulkSurvivingObjectRanges", "range", "ranges"},
                 {"RootReferences2", "root", "roots"},
                 {"ObjectReferences", "reference", "references"},
                 {"ObjectsAllocatedByClass", "class", "classes"},
                 {"ConditionalWeakTableElementReferences", "pair", "pairs"}};
    uint64_t items = count_at(entry, "items");
    for (size_t i = 0; i < COUNT_OF(nouns); i++)
        if (is_at(entry, "name", nouns[i].callback))
            json_object_set_new(entry, "text",
                                json_sprintf("%s %s", with_commas(items).text,
                                             items == 1 ? nouns[i].one : nouns[i].many));
}

/* These two counts seem to contradict the collector's, so each says why it differs. */
static json_t *json_note(const struct scene *scene, const json_t *entry)
{
    if (is_at(entry, "name", "RootReferences2") &&
        count_at(entry, "items") != count_at(scene->json, "roots_total"))
        return json_sprintf("The program itself had %s as the collection began. RootReferences2 "
                            "also counts empty locals and the profilers' own weak handles.",
                            counted(count_at(scene->json, "roots_total"), "root").text);
    if (!is_at(entry, "name", "ObjectFree"))
        return json_null();
    return json_sprintf("ObjectFree comes after the collection that freed the object, and only if "
                        "the listener has tagged it. This listener tags %s.",
                        scene->trial.experiment->source.kind == &scenario_file
                            ? "every object"
                            : "about one object in every 512 KiB");
}

void describe_callbacks(struct scene *scene)
{
    json_t *by_name = json_object(), *list = json_array();
    for (size_t i = 0; i < scene->log->events.count; i++) {
        const struct logged *event = &scene->log->events.items[i];
        add_details(scene, entry_for(by_name, list, phase_of(scene, i), event), event);
    }
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *entry = json_array_get(list, i);
        add_text(entry);
        json_object_set_new(entry, "note", json_note(scene, entry));
    }
    json_decref(by_name);
    scene->out_of_memory |= json_object_set_new(scene->json, "callbacks", list) != 0;
}
