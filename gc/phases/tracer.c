#include "gc/phases/tracer.h"

static inline bool is_alive(const struct tracer *tracer, const struct hl_object *object)
{
    const struct heap *heap = tracer->heap;
    return age_of(heap, object) > tracer->age || bit_is_set(heap->marks, word_of(heap, object));
}

/* A value that the stack has no room for is left to the next pass over the handles. */
void push_waiting_values(struct tracer *tracer, const struct hl_object *key)
{
    struct heap *heap = tracer->heap;
    const uint64_t *first = map_find(&tracer->awaited_keys, (uintptr_t)key);
    for (size_t next = first ? *first : 0; next; next = tracer->waiting.items[next - 1].next)
        if (!vec_push(heap->allocator, &heap->mark_stack, tracer->waiting.items[next - 1].value))
            return;
}

/* An empty stack has room for many roots (see MIN_MARK_STACK). */
static void push_root(struct tracer *tracer, struct hl_object *root)
{
    tracer->heap->mark_stack.items[tracer->heap->mark_stack.count++] = root;
}

static void reach_roots(void *context, struct hl_object **roots, size_t count)
{
    struct tracer *tracer = context;
    for (size_t i = 0; i < count; i++) {
        if (is_reference(roots[i]) && !is_alive(tracer, roots[i])) {
            push_root(tracer, roots[i]);
            tracer->empty_stack(tracer);
        }
    }
}

static bool scan_again(void *context, struct hl_object *object)
{
    struct tracer *tracer = context;
    if (is_alive(tracer, object))
        reach_roots(tracer, slot_at(object, 0),
                    (size_t)object_slots(tracer->heap, object) * POINTERS_PER_SLOT);
    return true;
}

static void drain(struct tracer *tracer)
{
    const struct heap *heap = tracer->heap;
    for (tracer->follow(tracer); tracer->overflowed; tracer->follow(tracer)) {
        tracer->overflowed = false;
        for (struct region *region = NULL; (region = next_condemned(heap, region));)
            region_walk(heap, region, scan_again, tracer);
    }
}

static void pin(struct tracer *tracer, struct handle_table *table, size_t index)
{
    struct hl_object *object = handle_cells(table, index)->object;
    if (age_of(tracer->heap, object) > tracer->age || (object->header & HEADER_PINNED))
        return;
    object->header |= HEADER_PINNED;
    region_of(tracer->heap, object)->has_pins = true;
    tracer->heap->collection.pinned_objects++;
}

typedef void entry_action(struct tracer *tracer, struct handle_table *table, size_t index);

static inline void for_each_entry(struct tracer *tracer, enum handle_kind kind, entry_action *act)
{
    for (struct handle_table *table = tracer->heap->handle_tables; table; table = table->next) {
        if (table->kind != kind)
            continue;
        for (size_t index = 0; (index = handle_next(table, index, tracer->age)) < table->entries;
             index++) {
            table->visited++;
            act(tracer, table, index);
        }
    }
}

/* There may be millions of handles, so they are marked in batches whose cache misses overlap. */
static inline void hold(struct tracer *tracer, struct handle_table *table, size_t index)
{
    enum { BATCH = 32 };
    struct hl_object *root = handle_cells(table, index)->object;
    __builtin_prefetch(root);
    push_root(tracer, root);
    if (tracer->heap->mark_stack.count == BATCH)
        tracer->empty_stack(tracer);
}

static inline bool has_live_key(const struct tracer *tracer, const union handle_cell *cells)
{
    return !is_reference(cells[0].object) || is_alive(tracer, cells[0].object);
}

static void hold_value_of_live_key(struct tracer *tracer, struct handle_table *table, size_t index)
{
    union handle_cell *cells = handle_cells(table, index);
    if (has_live_key(tracer, cells))
        reach_roots(tracer, &cells[1].object, 1);
}

/* If memory runs out, the value is left to the next pass over the handles. */
static void hold_value_or_wait(struct tracer *tracer, struct handle_table *table, size_t index)
{
    const struct hl_allocator *allocator = tracer->heap->allocator;
    union handle_cell *cells = handle_cells(table, index);
    uintptr_t key = (uintptr_t)cells[0].object;
    if (has_live_key(tracer, cells)) {
        reach_roots(tracer, &cells[1].object, 1);
    } else if (is_reference(cells[1].object)) {
        const uint64_t *first = map_find(&tracer->awaited_keys, key);
        struct waiting_value waiting = {cells[1].object, first ? *first : 0};
        if (vec_push(allocator, &tracer->waiting, waiting))
            map_put(allocator, &tracer->awaited_keys, key, tracer->waiting.count);
    }
}

static void clear_if_dead(struct tracer *tracer, struct handle_table *table, size_t index)
{
    if (!has_live_key(tracer, handle_cells(table, index)))
        handle_set(tracer->heap, table, index, NULL, NULL);
}

static void queue_if_dead(struct tracer *tracer, struct handle_table *table, size_t index)
{
    struct heap *heap = tracer->heap;
    struct hl_object *object = handle_cells(table, index)->object;
    if (is_alive(tracer, object))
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
static void drain_with_dependents(struct tracer *tracer)
{
    enum { WAITING_PASS = 3 };
    drain(tracer);
    for (uint64_t pass = 1, before = UINT64_MAX; tracer->marked_bytes != before; pass++) {
        before = tracer->marked_bytes;
        for_each_entry(tracer, HANDLE_DEPENDENT,
                       pass == WAITING_PASS ? hold_value_or_wait : hold_value_of_live_key);
        drain(tracer);
    }
    map_free(tracer->heap->allocator, &tracer->awaited_keys);
    vec_free(tracer->heap->allocator, &tracer->waiting);
}

/* All are queued before any is marked, so finalizable objects that hold each other go together. */
static void queue_for_finalization(struct tracer *tracer)
{
    struct heap *heap = tracer->heap;
    size_t first_new = heap->finalization_queue.count;
    for_each_entry(tracer, HANDLE_FINALIZER, queue_if_dead);
    if (first_new == heap->finalization_queue.count)
        return;
    uint64_t before = tracer->marked_bytes;
    reach_roots(tracer, heap->finalization_queue.items + first_new,
                heap->finalization_queue.count - first_new);
    drain_with_dependents(tracer);
    heap->collection.finalizable_bytes = tracer->marked_bytes - before;
}

/* Pins come first, because an object that has been reached may have been copied. */
void trace_heap(struct tracer *tracer)
{
    struct heap *heap = tracer->heap;
    if (!heap->collection.background) /* which moves nothing */
        for_each_entry(tracer, HANDLE_PINNED, pin);
    for (struct handle_table *table = heap->handle_tables; table; table = table->next)
        table->visited = 0;
    each_root(heap, reach_roots, tracer);
    each_carded_slot(heap, false, reach_roots, tracer);
    for_each_entry(tracer, HANDLE_STRONG, hold);
    for_each_entry(tracer, HANDLE_PINNED, hold);
    drain_with_dependents(tracer);

    for_each_entry(tracer, HANDLE_WEAK, clear_if_dead);
    queue_for_finalization(tracer);
    for_each_entry(tracer, HANDLE_WEAK_LONG, clear_if_dead);
    for_each_entry(tracer, HANDLE_DEPENDENT, clear_if_dead);
}
