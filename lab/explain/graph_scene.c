/* Roots, cards, marking and relocation, for the objects that are shown. The collector says who
 * survives. The path to each survivor is found here, by taking the roots in the same order. */
#include "base/sort.h"
#include "lab/explain/scene.h"

enum { MOST_CARDS = 200 };

static const char *const root_kinds[SEEN_ROOT_KINDS] = {
    "local", "finalizer", "strong", "static", "pinned", "dependent", "weak", "long weak"};

/* Until something moves. NULL for null. */
static struct subject *subject_of(const struct scene *scene, hl_ref object)
{
    return is_reference(object) ? subject_at(scene, hl_address_of(scene->vm, object)) : NULL;
}

static void add_root(void *user, enum seen_root_kind kind, hl_ref object, hl_ref value)
{
    struct scene *scene = user;
    struct link root = {
        .target = subject_of(scene, object), .value = subject_of(scene, value), .kind = kind};
    json_increase(json_object_get(scene->json, "root_counts"), root_kinds[kind], 1);
    json_increase(scene->json, "roots_total", 1);
    if (!root.target)
        return;
    root.target->pinned |= kind == SEEN_PINNED;
    if (root.target->shown)
        SCENE_PUSH(scene, &scene->roots, root);
}

static void add_references(struct scene *scene, struct subject *holder)
{
    hl_ref object = subject_now(scene, holder);
    json_t *list = json_object_get(holder->json, "references");
    for (uint32_t slot = 0, count = hl_slot_count(scene->vm, object); slot < count; slot++) {
        struct subject *target = subject_of(scene, hl_load(object, slot));
        if (!target || !target->shown)
            continue;
        hl_address at = holder->address + VM_HEADER_SIZE + VM_SLOT_SIZE * (uint64_t)slot;
        SCENE_PUSH(scene, &scene->references, ((struct link){at, holder, target, .slot = slot}));
        if (scene->references.count <= MOST_LINKS || json_array_size(list) < 2)
            json_array_append_new(list,
                                  json_pack("{s:o, s:o}", "slot", json_count(slot + UINT64_C(1)),
                                            "to", json_id(target)));
    }
}

/* References are in address order, so those of one card or object lie together. */
static size_t references_before(const struct scene *scene, hl_address address)
{
    return vec_count_up_to(&scene->references, address - 1);
}

static void add_card(void *user, const struct span *card)
{
    struct scene *scene = user;
    json_t *list = json_list_with_room(scene->json, "cards", MOST_CARDS);
    json_t *references = list ? json_array() : NULL;
    for (size_t i = references_before(scene, card->shown),
                end = references_before(scene, card->shown + card->size);
         i < end; i++) {
        struct link *link = &scene->references.items[i];
        link->carded = true;
        if (list && (!scene->number || vm_takes_in(scene->vm, link->target->generation)))
            json_array_append_new(references,
                                  json_pack("{s:o, s:o, s:o}", "from", json_id(link->holder),
                                            "slot", json_count(link->slot + UINT64_C(1)), "to",
                                            json_id(link->target)));
    }
    if (list)
        json_array_append_new(
            list, json_pack("{s:o, s:o, s:s, s:o}", "start", json_count(card->shown), "length",
                            json_count(card->size), "generation", generation_name(card->generation),
                            "references", references));
}

void describe_roots_and_cards(struct scene *scene)
{
    json_object_set_new(scene->json, "root_counts", json_object());
    json_list_start(scene->json, "roots");
    json_list_start(scene->json, "cards");
    vm_each_root(scene->vm, add_root, scene);
    for (size_t i = 0; i < scene->subjects.count; i++)
        if (scene->subjects.items[i].shown && !*vm_corruption(scene->vm))
            add_references(scene, &scene->subjects.items[i]);
    heap_each_card(vm_heap(scene->vm), add_card, scene);
}

struct marking {
    struct scene *scene;
    bool defers_following; /* a collection that copies takes every root before it scans a copy */
    size_t count, scanned;
    struct subject *marked[MOST_OBJECTS];
};

static bool is_marked(const struct scene *scene, const struct subject *subject)
{
    return !vm_takes_in(scene->vm, subject->generation) ||
           json_is_object(json_object_get(subject->json, "reached"));
}

static void mark(struct marking *marking, struct subject *subject, const char *by,
                 const struct subject *from)
{
    if (!subject || !subject->survives || is_marked(marking->scene, subject) ||
        marking->count == MOST_OBJECTS)
        return;
    marking->marked[marking->count++] = subject;
    json_object_set_new(subject->json, "reached",
                        json_pack("{s:o, s:s, s:o}", "order", json_count(marking->count), "by", by,
                                  "from", json_id(from)));
}

static void follow_references(struct marking *marking)
{
    const struct scene *scene = marking->scene;
    while (marking->scanned < marking->count) {
        const struct subject *holder = marking->marked[marking->scanned++];
        for (size_t i = references_before(scene, holder->address),
                    end = references_before(scene, holder->address + holder->size);
             i < end; i++)
            mark(marking, scene->references.items[i].target, "reference", holder);
    }
}

/* Marks it and, unless that is deferred, all that it leads to. */
static void reach(struct marking *marking, struct subject *subject, const char *by,
                  const struct subject *from)
{
    mark(marking, subject, by, from);
    if (!marking->defers_following)
        follow_references(marking);
}

static void reach_from_roots(struct marking *marking, enum seen_root_kind first,
                             enum seen_root_kind last)
{
    for (size_t i = 0; i < marking->scene->roots.count; i++) {
        const struct link *root = &marking->scene->roots.items[i];
        if (root->kind >= first && root->kind <= last)
            reach(marking, root->target, root->kind == SEEN_FINALIZER ? "finalizer" : "root", NULL);
    }
}

static void reach_dependents(struct marking *marking)
{
    for (size_t before = SIZE_MAX; before != marking->count;) {
        follow_references(marking);
        before = marking->count;
        for (size_t i = 0; i < marking->scene->roots.count; i++) {
            const struct link *root = &marking->scene->roots.items[i];
            if (root->value && is_marked(marking->scene, root->target))
                reach(marking, root->value, "dependent", root->target);
        }
    }
}

static void reach_if_queued(void *user, enum seen_root_kind kind, hl_ref object, hl_ref value)
{
    struct marking *marking = user;
    (void)value;
    if (kind == SEEN_FINALIZER)
        reach(marking, subject_of(marking->scene, object), "finalizer", NULL);
}

/* A short weak root clears before objects are kept for their finalizers. A background collection's
 * cards are not roots, so whatever it marked early and the roots do not reach is floating. */
static void find_paths(struct scene *scene)
{
    struct marking marking = {scene, heap_collection(vm_heap(scene->vm))->copies};
    reach_from_roots(&marking, SEEN_LOCAL, SEEN_FINALIZER);
    for (size_t i = 0; i < scene->references.count; i++)
        if (scene->references.items[i].carded && !scene->background.is_running)
            reach(&marking, scene->references.items[i].target, "card",
                  scene->references.items[i].holder);
    reach_from_roots(&marking, SEEN_STRONG, SEEN_PINNED);
    reach_dependents(&marking);
    for (size_t i = 0; i < scene->subjects.count; i++)
        if (scene->subjects.items[i].marked_early)
            mark(&marking, &scene->subjects.items[i], "floating", NULL);
    reach_dependents(&marking);
    for (size_t i = 0; i < scene->roots.count; i++)
        scene->roots.items[i].cleared = scene->roots.items[i].kind == SEEN_WEAK &&
                                        !is_marked(scene, scene->roots.items[i].target);
    vm_each_root(scene->vm, reach_if_queued, &marking);
    reach_dependents(&marking);
}

void describe_marking(struct scene *scene)
{
    for (size_t i = 0; i < scene->subjects.count; i++)
        scene->subjects.items[i].survives = subject_now(scene, &scene->subjects.items[i]) != NULL;
    if (scene->complete)
        find_paths(scene);
    for (size_t i = 0; i < scene->roots.count; i++)
        scene->roots.items[i].cleared |= !scene->roots.items[i].target->survives;
    describe_roots_held(scene);
}

void describe_roots_held(struct scene *scene)
{
    for (size_t i = 0; i < scene->roots.count; i++) {
        const struct link *root = &scene->roots.items[i];
        if (i < MOST_LINKS)
            json_array_append_new(
                json_object_get(scene->json, "roots"),
                json_pack("{s:s, s:o, s:o, s:o, s:b}", "kind", root_kinds[root->kind], "object",
                          json_id(root->target), "value", json_id(root->value), "address",
                          json_count(root->target->address), "cleared", root->cleared));
    }
}

static void add_relocation(struct scene *scene, const struct link *link,
                           const struct subject *target)
{
    hl_ref now = target && target->shown ? subject_now(scene, target) : NULL;
    hl_ref holder = link->holder ? subject_now(scene, link->holder) : NULL;
    if (!now || link->cleared || hl_address_of(scene->vm, now) == target->address ||
        (link->holder && (!holder || hl_load(holder, link->slot) != now)))
        return;
    json_t *list = json_list_with_room(scene->json, "relocations", MOST_LINKS);
    if (list)
        json_array_append_new(
            list, json_pack("{s:o, s:o?, s:s?, s:o, s:o, s:o}", "holder", json_id(link->holder),
                            "slot", holder ? json_count(link->slot + UINT64_C(1)) : NULL, "root",
                            holder ? NULL : root_kinds[link->kind], "object", json_id(target),
                            "from", json_count(target->address), "to",
                            json_count(hl_address_of(scene->vm, now))));
}

void describe_relocations(struct scene *scene)
{
    json_list_start(scene->json, "relocations");
    for (size_t i = 0; i < scene->roots.count; i++) {
        add_relocation(scene, &scene->roots.items[i], scene->roots.items[i].target);
        add_relocation(scene, &scene->roots.items[i], scene->roots.items[i].value);
    }
    for (size_t i = 0; i < scene->references.count; i++)
        add_relocation(scene, &scene->references.items[i], scene->references.items[i].target);
}
