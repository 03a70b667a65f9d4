#include "referee/model.h"

#include <stdlib.h>

static bool extended(struct model *model, bool succeeded)
{
    model->out_of_memory |= !succeeded;
    return succeeded;
}

#define EXTEND(model, vec, count) \
    extended((model), vec_extend(&bulk_allocator, (vec), (size_t)(count)))

static struct model_frame *running(const struct model_thread *thread)
{
    return thread->frames.count ? &thread->frames.items[thread->frames.count - 1] : NULL;
}

/* Returns 0 if memory ran out. Node 0 is never used. */
static __attribute__((noinline)) node_id add_node(struct model *model)
{
    size_t id = max_u64(model->nodes.count, 1);
    return extended(model, id < IMMEDIATE_BIT) && EXTEND(model, &model->births, id + 1) &&
                   EXTEND(model, &model->nodes, id + 1)
               ? (node_id)id
               : 0;
}

node_id model_create(struct model *model, const struct op *op, hl_ref object, unsigned age)
{
    node_id id = model->first_free;
    if (id) {
        model->first_free = node_at(model, id)->edges.next_free;
        prefetch_node(model, model->first_free);
    } else if (!(id = add_node(model))) {
        return 0;
    }
    const struct model_frame *frame =
        op->thread < model->threads.count ? running(&model->threads.items[op->thread]) : NULL;
    struct node *node = node_at(model, id);
    *node = (struct node){
        .at = object,
        .serial = ++model->born,
        .size = op->bytes,
        .type = op->subject,
        .slots = op->slots,
        .age = (uint8_t)age,
        .finalizer = model->types.items[op->subject].finalization == NOT_FINALIZED
                         ? NO_FINALIZER
                         : FINALIZER_PENDING,
    };
    model->births.items[id] = (struct birth){model->clock, frame ? frame->method + 1 : 0};
    model->has_finalizers |= node->finalizer != NO_FINALIZER;
    if (node->slots > INLINE_EDGES &&
        !extended(model, (node->edges.many = calloc(node->slots, sizeof(uint32_t)))))
        node->slots = 0;
    MODEL_PUSH(model, &model->of_age[age], id);
    model->clock += node->size;
    model->objects++;
    model->bytes += node->size;
    return model->out_of_memory ? 0 : id;
}

void model_delete(struct model *model, node_id id)
{
    struct node *node = node_at(model, id);
    if (node->slots > INLINE_EDGES)
        free(node->edges.many);
    model->objects--;
    model->bytes -= node->size;
    *node = (struct node){.edges.next_free = model->first_free};
    model->first_free = id;
}

void model_file_edge(struct model *model, struct edge edge)
{
    struct node *holder = node_at(model, edge.holder);
    uint32_t *target = &edges_of(holder)[edge.slot];
    if (node_in(*target) && !(*target & EDGE_LISTED) &&
        node_at(model, *target)->age < holder->age) {
        *target |= EDGE_LISTED;
        MODEL_PUSH(model, &model->edges_to_younger, edge);
    }
}

static void let_one_float(struct model *model, node_id id)
{
    if (node_in(id) && !birth_of(model, id)->may_float) {
        model->births.items[id].may_float = true;
        MODEL_PUSH(model, &model->spreading, id);
    }
}

void model_let_float(struct model *model, node_id id)
{
    for (let_one_float(model, id); model->spreading.count > 0;) {
        struct node *holder = node_at(model, model->spreading.items[--model->spreading.count]);
        for (uint32_t slot = 0; slot < holder->slots; slot++)
            let_one_float(model, edge_value(holder, slot));
    }
}

static bool is_young(const struct model *model, node_id id)
{
    return node_in(id) && node_at(model, id)->age < AGES - 1;
}

void model_file_root(struct model *model, uint32_t number)
{
    struct model_root *root = &model->roots.items[number];
    if (!root->listed && (is_young(model, root->object) || is_young(model, root->value))) {
        root->listed = true;
        MODEL_PUSH(model, &model->young_roots, number);
    }
}

static node_id *local_at(const struct model_thread *thread, struct place place)
{
    const struct model_frame *frame = place.kind == PLACE_LOCAL ? running(thread) : NULL;
    return frame && frame->base + place.index < thread->stack.count
               ? &thread->stack.items[frame->base + place.index]
               : NULL;
}

static inline node_id get(const struct model *model, const struct model_thread *thread,
                          struct place place)
{
    if (place.kind == PLACE_ROOT || place.kind == PLACE_VALUE) {
        const struct model_root *root =
            place.index < model->roots.count ? &model->roots.items[place.index] : NULL;
        return !root ? 0 : place.kind == PLACE_ROOT ? root->object : root->value;
    }
    const node_id *local = local_at(thread, place);
    return local ? *local : place.kind == PLACE_NULL ? model_immediate(constant_at(place)) : 0;
}

void model_hold(struct model *model, uint32_t number, enum root_kind kind, node_id object,
                node_id value)
{
    if (!EXTEND(model, &model->roots, number + 1))
        return;
    struct model_root *root = &model->roots.items[number];
    root->kind = (uint8_t)kind;
    model->root_kinds |= 1U << kind;
    root->object = kind == ROOT_UNUSED ? 0 : object;
    root->value = kind == ROOT_DEPENDENT && object ? value : 0;
    model_file_root(model, number);
}

static void hold(struct model *model, uint32_t number, enum root_kind kind, node_id object,
                 node_id value)
{
    model_hold(model, number, kind, kind == ROOT_DEPENDENT ? node_in(object) : object, value);
}

static void set_root(struct model *model, uint32_t number, node_id object)
{
    struct model_root old =
        number < model->roots.count ? model->roots.items[number] : (struct model_root){0};
    hold(model, number, old.kind == ROOT_UNUSED ? ROOT_STRONG : old.kind, object, old.value);
}

static void set(struct model *model, const struct model_thread *thread, struct place place,
                node_id object)
{
    node_id *local = local_at(thread, place);
    if (local)
        *local = object;
    else if (place.kind == PLACE_ROOT)
        set_root(model, place.index, object);
}

static node_id load(const struct model *model, node_id holder, uint32_t slot)
{
    struct node *node = node_in(holder) ? node_at(model, holder) : NULL;
    return node && node->slots ? edge_value(node, slot % node->slots) : 0;
}

void model_store(struct model *model, node_id holder, uint32_t slot, node_id target)
{
    struct node *node = node_in(holder) ? node_at(model, holder) : NULL;
    if (!node || !node->slots)
        return;
    slot %= node->slots;
    edges_of(node)[slot] = (edges_of(node)[slot] & EDGE_LISTED) | target;
    model_file_edge(model, (struct edge){holder, slot});
    if (model->is_marking && birth_of(model, holder)->may_float)
        model_let_float(model, target);
}

static void leave(struct model_thread *thread)
{
    if (thread->frames.count)
        thread->stack.count = thread->frames.items[--thread->frames.count].base;
}

static void unwind(const struct model *model, struct model_thread *thread, node_id exception)
{
    for (struct model_frame *frame; exception && (frame = running(thread)); leave(thread)) {
        if (frame->catch_into &&
            (frame->catch_type == 0 || frame->catch_type - 1 == node_at(model, exception)->type)) {
            thread->stack.items[frame->base + frame->catch_into - 1] = exception;
            frame->catch_into = 0;
            return;
        }
    }
}

void model_apply(struct model *model, const struct op *op, node_id created)
{
    if (!EXTEND(model, &model->threads, op->thread + 1))
        return;
    struct model_thread *thread = &model->threads.items[op->thread];
    node_id from = get(model, thread, op->from);
    size_t height = thread->stack.count;
    switch (op->kind) {
    case OP_TYPE:
        MODEL_PUSH(model, &model->types,
                   ((struct model_type){(enum finalization)op->mode, op->to}));
        break;
    case OP_NEW:
        set(model, thread, op->to, created);
        break;
    case OP_COPY:
        set(model, thread, op->to, from);
        break;
    case OP_LOAD:
        set(model, thread, op->to, load(model, from, op->slots));
        break;
    case OP_STORE:
        model_store(model, get(model, thread, op->to), op->slots, from);
        break;
    case OP_HOLD:
        hold(model, op->to.index, (enum root_kind)op->mode, from, get(model, thread, op->value));
        break;
    case OP_ENTER:
        MODEL_PUSH(model, &thread->frames,
                   ((struct model_frame){.base = height, .method = op->subject}));
        EXTEND(model, &thread->stack, height + op->slots);
        break;
    case OP_LEAVE:
        leave(thread);
        break;
    case OP_CATCH:
        if (local_at(thread, op->to)) {
            running(thread)->catch_into = op->to.index + 1;
            running(thread)->catch_type = op->subject;
        }
        break;
    case OP_THROW:
        unwind(model, thread, node_in(from));
        break;
    case OP_END_THREAD:
        thread->stack.count = thread->frames.count = 0;
        break;
    default: /* the rest change no reference */
        break;
    }
}

void model_finalize(struct model *model, node_id id)
{
    struct node *node = node_at(model, id);
    const struct model_type *type = &model->types.items[node->type];
    node->finalizer = NO_FINALIZER;
    model->queued--;
    if (type->finalization == RESURRECTED && type->resurrect_into.kind == PLACE_ROOT)
        set_root(model, type->resurrect_into.index, id);
}

void model_destroy(struct model *model)
{
    for (size_t i = 0; i < model->nodes.count; i++)
        if (model->nodes.items[i].slots > INLINE_EDGES)
            free(model->nodes.items[i].edges.many);
    for (size_t i = 0; i < model->threads.count; i++) {
        vec_free(&bulk_allocator, &model->threads.items[i].stack);
        vec_free(&bulk_allocator, &model->threads.items[i].frames);
    }
    for (size_t age = 0; age < AGES; age++)
        vec_free(&bulk_allocator, &model->of_age[age]);
    vec_free(&bulk_allocator, &model->nodes);
    vec_free(&bulk_allocator, &model->spreading);
    vec_free(&bulk_allocator, &model->births);
    vec_free(&bulk_allocator, &model->edges_to_younger);
    vec_free(&bulk_allocator, &model->roots);
    vec_free(&bulk_allocator, &model->young_roots);
    vec_free(&bulk_allocator, &model->threads);
    vec_free(&bulk_allocator, &model->types);
}
