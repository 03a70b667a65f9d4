/* Reads the program's roots into the model as a pause begins. For the length of the pause, locals
 * hold the heap's references in place of proxies. embedded_may_collect has found them all good. */
#include "referee/embedded/embedded.h"

static bool has_room(struct embedded *embedded, bool extended)
{
    embedded->referee.model.out_of_memory |= !extended;
    return extended;
}

/* Takes a local's value, and gives the model's. */
static node_id swap_local(const struct embedded *embedded, hl_ref *local)
{
    const struct proxy *proxy = proxy_at(&embedded->proxies, *local);
    if (!proxy)
        return model_immediate(*local);
    *local = node_at(&embedded->referee.model, proxy->node)->at;
    return proxy->node;
}

/* All memory is reserved first. A pause must not begin with only some of the locals swapped. */
static bool list_threads(struct embedded *embedded)
{
    const hl_vm *vm = embedded->referee.vm;
    struct model *model = &embedded->referee.model;
    struct player *player = &embedded->player;
    if (!vec_extend(&system_allocator, &player->threads, vm->thread_count) ||
        !vec_extend(&bulk_allocator, &model->threads, vm->thread_count))
        return false;
    size_t count = embedded->caller != NULL;
    for (hl_thread *thread = vm->threads; thread; thread = thread->next) {
        size_t number = thread == embedded->caller ? 0 : count++;
        player->threads.items[number].thread = thread;
        if (!vec_reserve(&bulk_allocator, &model->threads.items[number].stack,
                         (size_t)(thread->fast.top - thread->stack)))
            return false;
    }
    return true;
}

static void read_locals(struct embedded *embedded)
{
    struct model *model = &embedded->referee.model;
    for (size_t i = 0; i < embedded->referee.vm->thread_count; i++) {
        const hl_thread *thread = embedded->player.threads.items[i].thread;
        struct model_thread *known = &model->threads.items[i];
        for (hl_ref *local = thread->stack; local < thread->fast.top; local++)
            known->stack.items[known->stack.count++] = swap_local(embedded, local);
    }
}

static node_id value_in(const struct embedded *embedded, union handle_cell cell)
{
    return is_reference(cell.object) ? referee_node_of(&embedded->referee, cell.object)
                                     : model_immediate(cell.object);
}

/* A root's number is its place in this pause's list, and means nothing in the next. */
static void read_handles(struct embedded *embedded)
{
    static const enum root_kind kinds[] = {
        [HL_HANDLE_STRONG] = ROOT_STRONG,   [HL_HANDLE_PINNED] = ROOT_PINNED,
        [HL_HANDLE_WEAK] = ROOT_WEAK,       [HL_HANDLE_WEAK_LONG] = ROOT_WEAK_LONG,
        [TABLE_DEPENDENT] = ROOT_DEPENDENT, [TABLE_STATICS] = ROOT_STATIC};
    struct model *model = &embedded->referee.model;
    struct player *player = &embedded->player;
    player->roots.count = 0;
    for (unsigned which = 0; which < COUNT_OF(kinds); which++) {
        const struct handle_table *table = &embedded->referee.vm->tables[which];
        for (size_t index = 0; index < table->entries; index++) {
            struct played_root root = {vm_handle_at(which, index), kinds[which]};
            if (!handle_exists(table, index) ||
                !has_room(embedded, vec_push(&bulk_allocator, &player->roots, root)))
                continue;
            const union handle_cell *cells = handle_cells(table, index);
            model_hold(model, (uint32_t)player->roots.count - 1, root.kind,
                       value_in(embedded, cells[0]),
                       root.kind == ROOT_DEPENDENT ? value_in(embedded, cells[1]) : 0);
        }
    }
    for (size_t number = player->roots.count; number < model->roots.count; number++)
        model_hold(model, (uint32_t)number, ROOT_UNUSED, 0, 0);
}

static void mark_pinned_proxies(const struct embedded *embedded, bool pinned)
{
    const struct model *model = &embedded->referee.model;
    for (size_t number = 0; number < model->roots.count; number++) {
        const struct model_root *root = &model->roots.items[number];
        if (root->kind == ROOT_PINNED && node_in(root->object))
            embedded->proxies.by_node.items[root->object]->pinned = pinned;
    }
}

hl_status embedded_pause(hl_vm *vm)
{
    struct embedded *embedded = embedded_of(vm);
    if (embedded->pauses == 0) {
        read_handles(embedded);
        if (!has_room(embedded, list_threads(embedded)) || embedded->referee.model.out_of_memory)
            return HL_NO_MEMORY;
        read_locals(embedded);
        mark_pinned_proxies(embedded, true);
    }
    embedded->pauses++;
    return HL_OK;
}

hl_status embedded_resume(hl_vm *vm)
{
    struct embedded *embedded = embedded_of(vm);
    struct model *model = &embedded->referee.model;
    if (--embedded->pauses > 0)
        return HL_OK;
    for (size_t i = 0; i < model->threads.count; i++) {
        struct model_thread *known = &model->threads.items[i];
        for (size_t local = 0; local < known->stack.count; local++)
            if (node_in(known->stack.items[local]))
                embedded->player.threads.items[i].thread->stack[local] =
                    proxy_reference(embedded->proxies.by_node.items[known->stack.items[local]]);
        known->stack.count = 0;
    }
    mark_pinned_proxies(embedded, false);
    return gather_findings(embedded);
}
