/* A young collection, by Cheney's algorithm. Each object is copied when it is first reached: those
 * that roots hold, and then, breadth first, those that the copies hold. The dead are never read.
 *
 * An original is marked, and its first word after the header then leads to its copy. The rest of it
 * stays whole, and roots lead to it, until profilers have heard the ranges.
 *
 * An object that is pinned, or that the heap has no room to copy, stays where it is. In eden it
 * stays young, and allocation fills the gaps around it. In the survivor space it is tenured, since
 * its region becomes part of the old generation. */
#include "gc/copying/copying.h"
#include "gc/phases/tracer.h"

/* Objects that are reached in a row were mostly allocated in a row, with others between them. */
enum { PREFETCH_BYTES = 2048 };

struct scavenger {
    struct tracer tracer; /* first, so that a pointer to it leads here */
    struct heap_view view;
    struct destination survivors, tenured;
    uint64_t survivor_bytes_by_age[MOST_SURVIVALS + 1];
};

static inline bool has_room(struct heap *heap, struct destination *to, uint64_t extent)
{
    return extent <= (uint64_t)(to->limit - to->cursor) || destination_advance(heap, to, extent);
}

/* An object is tenured if it has reached the threshold, or if the survivor space overflows. */
static inline struct destination *choose_destination(struct scavenger *scavenger,
                                                     unsigned survivals, uint64_t extent)
{
    struct heap *heap = scavenger->tracer.heap;
    if (survivals < heap->tenuring_threshold &&
        scavenger->survivors.bytes + extent <= heap->rules.survivor_bytes) {
        if (has_room(heap, &scavenger->survivors, extent))
            return &scavenger->survivors;
        heap->collection.starved = true;
    }
    if (has_room(heap, &scavenger->tenured, extent))
        return &scavenger->tenured;
    heap->collection.starved = true;
    return NULL;
}

/* It is in no queue of copies, so what it holds goes on the stack. */
static struct hl_object *leave_in_place(struct scavenger *scavenger, struct hl_object *object)
{
    struct heap *heap = scavenger->tracer.heap;
    object->header |= HEADER_PINNED;
    region_of(heap, object)->has_pins = true;
    heap->collection.generations[age_of(heap, object)].survived_bytes +=
        object_extent(heap, object);
    for (uint32_t slot = 0; slot < small_object_slots(object); slot++)
        if (slot_target(object, slot) &&
            !vec_push(heap->allocator, &heap->mark_stack, slot_target(object, slot)))
            scavenger->tracer.overflowed = true;
    return object;
}

/* Most objects take two moves, which may overlap, and no call. */
static inline void copy_bytes(char *to, const char *from, uint64_t extent)
{
    enum { MOVE = MIN_OBJECT_SIZE };
    if (extent > 2 * MOVE) {
        memcpy(to, from, extent);
    } else {
        memcpy(to, from, MOVE);
        memcpy(to + extent - MOVE, from + extent - MOVE, MOVE);
    }
}

static inline struct hl_object *copy(struct scavenger *scavenger, struct hl_object *object,
                                     uint64_t extent)
{
    struct heap *heap = scavenger->tracer.heap;
    unsigned survivals = survivals_of(object);
    struct destination *to =
        object->header & HEADER_PINNED ? NULL : choose_destination(scavenger, survivals, extent);
    if (!to)
        return leave_in_place(scavenger, object);
    struct hl_object *made = (struct hl_object *)to->cursor;
    copy_bytes(to->cursor, (const char *)object, extent);
    __builtin_prefetch((char *)object + PREFETCH_BYTES);
    to->cursor += extent;
    to->bytes += extent;
    to->objects++;
    made->header = object->header | HEADER_OLD;
    if (to == &scavenger->survivors) {
        made->header += ONE_SURVIVAL;
        scavenger->survivor_bytes_by_age[survivals + 1] += extent;
    }
    bit_set(heap->starts, word_of(heap, made));
    if (heap->spare_words)
        spare_words_move(heap, (char *)object, (char *)made, extent);
    struct generation_stats *source = &heap->collection.generations[survivals ? GEN1 : GEN0];
    source->survived_bytes += extent;
    source->survived_objects++;
    return *forwarding_pointer(object) = made;
}

/* Where a marked object will be. */
static inline struct hl_object *place_of(struct hl_object *object)
{
    return object->header & HEADER_PINNED ? object : *forwarding_pointer(object);
}

/* Copies a young object unless that has been done, and returns where the object will be. */
static inline __attribute__((always_inline)) struct hl_object *evacuate(struct scavenger *scavenger,
                                                                        struct hl_object *object)
{
    const struct heap_view *view = &scavenger->view;
    size_t offset = (size_t)((char *)object - view->base), word = offset / WORD;
    if (!view->units[offset >> view->unit_shift].evacuated)
        return object;
    if (bit_is_set(view->marks, word))
        return place_of(object);
    uint64_t extent = round_up(small_object_size(object), WORD) + view->tag_bytes;
    bits_set(view->marks, word, word + extent / WORD);
    scavenger->tracer.marked_bytes += extent;
    if (scavenger->tracer.awaited_keys.count)
        push_waiting_values(&scavenger->tracer, object);
    return copy(scavenger, object, extent);
}

/* From the bottom up, which is the order of the roots. */
static void evacuate_stacked(struct tracer *tracer)
{
    struct heap *heap = tracer->heap;
    for (size_t i = 0; i < heap->mark_stack.count; i++)
        evacuate((struct scavenger *)tracer, heap->mark_stack.items[i]);
    heap->mark_stack.count = 0;
}

/* Points the slots of each copy at copies. Making those lengthens the queue. */
static void scan_copies(struct scavenger *scavenger, struct destination *to)
{
    const struct heap *heap = scavenger->tracer.heap;
    const unsigned age = to->generation;
    char *scan = to->scan;
    while (scan != to->cursor) {
        struct hl_object *holder = (struct hl_object *)scan;
        if (holder->header & HEADER_GAP) {
            scan = (char *)((struct gap *)scan)->next;
            continue;
        }
        scan += round_up(small_object_size(holder), WORD) + scavenger->view.tag_bytes;
        for (struct hl_object **slot = slot_at(holder, 0),
                              **end = slot_at(holder, small_object_slots(holder));
             slot < end; slot += POINTERS_PER_SLOT) {
            if (!is_reference(*slot))
                continue;
            *slot = evacuate(scavenger, *slot);
            if (unit_of(heap, *slot)->next_age < age)
                dirty_card(heap, slot);
        }
    }
    to->scan = scan;
}

static void follow(struct tracer *tracer)
{
    struct scavenger *scavenger = (struct scavenger *)tracer;
    do {
        evacuate_stacked(tracer);
        scan_copies(scavenger, &scavenger->survivors);
        scan_copies(scavenger, &scavenger->tenured);
    } while (scavenger->survivors.scan != scavenger->survivors.cursor ||
             tracer->heap->mark_stack.count > 0);
}

/* For heap_keep_allocation_order: the survivors are found first, and then copied as they lie. */
static void copy_in_allocation_order(struct scavenger *scavenger)
{
    struct heap *heap = scavenger->tracer.heap;
    heap->collection.in_allocation_order = true;
    mark_phase(heap);
    for (struct region *region = NULL; (region = next_condemned(heap, region));) {
        for (char *at, *end = region->start; next_marked_run(heap, region, &at, &end);) {
            for (uint64_t extent; at < end; at += extent) {
                extent = object_extent(heap, (struct hl_object *)at);
                copy(scavenger, (struct hl_object *)at, extent);
            }
        }
    }
    follow(&scavenger->tracer);
}

/* Afterwards only the objects that stay are marked, as the relocation and the sweep expect. */
static void unmark_originals(struct heap *heap, const struct region *region)
{
    clear_bitmap(heap, heap->marks, region);
    for (char *at = region->start, *end; region->has_pins && at < region->top; at = end) {
        const struct hl_object *object = (struct hl_object *)at;
        bool gap = object->header & HEADER_GAP;
        end = at + (gap ? gap_extent(object) : object_extent(heap, object));
        if (object->header & HEADER_PINNED)
            bits_set(heap->marks, word_of(heap, at), word_of(heap, end));
    }
}

/* HotSpot's rule: the lowest age at which the survivors so far fill over half of their space. */
static unsigned next_threshold(const struct scavenger *scavenger)
{
    const struct collector_rules *rules = &scavenger->tracer.heap->rules;
    uint64_t bytes = 0;
    for (unsigned age = 1; age < rules->highest_threshold; age++) {
        bytes += scavenger->survivor_bytes_by_age[age];
        if (bytes > rules->survivor_bytes / 2)
            return age;
    }
    return rules->highest_threshold;
}

void scavenge(struct heap *heap)
{
    struct collection *collection = &heap->collection;
    struct generation_space to_space = {.budget = heap->rules.survivor_bytes};
    struct scavenger scavenger = {
        .tracer = {heap, collection->age, evacuate_stacked, follow},
        .view = view_of(heap),
        .survivors = {GEN1, &to_space},
        .tenured = {GEN2, &heap->generations[GEN2]},
    };
    collection->copies = collection->compacts = true;
    collection->tenuring_threshold = heap->tenuring_threshold;
    heap->plugs.count = 0;
    for (struct region *region = NULL; (region = next_condemned(heap, region));) {
        unit_of(heap, region->start)->evacuated = true;
        region_destine(heap, region, region->generation == GEN0 ? GEN0 : GEN2);
    }

    if (heap->keeps_allocation_order)
        copy_in_allocation_order(&scavenger);
    else
        trace_heap(&scavenger.tracer);
    collection->moved_bytes = scavenger.survivors.bytes + scavenger.tenured.bytes;
    heap->listener.planned(heap->listener.user, collection);

    destination_close(heap, &scavenger.survivors);
    destination_close(heap, &scavenger.tenured);
    for (struct region *region = NULL; (region = next_condemned(heap, region));)
        unmark_originals(heap, region);
    relocate_phase(heap);
    sweep_phase(heap);

    /* The survivor spaces change places. */
    to_space.received = scavenger.survivors.bytes;
    heap->generations[GEN1] = to_space;
    heap->generations[GEN2].received += scavenger.tenured.bytes;
    heap->tenuring_threshold = next_threshold(&scavenger);
}

/* Neighbours share a range only if their copies are neighbours too, in one region. */
void each_copied_range(const struct heap *heap, enum generation generation, range_visitor *visit,
                       void *context)
{
    for (const struct region *region = heap->generations[generation].first;
         region && is_condemned(heap, generation); region = region->next) {
        for (char *at, *end = region->start; next_marked_run(heap, region, &at, &end);) {
            while (at < end) {
                char *to = (char *)place_of((struct hl_object *)at);
                struct plug range = {at, to, 0, to == at};
                do {
                    range.length += object_extent(heap, (struct hl_object *)at);
                    at = range.from + range.length;
                } while (at < end && (char *)place_of((struct hl_object *)at) == to + range.length);
                visit(context, &range);
            }
        }
    }
}
