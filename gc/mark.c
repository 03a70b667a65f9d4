/* Marking, with an explicit stack. An object's first word is marked when it is found, and the rest
 * when it is scanned, so in the end each run of set bits is a run of neighbouring survivors.
 *
 * Objects outside the collected generations count as alive. */
#include "gc/phases.h"

struct marker {
    struct heap *heap;
    unsigned age;
    bool overflowed; /* some marked object could not be pushed, and is not scanned yet */
    uint64_t marked_bytes;
};

static inline bool is_alive(const struct marker *marker, const struct hl_object *object)
{
    const struct heap *heap = marker->heap;
    return age_of(heap, object) > marker->age || bit_is_set(heap->marks, word_of(heap, object));
}

static inline void mark(struct marker *marker, struct hl_object *object)
{
    struct heap *heap = marker->heap;
    if (!object || is_alive(marker, object))
        return;
    bit_set(heap->marks, word_of(heap, object));
    if (!vec_push(heap->allocator, &heap->mark_stack, object))
        marker->overflowed = true;
}

/* Last slot first, so that the first is popped next: that is usually the neighbour in memory. */
static inline void scan(struct marker *marker, struct hl_object *object)
{
    struct heap *heap = marker->heap;
    size_t word = word_of(heap, object);
    uint64_t extent = object_extent(heap, object);
    bits_set(heap->marks, word, word + extent / WORD);
    marker->marked_bytes += extent;
    for (uint32_t slot = object_slots(heap, object); slot-- > 0;)
        mark(marker, object->slots[slot]);
}

static void empty_stack(struct marker *marker)
{
    while (marker->heap->mark_stack.count > 0)
        scan(marker, marker->heap->mark_stack.items[--marker->heap->mark_stack.count]);
}

static bool scan_if_missed(void *context, struct hl_object *object)
{
    struct marker *marker = context;
    size_t word = word_of(marker->heap, object);
    if (bit_is_set(marker->heap->marks, word) && !bit_is_set(marker->heap->marks, word + 1)) {
        scan(marker, object);
        empty_stack(marker);
    }
    return true;
}

static void drain(struct marker *marker)
{
    const struct heap *heap = marker->heap;
    empty_stack(marker);
    while (marker->overflowed) {
        marker->overflowed = false;
        for (struct region *region = NULL; (region = next_condemned(heap, region));)
            region_walk(heap, region, scan_if_missed, marker);
    }
}

static void mark_roots(void *context, struct hl_object **roots, size_t count)
{
    for (size_t i = 0; i < count; i++)
        mark(context, roots[i]);
    empty_stack(context);
}

static void pin(struct marker *marker, struct hl_object *object)
{
    if (age_of(marker->heap, object) > marker->age || (object->header & HEADER_PINNED))
        return;
    object->header |= HEADER_PINNED;
    region_of(marker->heap, object)->has_pins = true;
    marker->heap->collection.pinned_objects++;
}

typedef void entry_action(struct marker *marker, struct handle_table *table, size_t index);

static void for_each_entry(struct marker *marker, enum handle_kind kind, entry_action *act)
{
    for (struct handle_table *table = marker->heap->handle_tables; table; table = table->next) {
        if (table->kind != kind)
            continue;
        table->visited = 0;
        for (size_t index = 0; (index = handle_next(table, index, marker->age)) < table->entries;
             index++) {
            table->visited++;
            act(marker, table, index);
        }
    }
}

static void hold(struct marker *marker, struct handle_table *table, size_t index)
{
    struct hl_object **root = &handle_cells(table, index)->object;
    if (table->kind == HANDLE_PINNED)
        pin(marker, *root);
    mark_roots(marker, root, 1);
}

static void hold_value_of_live_key(struct marker *marker, struct handle_table *table, size_t index)
{
    union handle_cell *cells = handle_cells(table, index);
    if (is_alive(marker, cells[0].object))
        mark_roots(marker, &cells[1].object, 1);
}

static void clear_if_dead(struct marker *marker, struct handle_table *table, size_t index)
{
    if (!is_alive(marker, handle_cells(table, index)->object))
        handle_set(marker->heap, table, index, NULL, NULL);
}

static void queue_if_dead(struct marker *marker, struct handle_table *table, size_t index)
{
    struct heap *heap = marker->heap;
    struct hl_object *object = handle_cells(table, index)->object;
    if (is_alive(marker, object))
        return;
    ASSERT(heap->finalization_queue.count < heap->finalization_queue.capacity,
           "the finalization queue has no room");
    heap->finalization_queue.items[heap->finalization_queue.count++] = object;
    heap->collection.finalizable_objects++;
    handle_remove(table, index);
}

/* A value can be, or hold, another entry's key, so this repeats until nothing new is marked. */
static void drain_with_dependents(struct marker *marker)
{
    drain(marker);
    uint64_t before;
    do {
        before = marker->marked_bytes;
        for_each_entry(marker, HANDLE_DEPENDENT, hold_value_of_live_key);
        drain(marker);
    } while (marker->marked_bytes != before);
}

/* All are queued before any is marked, so finalizable objects that hold each other go together. */
static void queue_for_finalization(struct marker *marker)
{
    struct heap *heap = marker->heap;
    size_t first_new = heap->finalization_queue.count;
    for_each_entry(marker, HANDLE_FINALIZER, queue_if_dead);
    if (first_new == heap->finalization_queue.count)
        return;
    uint64_t before = marker->marked_bytes;
    mark_roots(marker, heap->finalization_queue.items + first_new,
               heap->finalization_queue.count - first_new);
    drain_with_dependents(marker);
    heap->collection.finalizable_bytes = marker->marked_bytes - before;
}

void mark_phase(struct heap *heap)
{
    struct marker marker = {.heap = heap, .age = heap->collection.age};
    each_root(heap, mark_roots, &marker);
    each_carded_slot(heap, false, mark_roots, &marker);
    for_each_entry(&marker, HANDLE_STRONG, hold);
    for_each_entry(&marker, HANDLE_PINNED, hold);
    drain_with_dependents(&marker);

    for_each_entry(&marker, HANDLE_WEAK, clear_if_dead);
    queue_for_finalization(&marker);
    for_each_entry(&marker, HANDLE_WEAK_LONG, clear_if_dead);
    for_each_entry(&marker, HANDLE_DEPENDENT, clear_if_dead);
}
