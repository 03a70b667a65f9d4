/* Gives each profiler's judge the truth that the model holds, at the moments when the profiler can
 * be held to it. The profilers are judged apart: a fault of one says nothing of another. */
#include "profapi/answers.h"
#include "referee/survey.h"

static struct judged_object truth_about(const struct referee *referee, const hl_profiler *profiler,
                                        node_id id)
{
    struct node *node = node_at(&referee->model, id);
    const hl_type *type = referee->vm->types.items[node->type];
    return (struct judged_object){
        node->serial, node->address, jobject_for(&node->at),
        profiler->surface == SURFACE_CLR ? type->clr_id : hl_type_id(type), node->size};
}

static bool claims(const struct judged_profiler *judged, uint32_t answers)
{
    return judged->judge->profiler->strategy.answers & answers;
}

static hl_id *id_of(const struct referee *referee, const struct judged_profiler *judged, node_id id)
{
    return judged == referee->judged ? &node_at(&referee->model, id)->id : &judged->ids.items[id];
}

/* For any profiler but the first. */
static __attribute__((noinline)) bool has_room_for_ids(struct referee *referee,
                                                       struct judged_profiler *judged)
{
    if (!vec_extend(&bulk_allocator, &judged->ids, referee->model.nodes.count))
        referee->model.out_of_memory = true;
    return !referee->model.out_of_memory;
}

/* A profiler that attached late need not track the objects that were there. One that it takes up
 * is judged from then on. */
static bool is_preexisting(const struct referee *referee, const struct judged_profiler *judged,
                           node_id id)
{
    uint64_t serial = node_at(&referee->model, id)->serial;
    return serial <= judged->unheard_objects && serial && !*id_of(referee, judged, id) &&
           claims(judged, HL_ANSWERS_IDENTITY) && !claims(judged, HL_ANSWERS_CENSUS);
}

static void judge_preexisting(struct referee *referee, struct judged_profiler *judged, node_id id)
{
    hl_profiler *profiler = judged->judge->profiler;
    if (referee->vm->hub.muted || !referee_is_tracked(referee, profiler, id))
        return;
    struct judged_object truth = truth_about(referee, profiler, id);
    *id_of(referee, judged, id) =
        judge_birth(judged->judge, referee->vm->hub.control, &truth, false);
}

static void judge_all_preexisting(struct referee *referee, struct judged_profiler *judged)
{
    for (node_id id = 1; judged->unheard_objects && id < referee->model.nodes.count; id++)
        if (is_preexisting(referee, judged, id))
            judge_preexisting(referee, judged, id);
}

/* One without identity lists the whole heap, so it is held to the objects that came before it. */
void referee_add_judge(struct referee *referee, struct judge *judge, hl_profiler *profiler)
{
    const struct model *model = &referee->model;
    struct judged_profiler *judged = &referee->judged[referee->judged_count++];
    *judged = (struct judged_profiler){judge, .unheard_objects = model->born};
    judge_init(judge, profiler, &bulk_allocator);
    referee->checks_everything |= model->born > 0;
    if ((judged != referee->judged && !has_room_for_ids(referee, judged)) ||
        claims(judged, HL_ANSWERS_IDENTITY))
        return;
    for (node_id id = 1; id < model->nodes.count; id++) {
        struct judged_object truth = truth_about(referee, profiler, id);
        if (truth.serial)
            *id_of(referee, judged, id) =
                judge_birth(judge, referee->vm->hub.control, &truth, false);
    }
}

void note_announcement(struct referee *referee, profiler_set sampled_by)
{
    for (size_t i = 0; i < referee->judged_count; i++) {
        struct judged_profiler *judged = &referee->judged[i];
        if (i > 0 && has_room_for_ids(referee, judged))
            judged->ids.items[referee->newborn] = 0;
        judged->newborn_origin =
            (struct judged_origin){.sampled = sampled_by & profiler_bit(judged->judge->profiler),
                                   .earliest = judged->heard_collections};
        if (referee->vm->hub.muted)
            judged->unheard_objects = referee->model.born;
    }
}

void judge_newborn(struct referee *referee, struct hub_thread *thread)
{
    for (size_t i = 0; i < referee->judged_count; i++) {
        struct judged_profiler *judged = &referee->judged[i];
        if (claims(judged, HL_ANSWERS_CENSUS) || is_preexisting(referee, judged, referee->newborn))
            continue;
        struct judged_object truth =
            truth_about(referee, judged->judge->profiler, referee->newborn);
        struct judged_origin *origin = &judged->newborn_origin;
        origin->site = birth_of(&referee->model, referee->newborn)->site;
        origin->latest = judged->heard_collections;
        hl_id given = judge_birth(judged->judge, thread, &truth, origin->sampled);
        *id_of(referee, judged, referee->newborn) = given;
        if (given && !referee->vm->hub.muted)
            judge_origin(judged->judge, thread, &truth, *origin);
    }
}

/* A CLR profiler learns what a background collection has freed only as that finishes. */
static bool awaits_background(const struct referee *referee, const struct judged_profiler *judged)
{
    return referee->in_background && judged->judge->profiler->surface == SURFACE_CLR;
}

void judge_before_collection(struct referee *referee)
{
    for (size_t i = 0; i < referee->judged_count; i++) {
        struct judged_profiler *judged = &referee->judged[i];
        if (!referee->model.out_of_memory)
            judge_all_preexisting(referee, judged);
        judge_deaths(judged->judge,
                     !referee->vm->frees_pending && !awaits_background(referee, judged));
        if (claims(judged, HL_ANSWERS_BOUNDED) && !referee->newborn)
            judge_list(judged->judge, referee->vm->hub.control);
    }
}

static inline void judge_living(struct referee *referee, struct judged_profiler *judged, node_id id)
{
    if (is_preexisting(referee, judged, id)) {
        judge_preexisting(referee, judged, id);
    } else if (id != referee->newborn || claims(judged, HL_ANSWERS_CENSUS)) {
        struct judged_object truth = truth_about(referee, judged->judge->profiler, id);
        hl_id *given = id_of(referee, judged, id);
        *given = judge_survivor(judged->judge, referee->vm->hub.control, &truth, *given);
    }
}

void judge_node(struct referee *referee, node_id id)
{
    for (size_t i = 0; i < referee->judged_count; i++) {
        struct judged_profiler *judged = &referee->judged[i];
        if (node_at(&referee->model, id)->found)
            judge_living(referee, judged, id);
        else
            judge_freed(judged->judge, *id_of(referee, judged, id));
    }
}

void judge_after_collection(struct referee *referee, const struct collection *collection,
                            unsigned scope)
{
    if (referee->vm->hub.muted)
        return;
    for (size_t i = 0; i < referee->judged_count; i++) {
        struct judged_profiler *judged = &referee->judged[i];
        bool awaits = awaits_background(referee, judged);
        /* ObjectFree comes late, so on JVMTI no death is missing yet. */
        judge_deaths(judged->judge, judged->judge->profiler->surface == SURFACE_CLR && !awaits);
        if (collection->background && awaits)
            continue;
        judged->heard_collections++;
        /* Inside an allocation callback, the profiler may or may not list the new object yet. */
        unsigned listable = claims(judged, HL_ANSWERS_IDENTITY) ? scope : collection->age;
        if (listable == OLDEST && !referee->newborn)
            judge_list(judged->judge, referee->vm->hub.control);
    }
}

void judge_after_background(struct referee *referee)
{
    for (size_t i = 0; i < referee->judged_count; i++) {
        struct judged_profiler *judged = &referee->judged[i];
        if (!awaits_background(referee, judged))
            continue;
        judged->heard_collections++;
        FOR_EACH_NODE (&referee->model, id)
            judge_living(referee, judged, id);
        judge_deaths(judged->judge, true);
        if (!referee->newborn)
            judge_list(judged->judge, referee->vm->hub.control);
    }
}

void referee_check_lists(struct referee *referee)
{
    if (referee->vm->hub.muted)
        return;
    for (size_t i = 0; i < referee->judged_count; i++) {
        struct judged_profiler *judged = &referee->judged[i];
        if (!claims(judged, HL_ANSWERS_IDENTITY))
            continue;
        judge_all_preexisting(referee, judged);
        judge_deaths(judged->judge, judged->judge->all_shown);
        judge_list(judged->judge, referee->vm->hub.control);
    }
}

/* Only a source's ending is sure to be a full collection, which a list without ids needs. */
hl_status referee_finish(struct referee *referee, struct hl_error *error)
{
    for (size_t i = 0; i < referee->judged_count && !referee->vm->hub.muted; i++) {
        struct judged_profiler *judged = &referee->judged[i];
        judge_all_preexisting(referee, judged);
        judge_last_deaths(judged->judge);
        if (claims(judged, HL_ANSWERS_IDENTITY) || referee->player->ending)
            judge_list(judged->judge, referee->vm->hub.control);
    }
    return referee_status(referee, error);
}

hl_status referee_ask(const struct referee *referee, hl_profiler *profiler, node_id id,
                      struct hl_tracked *found)
{
    struct judged_object truth = truth_about(referee, profiler, id);
    return profiler_find(profiler, referee->vm->hub.control, truth.address, truth.handle, found);
}

bool referee_is_tracked(const struct referee *referee, hl_profiler *profiler, node_id id)
{
    struct hl_tracked found;
    return referee_ask(referee, profiler, id, &found) == HL_OK;
}
