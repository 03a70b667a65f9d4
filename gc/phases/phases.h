/* What collectors share: the phases of a mark-compact collection, in order, and the cards.
 *
 * A collection never fails for want of memory: marking rescans the heap if its stack cannot grow,
 * and planning falls back to a sweep, which needs none. */
#ifndef GC_PHASES_PHASES_H
#define GC_PHASES_PHASES_H

#include "gc/bits.h"
#include "gc/region.h"

/* Marks the survivors, clears dead weak handles and queues objects for finalization. */
void mark_phase(struct heap *heap);
/* The generation to which the survivors of one region go. */
typedef enum generation promotion(struct heap *heap, enum generation source, enum gc_reason reason);
/* Chooses between compacting and sweeping, and gives every survivor its place and generation. */
void plan_phase(struct heap *heap, struct collection_request request, promotion *choose_target);
/* What heap_each_range shows of that plan. */
void each_planned_range(const struct heap *heap, enum generation generation, range_visitor *visit,
                        void *context);
/* Points every reference at its target's new place, and moves the objects there. */
void relocate_phase(struct heap *heap);
/* Turns what is not marked into gaps, releases empty regions and relabels the others. */
void sweep_phase(struct heap *heap);

/* A whole collection by those phases. */
static inline void mark_and_compact(struct heap *heap, struct collection_request request,
                                    promotion *choose_target)
{
    mark_phase(heap);
    plan_phase(heap, request, choose_target);
    heap->listener.planned(heap->listener.user, &heap->collection);
    relocate_phase(heap);
    sweep_phase(heap);
}

/* Where an object that has been copied out of its region keeps the address of the copy. */
static inline struct hl_object **forwarding_pointer(const struct hl_object *original)
{
    return slot_at(original, 0);
}

/* What the loops over every survivor need of the heap, to be kept in registers. */
struct heap_view {
    char *base;
    const struct unit *units;
    uint64_t *marks;
    uint64_t tag_bytes;
    unsigned unit_shift;
};

static inline struct heap_view view_of(const struct heap *heap)
{
    return (struct heap_view){heap->base, heap->units, heap->marks, heap->tag_bytes,
                              heap->unit_shift};
}

struct shape {
    uint64_t extent;
    uint32_t slots;
};

static inline struct shape shape_of(const struct heap *heap, struct heap_view view,
                                    const struct hl_object *object)
{
    return (struct shape){round_up(object_size(heap, object) + view.tag_bytes, WORD),
                          object_slots(heap, object)};
}

static inline bool is_compacted(const struct heap *heap, const struct region *region)
{
    return unit_of(heap, region->start)->moving;
}

/* The order of a collection: gen2, gen1, gen0, large, pinned. NULL starts and ends it. */
static inline struct region *next_condemned(const struct heap *heap, const struct region *region)
{
    static const enum generation after[GENERATIONS] = {
        [GEN2] = GEN1, [GEN1] = GEN0,       [GEN0] = LOH,
        [LOH] = POH,   [POH] = GENERATIONS, [FROZEN] = GENERATIONS};
    if (region && region->next)
        return region->next;
    enum generation generation = region ? after[region->generation] : GEN2;
    for (; generation != GENERATIONS; generation = after[generation])
        if (is_condemned(heap, generation) && heap->generations[generation].first)
            return heap->generations[generation].first;
    return NULL;
}

/* Finds the next run of marked words at or after *end. Start with *end at the region's start. */
static inline bool next_marked_run(const struct heap *heap, const struct region *region,
                                   char **start, char **end)
{
    size_t top = word_of(heap, region->top);
    size_t first = bits_find(heap->marks, word_of(heap, *end), top, true);
    *start = at_word(heap, first);
    *end = at_word(heap, bits_find(heap->marks, first, top, false));
    return first < top;
}

/* Shows the slots on the dirty cards of the objects that the collection will not scan: those that
 * are not condemned, and those that it has marked in the background. With `clean`, each card is
 * cleaned first, and stays clean unless the visitor dirties it. */
void each_carded_slot(struct heap *heap, bool clean, root_visitor *visit, void *context);

#endif
