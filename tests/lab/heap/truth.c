#include "tests/lab/heap/truth.h"

#include "tests/support/support.h"
#include "toyvm/vm.h"

#define PUSH(vec, item) assert_true(vec_push(&system_allocator, (vec), (item)))

struct copying {
    struct history *history;
    struct trial trial;
    struct map places; /* node -> its place in the heap being copied */
};

static const char *kept(struct copying *copying, const char *name)
{
    struct symbols *names = &copying->history->names;
    return symbol_name(names, symbol_number(names, name));
}

static void copy_object(struct copying *copying, struct true_heap *heap, node_id id)
{
    const struct referee *referee = &copying->trial.referee;
    const struct player *player = &copying->trial.player;
    const struct node *node = node_at(&referee->model, id);
    uint32_t site = birth_of(&referee->model, id)->site;
    struct true_object object = {
        .serial = node->serial,
        .bytes = node->size,
        .type = kept(copying, player->types.items[node->type].type->spec.name),
        .site = kept(copying, site ? player->methods.items[site - 1]->name : UNKNOWN_NAME),
        .generation = hl_generation_of(referee->vm, node->at),
        .is_root = {[BY_HANDLE] = node->frozen || node->finalizer == FINALIZER_QUEUED,
                    [BY_STACK] = id == referee->newborn},
        .is_newborn = id == referee->newborn,
    };
    for (size_t i = 0; i < copying->history->heaps.count; i++)
        object.birth += copying->history->heaps.items[i].born < node->serial;
    assert_true(map_put(&system_allocator, &copying->places, id, heap->objects.count));
    PUSH(&heap->objects, object);
}

static void copy_edge(struct copying *copying, struct true_heap *heap, node_id from, node_id to)
{
    const uint64_t *source = from ? map_find(&copying->places, from) : NULL;
    const uint64_t *target = to ? map_find(&copying->places, to) : NULL;
    if (source && target)
        PUSH(&heap->edges, ((struct true_edge){*source, *target}));
}

static void copy_root(struct copying *copying, struct true_heap *heap, enum root_rank rank,
                      node_id to)
{
    const uint64_t *target = to ? map_find(&copying->places, to) : NULL;
    if (target && heap->objects.items)
        heap->objects.items[*target].is_root[rank] = true;
}

static void copy_references(struct copying *copying, struct true_heap *heap)
{
    const struct model *model = &copying->trial.referee.model;
    for (size_t age = 0; age < AGES; age++) {
        for (size_t i = 0; i < model->of_age[age].count; i++) {
            node_id id = model->of_age[age].items[i];
            for (uint32_t slot = 0; slot < node_at(model, id)->slots; slot++)
                copy_edge(copying, heap, id, edges_of(node_at(model, id))[slot] & ~EDGE_LISTED);
        }
    }
    for (size_t i = 0; i < model->roots.count; i++) {
        const struct model_root *root = &model->roots.items[i];
        if (root->kind == ROOT_DEPENDENT && root->object)
            copy_edge(copying, heap, root->object, root->value);
        else if (root->kind == ROOT_STRONG || root->kind == ROOT_STATIC ||
                 root->kind == ROOT_PINNED)
            copy_root(copying, heap, root->kind == ROOT_STATIC ? BY_STATIC : BY_HANDLE,
                      root->object);
    }
    for (size_t thread = 0; thread < model->threads.count; thread++)
        for (size_t i = 0; i < model->threads.items[thread].stack.count; i++)
            copy_root(copying, heap, BY_STACK, model->threads.items[thread].stack.items[i]);
}

static void copy_survivors(struct copying *copying, struct true_heap *heap, uint64_t last_serial)
{
    const struct model *model = &copying->trial.referee.model;
    for (size_t age = 0; age < AGES; age++)
        for (size_t i = 0; i < model->of_age[age].count; i++)
            if (node_at(model, model->of_age[age].items[i])->serial <= last_serial)
                copy_object(copying, heap, model->of_age[age].items[i]);
    copy_references(copying, heap);
    map_free(&system_allocator, &copying->places);
}

static struct true_heap empty_heap(const struct referee *referee, bool full)
{
    return (struct true_heap){full, referee->model.born - (referee->newborn != 0),
                              referee->in_background};
}

static void copy_heap(void *user, bool finished)
{
    struct copying *copying = user;
    const struct referee *referee = &copying->trial.referee;
    const struct collection *collection = heap_collection(referee->vm->heap);
    struct true_heap heap = empty_heap(referee, collection->age == OLDEST);
    if (!finished || collection->background)
        return;
    copy_survivors(copying, &heap, UINT64_MAX);
    PUSH(&copying->history->heaps, heap);
}

/* Its heap is what it leaves of the objects that were there as it began. */
static void copy_background_heap(void *user, enum background_moment moment)
{
    struct copying *copying = user;
    struct history *history = copying->history;
    history->has_background = true;
    if (moment == BACKGROUND_BEGINNING)
        PUSH(&history->heaps, empty_heap(&copying->trial.referee, true));
    struct true_heap *heap = &history->heaps.items[vm_background_number(copying->trial.vm) - 1];
    if (moment == BACKGROUND_FINISHED)
        copy_survivors(copying, heap, heap->born);
}

void history_take(const struct experiment *experiment, const struct hl_strategy *strategy,
                  struct history *history)
{
    struct copying copying = {history};
    *history = (struct history){0};
    assert_ok(trial_open(&copying.trial, experiment, strategy, true, NULL));
    copying.trial.referee.onlooker = copy_heap;
    copying.trial.referee.background_onlooker = copy_background_heap;
    copying.trial.referee.onlooker_user = &copying;
    assert_ok(trial_play(&copying.trial, NULL));
    trial_close(&copying.trial);
}

void history_free(struct history *history)
{
    for (size_t i = 0; i < history->heaps.count; i++) {
        vec_free(&system_allocator, &history->heaps.items[i].objects);
        vec_free(&system_allocator, &history->heaps.items[i].edges);
    }
    vec_free(&system_allocator, &history->heaps);
    symbols_free(&history->names);
}

static void spread(const struct true_heap *heap, size_t without, uint32_t distances[])
{
    for (uint32_t reached = 1, distance = 1; reached; distance++) {
        reached = 0;
        for (size_t i = 0; i < heap->edges.count; i++) {
            struct true_edge edge = heap->edges.items[i];
            if (distances[edge.from] == distance && !distances[edge.to] && edge.to != without)
                reached = distances[edge.to] = distance + 1;
        }
    }
}

void true_distances(const struct true_heap *heap, size_t without, uint32_t distances[])
{
    memset(distances, 0, heap->objects.count * sizeof *distances);
    for (enum root_rank rank = BY_STATIC; rank < ROOT_RANKS; rank++) {
        for (size_t i = 0; i < heap->objects.count; i++)
            if (!distances[i])
                distances[i] = heap->objects.items[i].is_root[rank] && i != without;
        spread(heap, without, distances);
    }
}
