/* The heap's layout before and after, why it was collected, and the plan. */
#include "base/sort.h"
#include "lab/explain/scene.h"

enum { MOST_TYPES = 50 };

static const struct collection *collection_of(const hl_vm *vm)
{
    return heap_collection(vm_heap(vm));
}

json_t *json_collection(const struct player *player)
{
    const struct collection *collection = collection_of(player->vm);
    static const char *const reasons[] = {[HL_REASON_ALLOC_SMALL] = "AllocSmall",
                                          [HL_REASON_ALLOC_LARGE] = "AllocLarge",
                                          [HL_REASON_INDUCED] = "Induced",
                                          [HL_REASON_INDUCED_NOT_FORCED] = "InducedNotForced",
                                          [HL_REASON_OUT_OF_SPACE_SMALL] = "OutOfSpaceSOH",
                                          [HL_REASON_OUT_OF_SPACE_LARGE] = "OutOfSpaceLOH",
                                          [HL_REASON_STRESS] = "Stress"};
    return json_pack("{s:o, s:i, s:s, s:b, s:b, s:b, s:o}", "index", json_count(collection->number),
                     "generation", (int)collection->age, "reason",
                     player->ending ? "Heaplab" : reasons[collection->reason], "compacts",
                     collection->compacts, "copies", collection->copies, "background",
                     collection->background, "line", json_line(player));
}

struct group_totals {
    uint64_t key; /* for sorting */
    uint64_t objects, bytes, survived_objects, survived_bytes;
    union {
        struct span region;
        const char *type_name;
    };
};

struct group_list {
    struct scene *scene;
    VEC(struct group_totals) rows;
};

static void count_in(struct group_totals *row, const struct subject *subject, uint64_t bytes)
{
    row->objects++;
    row->bytes += bytes;
    row->survived_objects += subject->survives;
    row->survived_bytes += subject->survives ? bytes : 0;
}

static void add_region(void *user, const struct span *region)
{
    struct group_list *regions = user;
    SCENE_PUSH(regions->scene, &regions->rows,
               ((struct group_totals){region->shown, .region = *region}));
}

static void count_in_regions(const struct scene *scene, struct group_list *regions, bool after)
{
    for (size_t i = 0; i < scene->subjects.count; i++) {
        const struct subject *subject = &scene->subjects.items[i];
        hl_address address = after ? address_now(scene, subject) : subject->address;
        size_t before = vec_count_up_to(&regions->rows, address);
        struct group_totals *row = before ? &regions->rows.items[before - 1] : NULL;
        if (row && address - row->region.shown < row->region.size)
            count_in(row, subject, footprint(subject->size, scene->tag_bytes));
    }
}

static json_t *json_region(const struct group_totals *row)
{
    return json_pack("{s:s, s:o, s:o, s:o, s:o, s:o, s:o}", "generation",
                     generation_name(row->region.generation), "start",
                     json_count(row->region.shown), "used", json_count(row->region.used), "size",
                     json_count(row->region.size), "objects", json_count(row->objects),
                     "object_bytes", json_count(row->bytes), "survived_bytes",
                     json_count(row->survived_bytes));
}

static void each_toy_region(const struct scene *scene, bool after, span_visitor *visit, void *user)
{
    (void)after;
    heap_each_region(vm_heap(scene->vm), visit, user);
}

/* Youngest generation first, and then by address. */
void describe_regions(struct scene *scene, region_lister *each_region, const char *when, bool after)
{
    struct group_list regions = {scene};
    json_t *parent = json_object_get(scene->json, "regions");
    each_region(scene, after, add_region, &regions);
    scene->out_of_memory |= !vec_sort(&system_allocator, &regions.rows);
    count_in_regions(scene, &regions, after);
    json_list_start(parent, when);
    for (enum generation generation = 0; generation < GENERATIONS; generation++) {
        for (size_t i = 0; i < regions.rows.count; i++) {
            json_t *list = regions.rows.items[i].region.generation == generation
                               ? json_list_with_room(parent, when, MOST_STRETCHES)
                               : NULL;
            if (list)
                json_array_append_new(list, json_region(&regions.rows.items[i]));
        }
    }
    vec_free(&system_allocator, &regions.rows);
}

/* Those with the most bytes first. */
void describe_types(struct scene *scene)
{
    VEC(struct group_totals) rows = {0};
    for (size_t i = 0; i < scene->subjects.count; i++) {
        const struct subject *subject = &scene->subjects.items[i];
        uint64_t id = subject->type_number;
        scene->out_of_memory |= !vec_extend(&system_allocator, &rows, id);
        if (rows.items && id - 1 < rows.count && subject->collected) {
            struct group_totals *row = &rows.items[id - 1];
            count_in(row, subject, subject->size);
            row->type_name = subject->type_name;
            row->key = ~row->bytes;
        }
    }
    scene->out_of_memory |= !vec_sort(&system_allocator, &rows);
    json_list_start(scene->json, "types");
    for (size_t i = 0; i < rows.count; i++) {
        const struct group_totals *row = &rows.items[i];
        json_t *list = row->objects ? json_list_with_room(scene->json, "types", MOST_TYPES) : NULL;
        if (list)
            json_array_append_new(
                list,
                json_pack("{s:o, s:o, s:o, s:o, s:o}", "type", json_text(row->type_name), "objects",
                          json_count(row->objects), "bytes", json_count(row->bytes),
                          "survived_objects", json_count(row->survived_objects), "survived_bytes",
                          json_count(row->survived_bytes)));
    }
    vec_free(&system_allocator, &rows);
}

void describe_objects(struct scene *scene, const char *fate)
{
    json_t *objects = json_array();
    for (size_t i = 0; i < scene->subjects.count; i++) {
        struct subject *subject = &scene->subjects.items[i];
        if (!subject->shown)
            continue;
        json_t *before =
            scene->vm ? json_place(scene->vm, subject_now(scene, subject)) : json_null();
        subject->json = json_subject(subject, scene->tag_bytes, fate, before);
        scene->out_of_memory |= json_array_append_new(objects, subject->json) != 0;
    }
    scene->json = json_merged(
        scene->json, json_pack("{s:b, s:o, s:{}, s:o}", "complete", scene->complete, "tag_bytes",
                               json_count(scene->tag_bytes), "regions", "objects", objects));
}

void describe_heap_now(struct scene *scene)
{
    describe_objects(scene, "present");
    describe_regions(scene, each_toy_region, "before", false);
}

void describe_heap_before(struct scene *scene)
{
    struct hl_error why;
    heap_explain_collection(vm_heap(scene->vm),
                            scene->trial.player.ending ? "The run is ending." : NULL, &why);
    scene->json = json_merged(
        scene->json, json_pack("{s:{s:s}, s:[]}", "collection", "why", why.message, "generations"));
    describe_objects(scene, NULL);
}

static void add_plug(void *user, const struct plug *plug)
{
    const struct scene *scene = user;
    hl_ref first = (hl_ref)plug->from;
    hl_address from = hl_address_of(scene->vm, first);
    json_t *list = json_list_with_room(scene->json, "plugs", MOST_STRETCHES);
    if (!list)
        return;
    json_array_append_new(
        list, json_pack("{s:o, s:o, s:o, s:b, s:s, s:o}", "from", json_count(from), "to",
                        json_count(heap_address_of(vm_heap(scene->vm), plug->to)), "length",
                        json_count(plug->length), "pinned", plug->pinned, "generation",
                        vm_generation_name(hl_generation_of(scene->vm, first)), "objects",
                        json_shown_between(scene, from, from + plug->length)));
}

void describe_plan(struct scene *scene)
{
    describe_regions(scene, each_toy_region, "before", false);
    for (size_t i = 0; i < scene->subjects.count; i++)
        scene->subjects.items[i].collected =
            vm_takes_in(scene->vm, scene->subjects.items[i].generation);
    describe_types(scene);
    json_list_start(scene->json, "plugs");
    /* The collector plans from the oldest small objects down, and then the other heaps. */
    for (unsigned i = 0; i < GENERATIONS; i++)
        heap_each_range(vm_heap(scene->vm), i <= OLDEST ? OLDEST - i : i, add_plug, scene);
}

static const char *fate_of(const struct scene *scene, const struct subject *subject)
{
    if (!subject->survives)
        return "died";
    if (!vm_takes_in(scene->vm, subject->generation))
        return "older";
    if (hl_address_of(scene->vm, subject_now(scene, subject)) != subject->address)
        return "moved";
    return subject->pinned || subject->generation == HL_POH ? "pinned" : "stayed";
}

static json_t *json_generation(const struct scene *scene, enum hl_generation generation,
                               const struct group_totals *before)
{
    const struct generation_stats *stats = &collection_of(scene->vm)->generations[generation];
    return json_pack(
        "{s:s, s:b, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "name",
        vm_generation_name(generation), "collected", vm_takes_in(scene->vm, generation), "received",
        json_count(stats->received), "budget", json_count(stats->budget), "objects_before",
        json_count(before->objects), "bytes_before", json_count(stats->bytes_before),
        "survived_objects", json_count(stats->survived_objects), "survived_bytes",
        json_count(stats->survived_bytes), "objects_after", json_count(stats->objects_after),
        "bytes_after", json_count(stats->bytes_after), "gap_bytes_after",
        json_count(stats->gap_bytes_after));
}

/* Where the copies went, and how old those in the survivor space now are. */
static void describe_tenuring(const struct scene *scene)
{
    uint64_t bytes[HL_GENERATIONS] = {0};
    for (size_t i = 0; i < scene->subjects.count; i++) {
        const struct subject *subject = &scene->subjects.items[i];
        if (!subject->survives || !vm_takes_in(scene->vm, subject->generation))
            continue;
        hl_ref object = subject_now(scene, subject);
        enum hl_generation generation = hl_generation_of(scene->vm, object);
        bytes[generation] += footprint(subject->size, vm_tag_bytes(scene->vm));
        if (subject->shown && generation == HL_GEN1)
            json_object_set_new(subject->json, "age", json_count(survivals_of(object)));
    }
    json_object_update_new(
        json_object_get(scene->json, "collection"),
        json_pack("{s:b, s:o, s:o, s:o}", "in_allocation_order",
                  collection_of(scene->vm)->in_allocation_order, "tenuring_threshold",
                  json_count(collection_of(scene->vm)->tenuring_threshold), "survivor_bytes",
                  json_count(bytes[HL_GEN1]), "tenured_bytes", json_count(bytes[HL_GEN2])));
}

void describe_heap_after(struct scene *scene)
{
    struct group_totals generations[HL_GENERATIONS] = {0}, all = {0};
    for (size_t i = 0; i < scene->subjects.count; i++) {
        const struct subject *subject = &scene->subjects.items[i];
        count_in(&generations[subject->generation], subject, 0);
        count_in(&all, subject, 0);
        if (subject->shown)
            json_object_update_new(subject->json,
                                   json_pack("{s:s, s:o}", "fate", fate_of(scene, subject), "after",
                                             json_place(scene->vm, subject_now(scene, subject))));
    }
    describe_regions(scene, each_toy_region, "after", true);
    const struct collection *collection = collection_of(scene->vm);
    for (enum hl_generation each = 0; each < HL_GENERATIONS; each++)
        if (collection->generations[each].budget || generations[each].objects)
            json_array_append_new(json_object_get(scene->json, "generations"),
                                  json_generation(scene, each, &generations[each]));
    json_object_update_new(
        json_object_get(scene->json, "collection"),
        json_merged(json_collection(&scene->trial.player),
                    json_pack("{s:b, s:o, s:o, s:o, s:o, s:o}", "compacts_large",
                              collection->compacts_large, "moved_bytes",
                              json_count(collection->moved_bytes), "pinned_objects",
                              json_count(collection->pinned_objects), "finalizable_objects",
                              json_count(collection->finalizable_objects), "objects_before",
                              json_count(all.objects), "objects_after",
                              json_count(all.survived_objects))));
    if (collection->copies)
        describe_tenuring(scene);
}
