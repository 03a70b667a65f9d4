/* The model and the heap are walked side by side: following an edge in one and the same slot in the
 * other leads to the same object, wherever it has gone. That gives every survivor's address without
 * a look at the reported ranges, and shows anything that the collector lost or damaged. */
#include "referee/survey.h"

struct walk {
    struct referee *referee;
    struct model *model;
    const struct collection *collection;
    unsigned scope;
    uint64_t found, found_in_gen0;
    struct map awaited_keys; /* a node -> the first dependent root that waits for it, + 1 */
    struct {
        node_id id;
        hl_ref object;
    } fetching[2 * PREFETCH_DISTANCE]; /* strong roots that have been read, but not yet met */
    size_t fetching_count;
};

static bool has_shape(const struct heap *heap, hl_ref object, const struct node *node)
{
    if (node->size < LARGE_OBJECT_SIZE)
        return !is_large(object) && small_object_size(object) == node->size &&
               small_object_slots(object) == node->slots;
    return is_large(object) && heap_size_of(heap, object) == node->size &&
           heap_slots_of(heap, object) == node->slots;
}

static bool is_intact(const struct referee *referee, node_id id, struct span *region)
{
    const struct node *node = node_at(&referee->model, id);
    const struct heap *heap = referee->vm->heap;
    hl_ref object = node->at;
    return heap_locate(heap, object, region) && !(object->header & HEADER_GAP) &&
           object_type(object) == node->type && has_shape(heap, object, node) &&
           (char *)object + node->size <= region->memory + region->used && is_signed(referee, id);
}

static bool is_alive(const struct walk *walk, node_id id)
{
    const struct node *node = node_at(walk->model, id);
    return node->found || node->age > walk->scope;
}

/* The model says that `id` is here; the heap has `object`. */
static void meet(struct walk *walk, node_id id, hl_ref object, const char *where)
{
    struct referee *referee = walk->referee;
    if (!node_in(id)) {
        if (is_reference(object) || model_immediate(object) != id)
            BLAME_COLLECTOR(
                referee, id ? "the immediate in %s was changed" : "%s should be null, but is not",
                where);
        return;
    }
    struct node *node = node_at(walk->model, id);
    if (is_alive(walk, id)) {
        if (object != node->at)
            BLAME_COLLECTOR(referee, "%s should lead to object %" PRIu64 ", but leads elsewhere",
                            where, node->serial);
        return;
    }
    node->at = object;
    node->found = true;
    walk->found++;
    struct span region;
    if (!is_intact(referee, id, &region)) {
        BLAME_COLLECTOR(referee, "object %" PRIu64 ", reached through %s, was lost or corrupted",
                        node->serial, where);
        return;
    }
    place_survivor(referee, node, &region, walk->collection);
    walk->found_in_gen0 += region.generation == GEN0;
    if (node->slots || walk->awaited_keys.count)
        MODEL_PUSH(walk->model, &referee->unscanned, id);
}

static void follow(struct walk *walk, struct node *holder, uint32_t slot)
{
    meet(walk, edge_value(holder, slot), hl_load(holder->at, slot), "a slot");
}

static hl_ref peek(const struct walk *walk, struct place place)
{
    return player_peek_root(walk->referee->player, place);
}

static void meet_value(struct walk *walk, uint32_t number)
{
    meet(walk, walk->model->roots.items[number].value, peek(walk, VALUE_OF(number)),
         "a dependent handle");
}

static uint32_t first_waiting_for(const struct walk *walk, node_id key)
{
    const uint64_t *first = walk->awaited_keys.count ? map_find(&walk->awaited_keys, key) : NULL;
    return first ? (uint32_t)*first : 0;
}

static void follow_all(struct walk *walk)
{
    node_list *unscanned = &walk->referee->unscanned;
    while (unscanned->count > 0) {
        node_id id = unscanned->items[--unscanned->count];
        struct node *holder = node_at(walk->model, id);
        for (uint32_t slot = holder->slots; slot-- > 0;)
            follow(walk, holder, slot);
        for (uint32_t next = first_waiting_for(walk, id); next;
             next = walk->model->roots.items[next - 1].next_waiting)
            meet_value(walk, next - 1);
    }
}

static void meet_stacks(struct walk *walk)
{
    const struct referee *referee = walk->referee;
    for (size_t i = 0; i < walk->model->threads.count; i++) {
        const struct model_thread *thread = &walk->model->threads.items[i];
        for (size_t local = 0; local < thread->stack.count; local++)
            meet(walk, thread->stack.items[local],
                 referee->player->threads.items[i].thread->stack[local], "a local");
    }
    if (referee->newborn)
        meet(walk, referee->newborn,
             referee->player->threads.items[referee->playing->thread].thread->newborn,
             "an allocation callback");
}

static void meet_held(struct walk *walk)
{
    for (size_t i = 0; i < walk->referee->held.count; i++) {
        const struct held_object *held = &walk->referee->held.items[i];
        if (held->node && handle_exists(held->table, held->index))
            meet(walk, held->node, handle_cells(held->table, held->index)->object,
                 "a profiler's handle");
    }
}

typedef void root_action(struct walk *walk, struct model_root *root, uint32_t number);

static void for_each_root(struct walk *walk, unsigned kinds, root_action *act)
{
    struct model *model = walk->model;
    bool all = walk->scope == OLDEST;
    if (!(model->root_kinds & kinds))
        return;
    for (size_t i = 0; i < (all ? model->roots.count : model->young_roots.count); i++) {
        uint32_t number = all ? (uint32_t)i : model->young_roots.items[i];
        if (kinds >> model->roots.items[number].kind & 1)
            act(walk, &model->roots.items[number], number);
    }
}

static void note_pin(struct walk *walk, struct model_root *root, uint32_t number)
{
    (void)number;
    if (node_in(root->object) && node_at(walk->model, root->object)->age <= walk->collection->age)
        node_at(walk->model, root->object)->pinned = true;
}

static void meet_fetched(struct walk *walk)
{
    for (size_t i = 0; i < walk->fetching_count; i++)
        meet(walk, walk->fetching[i].id, walk->fetching[i].object, "a strong handle");
    walk->fetching_count = 0;
}

/* There may be millions of roots, so they are met in batches whose cache misses overlap. */
static void fetch_strong(struct walk *walk, struct model_root *root, uint32_t number)
{
    hl_ref object = peek(walk, ROOT(number));
    prefetch_node(walk->model, root->object);
    __builtin_prefetch(object);
    walk->fetching[walk->fetching_count].id = root->object;
    walk->fetching[walk->fetching_count++].object = object;
    if (walk->fetching_count == COUNT_OF(walk->fetching))
        meet_fetched(walk);
}

/* If the key has not been found yet, follow_all meets the value once it is. */
static void meet_dependent(struct walk *walk, struct model_root *root, uint32_t number)
{
    if (root->value && (!node_in(root->object) || is_alive(walk, root->object))) {
        meet_value(walk, number);
    } else if (root->value) {
        root->next_waiting = first_waiting_for(walk, root->object);
        if (!map_put(&system_allocator, &walk->awaited_keys, root->object, number + UINT64_C(1)))
            walk->model->out_of_memory = true;
    }
}

static void settle_weak(struct walk *walk, struct model_root *root, uint32_t number)
{
    if (node_in(root->object) && !is_alive(walk, root->object))
        root->object = root->value = 0;
    meet(walk, root->object, peek(walk, ROOT(number)), "a weak handle");
    meet_value(walk, number);
}

/* The queue's order is the collector's business, so its entries are known by their signatures.
 * Returns how many of them the model has queued too. */
static uint64_t meet_finalization_queue(struct walk *walk)
{
    const struct heap *heap = walk->referee->vm->heap;
    uint64_t agreed = 0;
    for (size_t i = 0; heap_queued(heap, i); i++) {
        node_id id = referee_node_of(walk->referee, heap_queued(heap, i));
        if (id && node_at(walk->model, id)->finalizer == FINALIZER_QUEUED) {
            meet(walk, id, heap_queued(heap, i), "the finalization queue");
            agreed++;
        }
    }
    return agreed;
}

static void queue_the_unreachable(struct walk *walk)
{
    struct model *model = walk->model;
    const struct heap *heap = walk->referee->vm->heap;
    for (unsigned age = 0; model->has_finalizers && age <= walk->scope; age++) {
        for (size_t i = 0; i < model->of_age[age].count; i++) {
            struct node *node = node_at(model, model->of_age[age].items[i]);
            if (node->finalizer == FINALIZER_PENDING && !node->found) {
                node->finalizer = FINALIZER_QUEUED;
                model->queued++;
            }
        }
    }
    uint64_t agreed = meet_finalization_queue(walk), actual = 0;
    while (heap_queued(heap, actual))
        actual++;
    if (agreed != model->queued || actual != model->queued)
        BLAME_COLLECTOR(walk->referee,
                        "%" PRIu64 " objects should await finalization, but the queue has %" PRIu64
                        " of them and %" PRIu64 " others",
                        model->queued, agreed, actual - agreed);
}

/* A collection takes older objects as roots, dead or not. */
static void meet_uncollected(struct walk *walk, unsigned collected)
{
    struct model *model = walk->model;
    for (unsigned age = collected + 1; age <= walk->scope; age++)
        for (size_t i = 0; i < model->of_age[age].count; i++)
            meet(walk, model->of_age[age].items[i], node_at(model, model->of_age[age].items[i])->at,
                 "its old address");
    for (size_t i = 0; i < model->edges_to_younger.count; i++) {
        struct edge edge = model->edges_to_younger.items[i];
        if (node_at(model, edge.holder)->age > walk->scope)
            follow(walk, node_at(model, edge.holder), edge.slot);
    }
}

static void meet_marked_early(struct walk *walk)
{
    const node_list *marked = &walk->referee->marked_early;
    for (size_t i = 0; i < marked->count; i++)
        meet(walk, marked->items[i], node_at(walk->model, marked->items[i])->at, "its mark");
}

static void meet_frozen(struct walk *walk)
{
    const node_list *oldest = &walk->model->of_age[OLDEST];
    for (size_t i = 0; i < oldest->count; i++)
        if (node_at(walk->model, oldest->items[i])->frozen)
            meet(walk, oldest->items[i], node_at(walk->model, oldest->items[i])->at,
                 "the frozen heap");
}

static bool count_object(void *context, hl_ref object)
{
    (void)object;
    ++*(uint64_t *)context;
    return true;
}

/* Every node was found intact. If each is an object that a walk of the heap meets, and the walk
 * meets no others, the counts agree. */
static void check_counts(struct walk *walk)
{
    const struct heap *heap = walk->referee->vm->heap;
    uint64_t in_gen0 = 0, in_heap = 0;
    heap_walk_generation(heap, GEN0, count_object, &in_gen0);
    if (in_gen0 != walk->found_in_gen0)
        BLAME_COLLECTOR(walk->referee,
                        "gen0 holds %" PRIu64 " objects, but references lead to %" PRIu64 " there",
                        in_gen0, walk->found_in_gen0);
    if (walk->scope < OLDEST)
        return;
    heap_walk(heap, count_object, &in_heap);
    if (in_heap != walk->found)
        BLAME_COLLECTOR(walk->referee,
                        "the heap holds %" PRIu64 " objects, but %" PRIu64 " should have survived",
                        in_heap, walk->found);
}

void survey(struct referee *referee, const struct collection *collection, unsigned scope)
{
    struct walk walk = {referee, &referee->model, collection, scope};
    unsigned collected = collection->age;
    forget_regions(referee, collected);
    for_each_root(&walk, PINS, note_pin);
    if (scope == OLDEST && referee->has_frozen)
        meet_frozen(&walk);
    meet_stacks(&walk);
    meet_held(&walk);
    for_each_root(&walk, STRONG_ROOTS, fetch_strong);
    meet_fetched(&walk);
    meet_finalization_queue(&walk);
    follow_all(&walk);
    for_each_root(&walk, DEPENDENT_ROOTS, meet_dependent);
    follow_all(&walk);

    uint64_t from_roots = walk.found;
    if (collected < OLDEST)
        meet_uncollected(&walk, collected);
    else if (collection->background)
        meet_marked_early(&walk);
    follow_all(&walk);
    uint64_t from_older = walk.found - from_roots;

    for_each_root(&walk, SHORT_WEAK_ROOTS, settle_weak);
    queue_the_unreachable(&walk);
    follow_all(&walk);
    map_free(&system_allocator, &walk.awaited_keys);
    for_each_root(&walk, LONG_WEAK_ROOTS, settle_weak);

    if (referee_ok(referee))
        check_counts(&walk);
    check_ranges(referee);
    check_tenuring(referee, collection);
    if (scope == OLDEST) {
        referee->reachable = walk.found - from_older;
        referee->uncollected = from_older;
    }
}

void survey_swept_heap(struct referee *referee)
{
    struct model *model = &referee->model;
    forget_regions(referee, OLDEST);
    FOR_EACH_NODE (model, id) {
        struct span region;
        if (!is_intact(referee, id, &region)) {
            BLAME_COLLECTOR(referee, "object %" PRIu64 " was lost or corrupted by the sweep",
                            node_at(model, id)->serial);
            return;
        }
        place_after_sweep(referee, node_at(model, id), &region);
    }
    uint64_t in_heap = 0;
    heap_walk(referee->vm->heap, count_object, &in_heap);
    if (in_heap != model->objects)
        BLAME_COLLECTOR(referee,
                        "the sweep has left %" PRIu64 " objects, but should leave %" PRIu64,
                        in_heap, model->objects);
    check_ranges(referee);
}
