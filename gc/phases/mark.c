/* Marking, with an explicit stack. Every word of an object is marked, so in the end each run of set
 * bits is a run of neighbouring survivors.
 *
 * Objects outside the collected generations count as alive. */
#include "gc/phases/phases.h"

/* The value of a dependent handle whose key has not been marked yet. */
struct waiting_value {
    struct hl_object *value;
    size_t next; /* another with the same key, as an index + 1, or 0 */
};

struct marker {
    struct heap *heap;
    unsigned age;
    bool overflowed; /* some marked object's slots could not be pushed */
    uint64_t marked_bytes;
    struct map awaited_keys; /* key -> its first waiting value, as an index + 1 */
    VEC(struct waiting_value) waiting;
};

static inline bool is_alive(const struct marker *marker, const struct hl_object *object)
{
    const struct heap *heap = marker->heap;
    return age_of(heap, object) > marker->age || bit_is_set(heap->marks, word_of(heap, object));
}

/* The neighbour in memory should be popped next. That is the first slot's object if they were
 * allocated after their holder, and the last one's if before. */
static inline struct hl_object **push_slots(struct hl_object **top, const struct hl_object *object,
                                            uint32_t slots)
{
    if (slots > 0 && (uintptr_t)*slot_at(object, 0) > (uintptr_t)object) {
        for (uint32_t slot = slots; slot-- > 0;)
            if (is_reference(*slot_at(object, slot)))
                *top++ = *slot_at(object, slot);
    } else {
        for (uint32_t slot = 0; slot < slots; slot++)
            if (is_reference(*slot_at(object, slot)))
                *top++ = *slot_at(object, slot);
    }
    return top;
}

/* Empties the stack, or returns a marked object that is not yet scanned: one whose slots do not fit
 * on the stack or, with `watch_keys`, one that values are waiting for. The heap's fields are
 * copied, because the compiler must assume that a store to the bitmap changes them. Without
 * `watch_keys` no call is made, so that they stay in registers. */
static inline __attribute__((always_inline)) struct hl_object *mark_stacked(struct marker *marker,
                                                                            bool watch_keys)
{
    struct heap *heap = marker->heap;
    const struct heap_view view = view_of(heap);
    const unsigned age = marker->age;
    struct hl_object **const bottom = heap->mark_stack.items,
                             **const end = bottom + heap->mark_stack.capacity;
    struct hl_object **top = bottom + heap->mark_stack.count, *unscanned = NULL;
    uint64_t marked = 0;
    while (top > bottom) {
        struct hl_object *object = *--top;
        size_t offset = (size_t)((char *)object - view.base), word = offset / WORD;
        if (view.units[offset >> view.unit_shift].age > age || bit_is_set(view.marks, word))
            continue;
        struct shape shape = shape_of(heap, view, object);
        bits_set(view.marks, word, word + shape.extent / WORD);
        marked += shape.extent;
        if (shape.slots > (size_t)(end - top) ||
            (watch_keys && map_find(&marker->awaited_keys, (uintptr_t)object))) {
            unscanned = object;
            break;
        }
        top = push_slots(top, object, shape.slots);
    }
    heap->mark_stack.count = (size_t)(top - bottom);
    marker->marked_bytes += marked;
    return unscanned;
}

static __attribute__((noinline)) struct hl_object *mark_plainly(struct marker *marker)
{
    return mark_stacked(marker, false);
}

static struct hl_object *mark_some(struct marker *marker)
{
    return marker->awaited_keys.count ? mark_stacked(marker, true) : mark_plainly(marker);
}

/* A value that the stack has no room for is left to the next pass over the handles. */
static void push_waiting_values(struct marker *marker, const struct hl_object *key)
{
    struct heap *heap = marker->heap;
    const uint64_t *first = map_find(&marker->awaited_keys, (uintptr_t)key);
    for (size_t next = first ? *first : 0; next; next = marker->waiting.items[next - 1].next)
        if (!vec_push(heap->allocator, &heap->mark_stack, marker->waiting.items[next - 1].value))
            return;
}

/* If the stack cannot grow, an object's slots are left for `drain` to find. */
static void empty_stack(struct marker *marker)
{
    struct heap *heap = marker->heap;
    for (struct hl_object *object; (object = mark_some(marker));) {
        uint32_t slots = object_slots(heap, object);
        if (vec_reserve(heap->allocator, &heap->mark_stack, heap->mark_stack.count + slots)) {
            struct hl_object **bottom = heap->mark_stack.items;
            heap->mark_stack.count =
                (size_t)(push_slots(bottom + heap->mark_stack.count, object, slots) - bottom);
        } else {
            marker->overflowed = true;
        }
        push_waiting_values(marker, object);
    }
}

/* An empty stack has room for many roots (see MIN_MARK_STACK). */
static void push_root(struct marker *marker, struct hl_object *root)
{
    marker->heap->mark_stack.items[marker->heap->mark_stack.count++] = root;
}

static void mark_roots(void *context, struct hl_object **roots, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (is_reference(roots[i]) && !is_alive(context, roots[i])) {
            push_root(context, roots[i]);
            empty_stack(context);
        }
    }
}

static bool scan_again(void *context, struct hl_object *object)
{
    struct marker *marker = context;
    if (is_alive(marker, object))
        mark_roots(marker, slot_at(object, 0),
                   (size_t)object_slots(marker->heap, object) * POINTERS_PER_SLOT);
    return true;
}

static void drain(struct marker *marker)
{
    const struct heap *heap = marker->heap;
    while (marker->overflowed) {
        marker->overflowed = false;
        for (struct region *region = NULL; (region = next_condemned(heap, region));)
            region_walk(heap, region, scan_again, marker);
    }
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

static inline void for_each_entry(struct marker *marker, enum handle_kind kind, entry_action *act)
{
    for (struct handle_table *table = marker->heap->handle_tables; table; table = table->next) {
        if (table->kind != kind)
            continue;
        for (size_t index = 0; (index = handle_next(table, index, marker->age)) < table->entries;
             index++) {
            table->visited++;
            act(marker, table, index);
        }
    }
}

/* There may be millions of handles, so they are marked in batches whose cache misses overlap. */
static inline void hold(struct marker *marker, struct handle_table *table, size_t index)
{
    enum { BATCH = 32 };
    struct hl_object *root = handle_cells(table, index)->object;
    if (table->kind == HANDLE_PINNED)
        pin(marker, root);
    __builtin_prefetch(root);
    push_root(marker, root);
    if (marker->heap->mark_stack.count == BATCH)
        empty_stack(marker);
}

static inline bool has_live_key(const struct marker *marker, const union handle_cell *cells)
{
    return !is_reference(cells[0].object) || is_alive(marker, cells[0].object);
}

static void hold_value_of_live_key(struct marker *marker, struct handle_table *table, size_t index)
{
    union handle_cell *cells = handle_cells(table, index);
    if (has_live_key(marker, cells))
        mark_roots(marker, &cells[1].object, 1);
}

/* If memory runs out, the value is left to the next pass over the handles. */
static void hold_value_or_wait(struct marker *marker, struct handle_table *table, size_t index)
{
    const struct hl_allocator *allocator = marker->heap->allocator;
    union handle_cell *cells = handle_cells(table, index);
    uintptr_t key = (uintptr_t)cells[0].object;
    if (has_live_key(marker, cells)) {
        mark_roots(marker, &cells[1].object, 1);
    } else if (is_reference(cells[1].object)) {
        const uint64_t *first = map_find(&marker->awaited_keys, key);
        struct waiting_value waiting = {cells[1].object, first ? *first : 0};
        if (vec_push(allocator, &marker->waiting, waiting))
            map_put(allocator, &marker->awaited_keys, key, marker->waiting.count);
    }
}

static void clear_if_dead(struct marker *marker, struct handle_table *table, size_t index)
{
    if (!has_live_key(marker, handle_cells(table, index)))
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

/* A value can be, or hold, another entry's key, so passes repeat until one marks nothing. Usually
 * the second does. If not, there are chains, and the third makes each value wait for its key. From
 * then on marking follows a whole chain at once, so the fourth is the last unless memory is short.
 */
static void drain_with_dependents(struct marker *marker)
{
    enum { WAITING_PASS = 3 };
    drain(marker);
    for (uint64_t pass = 1, before = UINT64_MAX; marker->marked_bytes != before; pass++) {
        before = marker->marked_bytes;
        for_each_entry(marker, HANDLE_DEPENDENT,
                       pass == WAITING_PASS ? hold_value_or_wait : hold_value_of_live_key);
        drain(marker);
    }
    map_free(marker->heap->allocator, &marker->awaited_keys);
    vec_free(marker->heap->allocator, &marker->waiting);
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
    for (struct handle_table *table = heap->handle_tables; table; table = table->next)
        table->visited = 0;
    each_root(heap, mark_roots, &marker);
    each_carded_slot(heap, false, mark_roots, &marker);
    for_each_entry(&marker, HANDLE_STRONG, hold);
    for_each_entry(&marker, HANDLE_PINNED, hold);
    empty_stack(&marker);
    drain_with_dependents(&marker);

    for_each_entry(&marker, HANDLE_WEAK, clear_if_dead);
    queue_for_finalization(&marker);
    for_each_entry(&marker, HANDLE_WEAK_LONG, clear_if_dead);
    for_each_entry(&marker, HANDLE_DEPENDENT, clear_if_dead);
}
