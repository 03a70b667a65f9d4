/* Marking, with an explicit stack. Every word of an object is marked, so in the end each run of set
 * bits is a run of neighbouring survivors. */
#include "gc/phases/tracer.h"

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
static inline __attribute__((always_inline)) struct hl_object *mark_stacked(struct tracer *tracer,
                                                                            bool watch_keys)
{
    struct heap *heap = tracer->heap;
    const struct heap_view view = view_of(heap);
    const unsigned age = tracer->age;
    struct hl_object **const bottom = heap->mark_stack.items;
    const uintptr_t end = (uintptr_t)(bottom + heap->mark_stack.capacity);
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
        if ((uintptr_t)top + (uint64_t)shape.slots * sizeof(void *) > end ||
            (watch_keys && map_find(&tracer->awaited_keys, (uintptr_t)object))) {
            unscanned = object;
            break;
        }
        top = push_slots(top, object, shape.slots);
    }
    heap->mark_stack.count = (size_t)(top - bottom);
    tracer->marked_bytes += marked;
    return unscanned;
}

static __attribute__((noinline)) struct hl_object *mark_plainly(struct tracer *tracer)
{
    return mark_stacked(tracer, false);
}

static struct hl_object *mark_some(struct tracer *tracer)
{
    return tracer->awaited_keys.count ? mark_stacked(tracer, true) : mark_plainly(tracer);
}

/* If the stack cannot grow, an object's slots are left for the tracer to find. */
static void empty_stack(struct tracer *tracer)
{
    struct heap *heap = tracer->heap;
    for (struct hl_object *object; (object = mark_some(tracer));) {
        uint32_t slots = object_slots(heap, object);
        if (vec_reserve(heap->allocator, &heap->mark_stack, heap->mark_stack.count + slots)) {
            struct hl_object **bottom = heap->mark_stack.items;
            heap->mark_stack.count =
                (size_t)(push_slots(bottom + heap->mark_stack.count, object, slots) - bottom);
        } else {
            tracer->overflowed = true;
        }
        push_waiting_values(tracer, object);
    }
}

void mark_phase(struct heap *heap)
{
    trace_heap(&(struct tracer){heap, heap->collection.age, empty_stack, empty_stack});
}
