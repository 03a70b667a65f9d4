/* Carries out the plan. An object's new address comes from the plugs alone, never from its memory,
 * so references can be updated before or after their targets have moved.
 *
 * A sweep takes the same path with nothing moving, because its survivors change generation too:
 * they need start bits, the barrier flag and cards. So does a collection that has copied: there,
 * the objects that stay are marked, and any other that is referred to leads to its copy. */
#include "gc/phases/phases.h"

static inline struct hl_object *forward(const struct heap *heap, struct hl_object *object)
{
    const struct unit *unit = unit_of(heap, object);
    if (!unit->moving) {
        bool copied = unit->evacuated && !bit_is_set(heap->marks, word_of(heap, object));
        return copied ? *forwarding_pointer(object) : object;
    }
    const struct plug *plug =
        &heap->plugs.items[heap->bricks[offset_of(heap, object) >> CARD_SHIFT]];
    while ((char *)object >= plug->from + plug->length)
        plug++;
    return (struct hl_object *)(plug->to + ((char *)object - plug->from));
}

static void update_roots(void *heap, struct hl_object **roots, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (is_reference(roots[i]))
            roots[i] = forward(heap, roots[i]);
}

/* The slots must be at their final address, and their holder is of this age there. */
static inline void update_slots(const struct heap *heap, struct hl_object **slots, size_t count,
                                unsigned age)
{
    for (size_t i = 0; i < count; i++) {
        if (!is_reference(slots[i]))
            continue;
        slots[i] = forward(heap, slots[i]);
        if (unit_of(heap, slots[i])->next_age < age)
            dirty_card(heap, &slots[i]);
    }
}

static void update_carded_slots(void *heap, struct hl_object **slots, size_t count)
{
    update_slots(heap, slots, count, age_of(heap, slots));
}

static void update_handles(struct heap *heap, struct handle_table *table)
{
    for (size_t index = 0;
         (index = handle_next(table, index, heap->collection.age)) < table->entries; index++) {
        union handle_cell *cells = handle_cells(table, index);
        unsigned youngest = OLDEST;
        for (size_t i = 0; i < cells_per_entry(table); i++) {
            if (!is_reference(cells[i].object))
                continue;
            cells[i].object = forward(heap, cells[i].object);
            youngest = (unsigned)min_u64(youngest, unit_of(heap, cells[i].object)->next_age);
        }
        handle_file(table, index, youngest);
    }
}

/* Makes the survivors that now lie at [start, end), and lay at `from`, at home there. Most
 * references lead to a neighbour in the same run, which needs neither a search for its plug nor a
 * card. */
static void settle(struct heap *heap, const char *from, char *start, const char *end)
{
    const struct heap_view view = view_of(heap);
    uint64_t *const starts = heap->starts;
    const size_t length = (size_t)(end - start);
    const unsigned age = unit_of(heap, start)->next_age;
    const uint64_t old = age > 0 ? HEADER_OLD : 0;
    uint64_t objects = 0;
    for (char *at = start; at < end; objects++) {
        struct hl_object *object = (struct hl_object *)at;
        struct shape shape = shape_of(heap, view, object);
        if (is_large(object))
            heap->large_shapes.items[large_shape_index(object)].survived = true;
        object->header = (object->header & ~(uint64_t)(HEADER_OLD | HEADER_PINNED)) | old;
        if (old)
            bit_set(starts, (size_t)(at - view.base) / WORD);
        at += shape.extent;
        for (size_t i = 0; i < shape.slots; i++) {
            struct hl_object **slot = slot_at(object, i);
            if (!is_reference(*slot))
                continue;
            size_t into_run = (uintptr_t)*slot - (uintptr_t)from;
            if (into_run < length)
                *slot = (struct hl_object *)(start + into_run);
            else
                update_slots(heap, slot, 1, age);
        }
    }
    struct region *region = region_of(heap, start);
    region->occupied += length;
    region->objects += objects;
    heap->collection.generations[region_of(heap, from)->generation].survived_objects += objects;
}

static void forget_contents(struct heap *heap, struct region *region)
{
    if (region->generation != GEN0) {
        clear_bitmap(heap, heap->starts, region);
        memset(heap->cards + first_card(heap, region), 0, cards_in_use(region));
    }
    region->has_dirty_cards = region->has_pins = false;
    region->objects = region->occupied = 0;
}

/* Afterwards the marks show where the survivors are now, so the sweep finds the gaps. */
static void move_plug(struct heap *heap, const struct plug *plug)
{
    if (plug->to != plug->from)
        memmove(plug->to, plug->from, plug->length);
    if (heap->spare_words)
        spare_words_move(heap, plug->from, plug->to, plug->length);
    char *end = plug->to + plug->length;
    settle(heap, plug->from, plug->to, end);
    if (unit_of(heap, plug->to)->moving) {
        struct region *region = region_of(heap, plug->to);
        bits_set(heap->marks, word_of(heap, plug->to), word_of(heap, end));
        region->top = region->top > end ? region->top : end;
    }
}

void relocate_phase(struct heap *heap)
{
    each_root(heap, update_roots, heap);
    each_carded_slot(heap, !heap->background.marking, update_carded_slots, heap);
    for (struct handle_table *table = heap->handle_tables; table; table = table->next)
        update_handles(heap, table);

    for (struct region *region = NULL; (region = next_condemned(heap, region));) {
        forget_contents(heap, region);
        if (is_compacted(heap, region)) {
            clear_bitmap(heap, heap->marks, region);
            region->top = region->start;
        }
        for (char *start, *end = region->start; next_marked_run(heap, region, &start, &end);)
            settle(heap, start, start, end);
    }
    for (size_t i = 0; i < heap->plugs.count; i++)
        move_plug(heap, &heap->plugs.items[i]);
}
