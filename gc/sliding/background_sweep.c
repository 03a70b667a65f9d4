/* Sweeps the old regions while the program runs, one region at a time.
 *
 * The dead leave the heap all at once, in the pause that ends the marking: they lose their bits in
 * `starts`, so that no walk, lookup or scan of a card meets them again. The sweep only gives their
 * memory back. The lists of gaps start empty, and gain a region's gaps as it is swept. So a new or
 * promoted object always lies behind the sweep, and needs no mark to be safe from it. */
#include "gc/sliding/background.h"

/* It takes about as long to sweep past this many objects as to scan one. */
enum { SWEPT_FOR_ONE_SCANNED = 4 };

static void free_large_shape(struct heap *heap, uint32_t index)
{
    heap->large_shapes.items[index].next_free = heap->first_free_shape;
    heap->first_free_shape = index + 1;
}

/* The region keeps its top, so the bounds that profilers read still cover the dead. */
static void sweep_region(struct heap *heap, struct region *region)
{
    struct gap_list *gaps = &heap->generations[region->generation].gaps;
    char *unused = region->start;
    region->objects = 0;
    for (char *at = region->start, *end; at < region->top; at = end) {
        const struct hl_object *object = (struct hl_object *)at;
        bool is_gap = object->header & HEADER_GAP;
        end = at + (is_gap ? gap_extent(object) : object_extent(heap, object));
        if (heap_is_marked(heap, object)) {
            gap_append(gaps, unused, at);
            unused = end;
            region->objects++;
        } else if (!is_gap && is_large(object)) {
            free_large_shape(heap, large_shape_index(object));
        }
    }
    gap_append(gaps, unused, region->end);
    clear_bitmap(heap, heap->marks, region);
}

/* This reads only the bitmaps, which keeps the pause short. */
static void forget_the_dead(struct heap *heap, struct region *region)
{
    region->objects = region->occupied = 0;
    for (size_t i = 0, card = first_card(heap, region); i < cards_in_use(region); i++, card++) {
        heap->starts[card] &= heap->marks[card];
        region->objects += (uint64_t)__builtin_popcountll(heap->starts[card]);
        region->occupied += (uint64_t)__builtin_popcountll(heap->marks[card]) * WORD;
    }
}

void begin_background_sweep(struct heap *heap)
{
    for (enum generation generation = GEN0; generation < FROZEN; generation++)
        heap->generations[generation].gaps = (struct gap_list){0};
    struct region **link = &heap->background.unswept;
    for (struct region *region = NULL; (region = next_condemned(heap, region));) {
        forget_the_dead(heap, region);
        if (region->generation < GEN2) {
            sweep_region(heap, region);
        } else {
            *link = region;
            link = &region->next_unswept;
        }
        struct generation_stats *stats = &heap->collection.generations[region->generation];
        stats->survived_objects += region->objects;
        stats->survived_bytes += region->occupied;
    }
    *link = NULL;
}

uint64_t heap_sweep_step(struct heap *heap)
{
    struct region *region = heap->background.unswept;
    if (!region)
        return 0;
    heap->background.unswept = region->next_unswept;
    sweep_region(heap, region);
    return 1 + region->objects / SWEPT_FOR_ONE_SCANNED;
}

static void release_empty_regions(struct heap *heap, enum generation generation)
{
    struct generation_space *space = &heap->generations[generation];
    struct gap *gaps = space->gaps.first;
    struct region *regions = space->first;
    space->gaps = (struct gap_list){0};
    space->first = space->last = NULL;
    for (struct gap *gap = gaps, *next; gap; gap = next) {
        next = gap->next;
        if (region_of(heap, gap)->objects > 0)
            gap_append(&space->gaps, (char *)gap, (char *)gap + gap_extent(gap));
    }
    for (struct region *region = regions, *next; region; region = next) {
        next = region->next;
        if (region->objects > 0) {
            region_enlist(heap, region, generation);
        } else {
            memset(heap->cards + first_card(heap, region), 0, cards_in_use(region));
            region_release(heap, region);
        }
    }
}

/* As in .NET, an empty region has kept its generation until now. */
void heap_end_background(struct heap *heap)
{
    for (enum generation generation = GEN2; generation < FROZEN; generation++)
        release_empty_regions(heap, generation);
}
