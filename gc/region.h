/* Regions and the gaps in them. For gc/ alone. */
#ifndef GC_REGION_H
#define GC_REGION_H

#include "gc/heap.h"

/* A smaller gap is not worth a visit; it comes back when its region is next compacted. */
enum { MIN_LISTED_GAP = 256 };

/* Adds an empty region of whole units to the generation, and lists it as one gap. */
hl_status region_acquire(struct heap *heap, enum generation generation, uint64_t size);
/* The same for a space that is not yet part of the heap, as a survivor space is while it fills. */
hl_status region_acquire_in(struct heap *heap, struct generation_space *space,
                            enum generation generation, uint64_t size);
/* The region must be on no list. */
void region_release(struct heap *heap, struct region *region);
/* Appends a region that is on no list to a generation. */
void region_enlist(struct heap *heap, struct region *region, enum generation generation);
/* Decides the generation that the region will have when the current collection is over. */
void region_destine(struct heap *heap, struct region *region, enum generation generation);
void region_set_moving(struct heap *heap, const struct region *region, bool moving);

/* Fills the space with a gap, and lists it if it is big enough. */
void gap_append(struct gap_list *list, char *start, char *end);
/* Moves the first gap to the back of the list. */
void gap_rotate(struct gap_list *list);
/* Takes the gap that follows `previous`, which is NULL for the first, off the list. */
struct gap *gap_unlist(struct gap_list *list, struct gap *previous);
/* Takes [gap, gap + extent) out of the gap that follows `previous`, which is NULL for the first.
 * What is left keeps its place in the list. */
char *gap_carve(struct heap *heap, struct gap_list *list, struct gap *previous, uint64_t extent);

static inline size_t word_of(const struct heap *heap, const void *address)
{
    return offset_of(heap, address) / WORD;
}

static inline char *at_word(const struct heap *heap, size_t word)
{
    return heap->base + word * WORD;
}

/* How many cards, or 64-bit words of a bitmap, cover the used part of the region. */
static inline size_t cards_in_use(const struct region *region)
{
    return round_up((uint64_t)(region->top - region->start), CARD_SIZE) >> CARD_SHIFT;
}

static inline size_t first_card(const struct heap *heap, const struct region *region)
{
    return offset_of(heap, region->start) >> CARD_SHIFT;
}

static inline void clear_bitmap(const struct heap *heap, uint64_t *bitmap,
                                const struct region *region)
{
    memset(bitmap + first_card(heap, region), 0, cards_in_use(region) * sizeof *bitmap);
}

#endif
