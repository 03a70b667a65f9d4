#include "referee/survey.h"

static const struct hl_setting full_setting =
    HL_SETTING(SWITCH, "referee.full",
               "have the referee check the whole heap after young collections too, and not only "
               "the collected generations",
               .initial = 0);

const struct hl_setting *const referee_settings[] = {&full_setting, NULL};

static void adopt(void *user, hl_ref object, profiler_set sampled_by)
{
    struct referee *referee = user;
    if (!referee_ok(referee))
        return;
    unsigned age = (unsigned)min_u64(heap_generation_of(referee->vm->heap, object), OLDEST);
    referee->newborn = model_create(&referee->model, referee->playing, object, age);
    if (!referee->newborn)
        return;
    struct node *node = node_at(&referee->model, referee->newborn);
    node->offered = sampled_by != 0;
    place_newborn(referee, node);
    referee->has_frozen |= node->frozen = node->generation == FROZEN;
    note_announcement(referee, sampled_by);
    if (referee->vm->schedule.resurrects_newborn) {
        node->finalizer = FINALIZER_PENDING;
        referee->model.has_finalizers = true;
    }
    sign_object(referee, referee->newborn);
}

static void before(void *user, const struct op *op)
{
    struct referee *referee = user;
    referee->playing = op;
    referee->request_open = op->kind == OP_COLLECT;
}

hl_status referee_status(const struct referee *referee, struct hl_error *error)
{
    bool out_of_memory = referee->model.out_of_memory;
    for (size_t i = 0; i < referee->judged_count; i++)
        out_of_memory |= referee->judged[i].judge->out_of_memory;
    if (out_of_memory)
        return FAIL(error, HL_NO_MEMORY, "the referee ran out of memory");
    if (!referee_ok(referee))
        return FAIL(error, HL_CORRUPT, "the collector is wrong at collection %" PRIu64 ": %s",
                    referee->collections, referee->collector_fault.message);
    return HL_OK;
}

static hl_status after(void *user, const struct op *op, hl_ref created, struct hl_error *error)
{
    struct referee *referee = user;
    if (created && !referee->newborn)
        adopt(referee, created, 0);
    if (referee->request_open)
        blame_unmet_request(referee);
    if (referee->in_background)
        check_background_ends(referee);
    if (!referee_ok(referee))
        return referee_status(referee, error);
    if (created)
        judge_newborn(referee, referee->player->threads.items[op->thread].thread->hub);
    model_apply(&referee->model, op, referee->newborn);
    referee->newborn = 0;
    if (op->kind == OP_THROW && !referee->model.out_of_memory &&
        hl_depth(referee->player->threads.items[op->thread].thread) !=
            referee->model.threads.items[op->thread].frames.count)
        BLAME_COLLECTOR(referee, "an exception unwound to the wrong method");
    if (op->kind == OP_FINALIZE && referee->model.queued > 0)
        BLAME_COLLECTOR(referee, "%" PRIu64 " queued objects were not finalized",
                        referee->model.queued);
    return referee_status(referee, error);
}

static void finalizing(void *user, hl_ref object)
{
    struct referee *referee = user;
    node_id id = referee_node_of(referee, object);
    const struct node *node = id ? node_at(&referee->model, id) : NULL;
    if (node && node->at == object && node->finalizer == FINALIZER_QUEUED)
        model_finalize(&referee->model, id);
    else
        BLAME_COLLECTOR(referee, "an object was finalized that was not due");
}

/* Unlists every edge, and keeps those whose holder is certain to stay, to be filed again. */
static void unlist_edges(struct model *model, unsigned scope)
{
    size_t kept = 0;
    for (size_t i = 0; i < model->edges_to_younger.count; i++) {
        struct edge edge = model->edges_to_younger.items[i];
        struct node *holder = node_at(model, edge.holder);
        edges_of(holder)[edge.slot] &= ~EDGE_LISTED;
        if (holder->age > scope)
            model->edges_to_younger.items[kept++] = edge;
    }
    model->edges_to_younger.count = kept;
}

/* Filing adds no more entries than have been read, so both lists are rewritten in place. */
static void refile(struct model *model, const node_list *holders)
{
    size_t edges = model->edges_to_younger.count, roots = model->young_roots.count;
    model->edges_to_younger.count = model->young_roots.count = 0;
    for (size_t i = 0; i < edges; i++)
        model_file_edge(model, model->edges_to_younger.items[i]);
    for (size_t i = 0; i < roots; i++) {
        if (i + PREFETCH_DISTANCE < roots)
            prefetch_node(
                model, model->roots.items[model->young_roots.items[i + PREFETCH_DISTANCE]].object);
        model->roots.items[model->young_roots.items[i]].listed = false;
        model_file_root(model, model->young_roots.items[i]);
    }
    for (size_t i = 0; i < holders->count; i++)
        for (uint32_t slot = 0; slot < node_at(model, holders->items[i])->slots; slot++)
            model_file_edge(model, (struct edge){holders->items[i], slot});
}

/* Moves the nodes up to this age from the model's lists to one, youngest generation first. */
static void take_nodes(struct model *model, unsigned scope, node_list *nodes)
{
    for (unsigned age = 0; age <= scope; age++) {
        for (size_t i = 0; i < model->of_age[age].count; i++)
            MODEL_PUSH(model, nodes, model->of_age[age].items[i]);
        model->of_age[age].count = 0;
    }
}

/* Judges each node, and deletes it or files it under its new age. Only survivors with slots stay in
 * `nodes`. Returns whether a survivor got younger, which an old root would not have been listed
 * for.
 */
static bool sort_out(struct referee *referee, node_list *nodes)
{
    struct model *model = &referee->model;
    bool demoted = false;
    size_t holders = 0;
    for (size_t i = 0; i < nodes->count; i++) {
        node_id id = nodes->items[i];
        struct node *node = node_at(model, id);
        if (i + PREFETCH_DISTANCE < nodes->count)
            prefetch_node(model, nodes->items[i + PREFETCH_DISTANCE]);
        judge_node(referee, id);
        if (!node->found) {
            model_delete(model, id);
            continue;
        }
        uint8_t age = (uint8_t)min_u64(node->generation, OLDEST);
        demoted |= node->age == OLDEST && age < OLDEST;
        node->found = node->pinned = false;
        node->age = age;
        MODEL_PUSH(model, &model->of_age[age], id);
        if (node->slots)
            nodes->items[holders++] = id;
    }
    nodes->count = holders;
    return demoted;
}

static void show_onlooker(const struct referee *referee, bool finished)
{
    if (referee->onlooker && referee_ok(referee))
        referee->onlooker(referee->onlooker_user, finished);
}

static void note_number(struct referee *referee, uint64_t number)
{
    if (referee_ok(referee))
        referee->collections = number;
    if (!referee->judge.wrong)
        referee->wrong_at = number;
}

static void collecting(void *user, const struct collection *collection)
{
    struct referee *referee = user;
    judge_before_collection(referee);
    note_number(referee, collection->number);
    if (collection->background)
        note_early_marks(referee);
    show_onlooker(referee, false);
}

static void expect_ranges(struct referee *referee, bool in_callbacks, bool in_events)
{
    const struct hub *hub = &referee->vm->hub;
    referee->ranges[0].heard = in_callbacks && hub_listeners(hub, EVENT_MovedReferences2);
    referee->ranges[1].heard = in_events && hub_listeners(hub, EVENT_GCBulkMovedObjectRanges);
}

static void planned(void *user, const struct collection *collection)
{
    struct referee *referee = user;
    note_held_objects(referee, collection->age);
    count_ranges(referee, collection);
    expect_ranges(referee, !collection->background, !collection->background);
}

/* The figures that reports and profilers get. They also show garbage that a young collection has
 * promoted, which the survey would have to walk the older generations to find. */
static void check_statistics(struct referee *referee, const struct collection *collection)
{
    uint64_t objects = 0;
    for (enum generation generation = 0; generation < GENERATIONS; generation++)
        objects += collection->generations[generation].objects_after;
    if (objects != referee->model.objects)
        BLAME_COLLECTOR(referee, "it counts %" PRIu64 " objects, but %" PRIu64 " should be left",
                        objects, referee->model.objects);
}

static void judge_collection(struct referee *referee, const struct collection *collection)
{
    struct model *model = &referee->model;
    unsigned scope = referee->checks_everything ? OLDEST : collection->age;
    if (!collection->background)
        check_collection_asked_for(referee, collection);
    if (referee_ok(referee))
        survey(referee, collection, scope);
    if (!referee_ok(referee))
        return;

    node_list *nodes = &referee->unscanned;
    unlist_edges(model, scope);
    take_nodes(model, scope, nodes);
    bool demoted = sort_out(referee, nodes);
    refile(model, nodes);
    nodes->count = 0;
    for (uint32_t number = 0; demoted && number < model->roots.count; number++)
        model_file_root(model, number);
    check_statistics(referee, collection);
    judge_after_collection(referee, collection, scope);
}

static void collected(void *user, const struct collection *collection)
{
    judge_collection(user, collection);
    show_onlooker(user, true);
}

static void background_reached(void *user, enum background_moment moment)
{
    struct referee *referee = user;
    if (!referee_ok(referee))
        return;
    note_number(referee, vm_background_number(referee->vm));
    if (moment == BACKGROUND_BEGINNING) {
        check_collection_asked_for(referee,
                                   &(struct collection){.age = OLDEST,
                                                        .background = true,
                                                        .reason = referee->vm->background.reason});
        referee->in_background = true;
        note_background_start(referee);
    } else if (moment == BACKGROUND_SWEPT) {
        expect_ranges(referee, false, true);
    } else if (moment == BACKGROUND_REPORTED) {
        survey_swept_heap(referee);
    } else if (moment == BACKGROUND_FINISHED) {
        judge_after_background(referee);
        referee->in_background = false;
    }
    if (referee->background_onlooker && referee_ok(referee))
        referee->background_onlooker(referee->onlooker_user, moment);
}

void referee_start(struct referee *referee, struct player *player, hl_profiler *profiler)
{
    *referee = (struct referee){
        .player = player,
        .vm = player->vm,
        .checks_everything = settings_get(player->settings, &full_setting) || player->vm->hub.muted,
        .judging = profiler && profiler->strategy.list,
    };
    start_tenuring(referee);
    if (player->vm->hub.muted)
        player->warning = "with vm.attach, a profiler need not track the objects that were "
                          "allocated before it attached";
    if (referee->judging)
        referee_add_judge(referee, &referee->judge, profiler);
    player->observer = (struct op_observer){before, after, finalizing, referee};
    vm_observe(player->vm, (struct vm_observer){adopt, collecting, add_up_range, planned, collected,
                                                finalizing, referee, background_reached});
}

void referee_destroy(struct referee *referee)
{
    for (size_t i = 0; i < referee->judged_count; i++) {
        judge_destroy(referee->judged[i].judge);
        vec_free(&bulk_allocator, &referee->judged[i].ids);
    }
    spare_words_close(referee->vm->heap, &referee->node_words);
    referee->vm->observer = (struct vm_observer){0};
    model_destroy(&referee->model);
    vec_free(&bulk_allocator, &referee->unscanned);
    vec_free(&bulk_allocator, &referee->marked_early);
    vec_free(&system_allocator, &referee->held);
    vec_free(&system_allocator, &referee->regions);
}
