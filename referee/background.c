/* Holds a background collection to its promises. Objects die in it only in the pause that ends its
 * marking, which is surveyed like any full collection, with one difference: an object that was
 * marked while the program ran survives, even if it is garbage by now.
 *
 * The collector says which objects those are, and the model says which they may be. An object may
 * float if the roots led to it as the collection began, or if it has been stored since then into
 * one that may. A marker that sets out from those roots can have met no other. */
#include "referee/survey.h"

/* Generous for any pace that keeps ahead of the program. */
static uint64_t longest_in_allocations(const struct model *model)
{
    return 64 + 8 * model->objects;
}

static void let_roots_float(struct referee *referee)
{
    struct model *model = &referee->model;
    for (size_t i = 0; i < model->threads.count; i++)
        for (size_t local = 0; local < model->threads.items[i].stack.count; local++)
            model_let_float(model, model->threads.items[i].stack.items[local]);
    for (size_t i = 0; i < model->roots.count; i++)
        if (STRONG_ROOTS >> model->roots.items[i].kind & 1)
            model_let_float(model, model->roots.items[i].object);
    note_held_objects(referee, OLDEST);
    for (size_t i = 0; i < referee->held.count; i++)
        model_let_float(model, referee->held.items[i].node);
    model_let_float(model, referee->newborn);
    FOR_EACH_NODE (model, id) {
        node_at(model, id)->pinned = false;
        if (node_at(model, id)->finalizer == FINALIZER_QUEUED)
            model_let_float(model, id);
    }
}

void note_background_start(struct referee *referee)
{
    struct model *model = &referee->model;
    FOR_EACH_NODE (model, id)
        model->births.items[id].may_float = false;
    let_roots_float(referee);
    model->is_marking = true;
    referee->background_due_by = model->born + longest_in_allocations(model);
}

void note_early_marks(struct referee *referee)
{
    struct model *model = &referee->model;
    if (!model->is_marking)
        BLAME_COLLECTOR(referee, "it ends the marking of a background collection that never began");
    model->is_marking = false;
    referee->marked_early.count = 0;
    FOR_EACH_NODE (model, id) {
        const struct node *node = node_at(model, id);
        if (!heap_is_marked(referee->vm->heap, node->at))
            continue;
        MODEL_PUSH(model, &referee->marked_early, id);
        if (!birth_of(model, id)->may_float)
            BLAME_COLLECTOR(referee,
                            "object %" PRIu64 " was marked in the background, but nothing that was "
                            "reachable as the collection began has led to it",
                            node->serial);
    }
}

void check_background_ends(struct referee *referee)
{
    if (referee->model.born > referee->background_due_by &&
        referee->vm->schedule.slices == SLICES_SEEDED)
        BLAME_COLLECTOR(referee, "a background collection has not ended, although the program has "
                                 "long had time for it");
}
