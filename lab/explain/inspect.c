#include "lab/explain/inspect.h"

#include "toyvm/vm.h"

static void announcing(void *user, hl_ref object, profiler_set sampled_by)
{
    ((struct inspector *)user)->announcing(user, object, sampled_by);
}

static void starting(void *user, const struct collection *collection)
{
    (void)collection;
    ((struct inspector *)user)->starting(user);
}

static void planned(void *user, const struct collection *collection)
{
    (void)collection;
    ((struct inspector *)user)->planned(user);
}

static void finished(void *user, const struct collection *collection)
{
    (void)collection;
    ((struct inspector *)user)->finished(user);
}

void inspect(hl_vm *vm, struct inspector *inspector)
{
    vm->observer = (struct vm_observer){.announcing = announcing,
                                        .collecting = starting,
                                        .planned = planned,
                                        .collected = finished,
                                        .user = inspector};
}

struct budget inspect_budget(const hl_vm *vm, enum hl_generation generation)
{
    const struct generation_stats *stats = &vm->heap.collection.generations[generation];
    return (struct budget){stats->received, stats->budget};
}

uint64_t inspect_newly_finalizable(const hl_vm *vm)
{
    return vm->heap.collection.finalizable_objects;
}

bool inspect_compacts_large(const hl_vm *vm)
{
    return vm->heap.collection.compacts_large;
}

uint64_t inspect_tag_bytes(const hl_vm *vm)
{
    return vm->heap.tag_bytes;
}

void inspect_roots(const hl_vm *vm, seen_root_visitor *visit, void *user)
{
    static const size_t tables[SEEN_ROOT_KINDS] = {
        [SEEN_STRONG] = HL_HANDLE_STRONG, [SEEN_STATIC] = TABLE_STATICS,
        [SEEN_PINNED] = HL_HANDLE_PINNED, [SEEN_DEPENDENT] = TABLE_DEPENDENT,
        [SEEN_WEAK] = HL_HANDLE_WEAK,     [SEEN_WEAK_LONG] = HL_HANDLE_WEAK_LONG};
    for (const hl_thread *thread = vm->threads; thread; thread = thread->next) {
        for (hl_ref *local = thread->stack; local < thread->fast.top; local++)
            if (*local)
                visit(user, SEEN_LOCAL, *local, NULL);
        if (thread->newborn)
            visit(user, SEEN_LOCAL, thread->newborn, NULL);
    }
    for (size_t i = vm->heap.finalized; i < vm->heap.finalization_queue.count; i++)
        visit(user, SEEN_FINALIZER, vm->heap.finalization_queue.items[i], NULL);
    for (enum seen_root_kind kind = SEEN_STRONG; kind < SEEN_ROOT_KINDS; kind++) {
        const struct handle_table *table = &vm->tables[tables[kind]];
        for (size_t i = 0; (i = handle_next(table, i, OLDEST)) < table->entries; i++)
            visit(user, kind, handle_cells(table, i)[0].object,
                  kind == SEEN_DEPENDENT ? handle_cells(table, i)[1].object : NULL);
    }
}

void inspect_regions(const hl_vm *vm, stretch_visitor *visit, void *user)
{
    for (enum generation generation = GEN0; generation < GENERATIONS; generation++)
        for (const struct region *region = vm->heap.generations[generation].first; region;
             region = region->next)
            visit(user, &(struct stretch){shown_address(&vm->heap, region->start),
                                          (uint64_t)(region->top - region->start),
                                          (enum hl_generation)generation,
                                          .size = (uint64_t)(region->end - region->start)});
}

void inspect_cards(const hl_vm *vm, stretch_visitor *visit, void *user)
{
    const struct heap *heap = &vm->heap;
    for (unsigned generation = heap->collection.age + 1;
         heap->collection.age < OLDEST && generation < GENERATIONS; generation++)
        for (const struct region *region = heap->generations[generation].first; region;
             region = region->next)
            for (const char *card = region->start; region->has_dirty_cards && card < region->top;
                 card += CARD_SIZE)
                if (heap->cards[offset_of(heap, card) >> CARD_SHIFT])
                    visit(user, &(struct stretch){shown_address(heap, card), CARD_SIZE,
                                                  (enum hl_generation)generation});
}

struct plug_walk {
    const struct heap *heap;
    enum generation generation;
    stretch_visitor *visit;
    void *user;
};

static void show_plug(void *context, const struct plug *plug)
{
    const struct plug_walk *walk = context;
    walk->visit(walk->user, &(struct stretch){shown_address(walk->heap, plug->from), plug->length,
                                              (enum hl_generation)walk->generation,
                                              .to = shown_address(walk->heap, plug->to),
                                              .pinned = plug->pinned});
}

void inspect_plugs(const hl_vm *vm, stretch_visitor *visit, void *user)
{
    static const enum generation order[] = {GEN2, GEN1, GEN0, LOH, POH};
    for (size_t i = 0; i < COUNT_OF(order); i++)
        heap_each_range(&vm->heap, order[i], show_plug,
                        &(struct plug_walk){&vm->heap, order[i], visit, user});
}
