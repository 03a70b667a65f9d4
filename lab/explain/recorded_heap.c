/* A recorded collection's figures, generations, bounds, ranges and objects, under the keys that the
 * toy's have. What the file does not hold is null, and never 0. */
#include "lab/explain/recorded_scene.h"

static json_t *json_event(const struct gc_event *event)
{
    return json_pack("{s:o, s:o, s:o, s:n}", "index", json_count(event->index), "generation",
                     json_count_if(event->generation != GENERATION_UNKNOWN, event->generation),
                     "reason", event->reason ? json_text(event->reason) : json_null(), "compacts");
}

static void describe_collections(const struct recorded_scene *recorded)
{
    const struct scene *scene = &recorded->scene;
    json_t *list = json_array();
    for (size_t i = 0; i < recorded->history.events.count; i++) {
        const struct gc_event *event = &recorded->history.events.items[i];
        if (is_near_explained(event->index, scene->number))
            json_array_append_new(list, json_event(event));
    }
    json_object_update_new(scene->json,
                           json_pack("{s:o, s:o}", "collections", list, "collections_total",
                                     json_count(recorded->recording->collections)));
}

static enum hl_generation generation_after(const struct recorded_scene *recorded,
                                           const struct subject *subject)
{
    const struct derived_bound *bound =
        derived_bound_at(&recorded->bounds_after, subject->address_after);
    return bound ? (enum hl_generation)bound->generation : subject->generation;
}

static json_t *json_recorded_place(hl_address address, enum hl_generation generation)
{
    return address ? json_pack("{s:o, s:s}", "address", json_count(address), "generation",
                               vm_generation_name(generation))
                   : json_null();
}

static const char *recorded_fate(const struct subject *subject)
{
    if (!subject->survives)
        return "died";
    if (!subject->collected)
        return "older";
    if (!subject->address || !subject->address_after)
        return "survived";
    return subject->address_after == subject->address ? "stayed" : "moved";
}

static void describe_recorded_objects(struct recorded_scene *recorded)
{
    struct scene *scene = &recorded->scene;
    describe_objects(scene, NULL);
    for (size_t i = 0; i < scene->subjects.count; i++) {
        const struct subject *subject = &scene->subjects.items[i];
        if (subject->shown)
            json_object_update_new(
                subject->json,
                json_pack("{s:s, s:o, s:o, s:n, s:o, s:n}", "fate", recorded_fate(subject),
                          "before", json_recorded_place(subject->address, subject->generation),
                          "after",
                          json_recorded_place(subject->address_after,
                                              generation_after(recorded, subject)),
                          "born_after", "died_in", json_count_if(!subject->survives, scene->number),
                          "life"));
    }
}

static void each_bound(const struct scene *scene, bool after, span_visitor *visit, void *user)
{
    const struct recorded_scene *recorded = (const struct recorded_scene *)scene;
    const struct derived_collection *edge =
        after ? &recorded->bounds_after : &recorded->bounds_before;
    for (size_t i = 0; i < edge->bounds.count; i++) {
        const struct derived_bound *bound = &edge->bounds.items[i];
        visit(user, &(struct span){.generation = (enum generation)bound->generation,
                                   .shown = bound->start,
                                   .used = bound->end - bound->start,
                                   .size = bound->end - bound->start});
    }
}

/* A count of samples would pass for a count of objects. */
static void describe_bounds(struct recorded_scene *recorded, const char *when, bool after)
{
    describe_regions(&recorded->scene, each_bound, when, after);
    json_t *list = json_object_get(json_object_get(recorded->scene.json, "regions"), when);
    for (size_t i = 0; !has_captured(recorded, CAPTURED_RANGES) && i < json_array_size(list); i++)
        json_object_update_new(
            json_array_get(list, i),
            json_pack("{s:n, s:n, s:n}", "objects", "object_bytes", "survived_bytes"));
}

struct generation_figures {
    uint64_t bytes_before, bytes_after;
    uint64_t objects_before, survived_objects, survived_bytes, objects_after;
};

static void add_up_generations(const struct recorded_scene *recorded,
                               struct generation_figures figures[HL_GENERATIONS])
{
    const struct scene *scene = &recorded->scene;
    for (size_t i = 0; i < recorded->bounds_before.bounds.count; i++) {
        const struct derived_bound *bound = &recorded->bounds_before.bounds.items[i];
        figures[bound->generation].bytes_before += bound->end - bound->start;
    }
    for (size_t i = 0; i < recorded->bounds_after.bounds.count; i++) {
        const struct derived_bound *bound = &recorded->bounds_after.bounds.items[i];
        figures[bound->generation].bytes_after += bound->end - bound->start;
    }
    for (size_t i = 0; i < scene->subjects.count; i++) {
        const struct subject *subject = &scene->subjects.items[i];
        struct generation_figures *own = &figures[subject->generation];
        own->objects_before++;
        figures[generation_after(recorded, subject)].objects_after += subject->survives;
        if (subject->survives && subject->collected) {
            own->survived_objects++;
            own->survived_bytes += footprint(subject->size, scene->tag_bytes);
        }
    }
}

/* Frozen objects are in no bound, so that generation has no size. Without every object, the bytes
 * that survived are the runtime's own figure. */
static json_t *json_generation(const struct recorded_scene *recorded, enum hl_generation generation,
                               const struct generation_figures *figures)
{
    const struct gc_event *event = recorded->event;
    bool has_objects = has_captured(recorded, CAPTURED_RANGES), is_bound = generation != HL_FROZEN;
    bool collected = is_bound && min_u64(generation, HL_GEN2) <= event->generation;
    json_t *survived_bytes = has_objects ? json_count(figures->survived_bytes)
                                         : json_count_if(event->has_stats && collected,
                                                         event->stats.promoted_bytes[generation]);
    return json_pack("{s:s, s:b, s:n, s:n, s:o, s:o, s:o, s:o, s:o, s:o, s:n}", "name",
                     vm_generation_name(generation), "collected", collected, "received", "budget",
                     "objects_before", json_count_if(has_objects, figures->objects_before),
                     "bytes_before", json_count_if(is_bound, figures->bytes_before),
                     "survived_objects", json_count_if(has_objects, figures->survived_objects),
                     "survived_bytes", survived_bytes, "objects_after",
                     json_count_if(has_objects, figures->objects_after), "bytes_after",
                     json_count_if(is_bound, figures->bytes_after), "gap_bytes_after");
}

static void describe_generations(const struct recorded_scene *recorded)
{
    struct generation_figures figures[HL_GENERATIONS] = {0};
    json_t *list = json_array();
    add_up_generations(recorded, figures);
    for (enum hl_generation each = 0; has_bounds(recorded) && each < HL_GENERATIONS; each++)
        if (each <= HL_GEN2 || figures[each].bytes_before || figures[each].bytes_after ||
            (figures[each].objects_before && has_captured(recorded, CAPTURED_RANGES)))
            json_array_append_new(list, json_generation(recorded, each, &figures[each]));
    json_object_set_new(recorded->scene.json, "generations", list);
}

/* Returns the bytes that moved. */
static uint64_t describe_ranges(const struct recorded_scene *recorded)
{
    const struct scene *scene = &recorded->scene;
    const struct derived_collection *collection = &recorded->rerun.replay.contract.collection;
    uint64_t moved = 0;
    json_list_start(scene->json, "plugs");
    for (size_t i = 0; i < collection->ranges.count; i++) {
        const struct derived_range *range = &collection->ranges.items[i];
        const struct derived_bound *bound = derived_bound_at(collection, range->start);
        uint64_t length = range->end - range->start;
        json_t *list = json_list_with_room(scene->json, "plugs", MOST_STRETCHES);
        moved += range->destination != range->start ? length : 0;
        if (list)
            json_array_append_new(
                list,
                json_pack("{s:o, s:o, s:o, s:n, s:s?, s:o}", "from", json_count(range->start), "to",
                          json_count(range->destination), "length", json_count(length), "pinned",
                          "generation", bound ? vm_generation_name(bound->generation) : NULL,
                          "objects", json_shown_between(scene, range->start, range->end)));
    }
    return moved;
}

static void describe_collection(const struct recorded_scene *recorded, uint64_t moved)
{
    const struct scene *scene = &recorded->scene;
    const struct gc_event *event = recorded->event;
    const struct hl_clr_heap_stats *stats = &event->stats;
    bool has_ranges = has_captured(recorded, CAPTURED_RANGES);
    bool has_all = replay_sees_everything(recorded->recording);
    bool has_samples = !has_all && has_captured(recorded, CAPTURED_SAMPLES);
    uint64_t before = scene->subjects.count, after = 0;
    for (size_t i = 0; i < before; i++)
        after += scene->subjects.items[i].survives;
    json_t *collection = json_merged(
        json_event(event),
        json_pack(
            "{s:o?, s:n, s:b, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "compacts",
            has_ranges ? json_boolean(moved) : NULL, "compacts_large", "background",
            event->kind == KIND_BACKGROUND, "moved_bytes", json_count_if(has_ranges, moved),
            "pinned_objects", json_count_if(event->has_stats, stats->pinned_objects),
            "finalizable_objects",
            json_count_if(event->has_stats, stats->finalization_promoted_count), "objects_before",
            json_count_if(has_all, before), "objects_after", json_count_if(has_all, after),
            "samples_before", json_count_if(has_samples, before), "samples_after",
            json_count_if(has_samples, after), "bytes_before",
            json_count_if(event->has_before, all_generations(stats->bytes_before)), "bytes_after",
            json_count_if(knows_after(event), all_generations(stats->generation_bytes)), "pause_ns",
            json_count_if(has_captured(recorded, CAPTURED_TIMES), event->pause_ns)));
    json_object_set_new(scene->json, "collection", collection);
}

void describe_recorded_heap(struct recorded_scene *recorded)
{
    describe_recorded_objects(recorded);
    describe_bounds(recorded, "before", false);
    describe_bounds(recorded, "after", true);
    describe_generations(recorded);
    describe_types(&recorded->scene);
    describe_collection(recorded, describe_ranges(recorded));
    describe_collections(recorded);
}
