/* Marks the old objects while the program runs. An object is white until it is marked, grey while
 * it waits to be scanned, and black after that.
 *
 * The program can hide a white object from the marker: it stores the object into a black one, and
 * erases the other paths to it. So while marking lasts, this must stay true:
 *
 *     a slot of a black object that leads to a white one lies on a dirty card.
 *
 * The barrier dirties the card of every store, and young collections clean no card. Young objects
 * stay white, since they may move, and a slot that leads to one is on a dirty card anyway.
 *
 * Locals and handles have no barrier, and new objects are white. None of that matters, because the
 * last pause marks again from every root, and from the dirty cards. It stops at black objects, so
 * it has little left to do. A marked object that has died by then survives: it is floating
 * garbage, which the next full collection frees. */
#include "gc/sliding/background.h"

/* Turns a white object grey. Returns false if there is no memory for that. */
static bool shade(struct heap *heap, struct hl_object *object)
{
    size_t word = word_of(heap, object);
    if (age_of(heap, object) > OLDEST || bit_is_set(heap->marks, word))
        return true;
    if (!vec_push(heap->allocator, &heap->background.grey, object))
        return false;
    bits_set(heap->marks, word, word + (size_t)(object_extent(heap, object) / WORD));
    return true;
}

/* An object that cannot be shaded here is left for the last pause. */
static void shade_roots(void *heap, struct hl_object **roots, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (is_reference(roots[i]))
            shade(heap, roots[i]);
}

static void shade_strong_handles(struct heap *heap)
{
    for (const struct handle_table *table = heap->handle_tables; table; table = table->next)
        if (table->kind == HANDLE_STRONG || table->kind == HANDLE_PINNED)
            for (size_t i = 0; (i = handle_next(table, i, OLDEST)) < table->entries; i++)
                shade(heap, handle_cells(table, i)->object);
}

/* The roots may lead to the old objects only by way of young ones. Those hold still in this pause,
 * so they are scanned now, and then turn white again. Only old objects stay grey. */
static void look_through_young_objects(struct heap *heap)
{
    struct background *background = &heap->background;
    size_t old = 0;
    for (size_t i = 0; i < background->grey.count; i++) {
        struct hl_object *object = background->grey.items[i];
        if (age_of(heap, object) == OLDEST)
            background->grey.items[old++] = object;
        else
            shade_roots(heap, slot_at(object, 0),
                        (size_t)object_slots(heap, object) * POINTERS_PER_SLOT);
    }
    background->grey.count = old;
    for (enum generation generation = GEN0; generation < GEN2; generation++)
        for (struct region *region = heap->generations[generation].first; region;
             region = region->next)
            clear_bitmap(heap, heap->marks, region);
}

void heap_begin_background(struct heap *heap)
{
    heap->background.number = ++heap->started;
    heap->background.marking = true;
    /* Whatever started this collection must not start the next one at once. */
    heap->generations[GEN2].received = heap->generations[LOH].received = heap->new_pressure = 0;
    each_root(heap, shade_roots, heap);
    shade_strong_handles(heap);
    look_through_young_objects(heap);
}

uint64_t heap_mark_step(struct heap *heap)
{
    struct background *background = &heap->background;
    if (background->grey.count == 0)
        return 0;
    struct hl_object *object = background->grey.items[--background->grey.count];
    for (uint32_t slot = object_slots(heap, object); slot-- > 0;) {
        struct hl_object *target = slot_target(object, slot);
        if (target && age_of(heap, target) == OLDEST && !shade(heap, target))
            dirty_card(heap, slot_at(object, slot));
    }
    return 1;
}

/* Weak handles are cleared and finalizers queued only here, with the program stopped. Until now the
 * program could still read a weak handle, and so bring its object back. */
void end_background_marking(struct heap *heap)
{
    ASSERT(heap->background.grey.count == 0, "marking ends while objects are grey");
    mark_phase(heap);
    heap->background.marking = false;
    heap->plugs.count = 0; /* the plan is that nothing moves */
    heap->listener.planned(heap->listener.user, &heap->collection);
    begin_background_sweep(heap);
}

bool heap_is_marked(const struct heap *heap, const struct hl_object *object)
{
    return bit_is_set(heap->marks, word_of(heap, object));
}

bool heap_is_grey(const struct heap *heap, const struct hl_object *object)
{
    for (size_t i = 0; i < heap->background.grey.count; i++)
        if (heap->background.grey.items[i] == object)
            return true;
    return false;
}
