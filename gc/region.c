#include "gc/region.h"

#include "base/random.h"

#include <sys/mman.h>

static size_t units_in(const struct heap *heap, const struct region *region)
{
    return (size_t)(region->end - region->start) >> heap->unit_shift;
}

/* Lowest first, so that memory that is already paged in is used again. */
static bool find_free_units(struct heap *heap, size_t wanted, size_t *first)
{
    size_t total = heap->reserved >> heap->unit_shift;
    while (heap->lowest_free_unit < total && heap->units[heap->lowest_free_unit].region)
        heap->lowest_free_unit++;
    for (size_t unit = heap->lowest_free_unit, run = 0; unit < total; unit++) {
        run = heap->units[unit].region ? 0 : run + 1;
        if (run == wanted) {
            *first = unit + 1 - wanted;
            return true;
        }
    }
    return false;
}

/* Counted in units. A function of the seed and the first unit, so a region that takes the place of
 * a released one usually takes its address too, as in a real runtime. */
static uint64_t choose_shown(const struct heap *heap, size_t first_unit, size_t units)
{
    bool scattered = heap->config.addresses == ADDRESSES_SCATTERED;
    struct random random = random_stream(heap->config.seed, "addresses");
    uint64_t base =
        (UINT64_C(0x700000000000) + random_below(&random, 8192) * GIB) >> heap->unit_shift;
    if (heap->config.addresses == ADDRESSES_PACKED || heap->config.addresses == ADDRESSES_SEGMENT)
        return base + first_unit;
    if (heap->config.addresses == ADDRESSES_VAST)
        return (first_unit + 1) * (2 * PHANTOM_LENGTH >> heap->unit_shift);
    if (scattered)
        base = 4 * GIB >> heap->unit_shift;
    uint64_t window = (scattered ? 127 * KIB * GIB : 256 * GIB) >> heap->unit_shift;

    random.state = mix64(random.state + first_unit);
    for (unsigned tries = 1;; tries++) {
        uint64_t shown = base + random_below(&random, window);
        size_t vacant = 0;
        while (vacant < units && !map_find(&heap->unit_shown_at, shown + vacant))
            vacant++;
        if (vacant == units)
            return shown;
        if (tries % 32 == 0 && !scattered)
            window *= 2;
    }
}

static void enlist_in(struct heap *heap, struct generation_space *space, struct region *region,
                      enum generation generation)
{
    *(space->last ? &space->last->next : &space->first) = region;
    space->last = region;
    region->next = NULL;
    region->generation = region->next_generation = generation;
    struct unit *units = unit_of(heap, region->start);
    uint8_t age = age_of_generation(generation);
    for (size_t i = 0; i < units_in(heap, region); i++)
        units[i] = (struct unit){.region = region, .age = age, .next_age = age};
}

void region_enlist(struct heap *heap, struct region *region, enum generation generation)
{
    enlist_in(heap, &heap->generations[generation], region, generation);
}

void region_destine(struct heap *heap, struct region *region, enum generation generation)
{
    if (region->next_generation == generation)
        return;
    region->next_generation = generation;
    for (size_t i = 0; i < units_in(heap, region); i++)
        unit_of(heap, region->start)[i].next_age = age_of_generation(generation);
}

void region_set_moving(struct heap *heap, const struct region *region, bool moving)
{
    for (size_t i = 0; i < units_in(heap, region); i++)
        unit_of(heap, region->start)[i].moving = moving;
}

hl_status region_acquire_in(struct heap *heap, struct generation_space *space,
                            enum generation generation, uint64_t size)
{
    size_t units = size >> heap->unit_shift, first;
    if (size > heap->limit - heap->held)
        return HL_HEAP_FULL;
    /* A full heap starts a collection, which the same program would not have had with the whole
     * range. So a range that was cut short fails as the machine's memory does. */
    if (!find_free_units(heap, units, &first))
        return heap->is_rationed ? HL_NO_MEMORY : HL_HEAP_FULL;
    struct region *region = memory_zeroed(heap->allocator, sizeof *region);
    if (!region)
        return HL_NO_MEMORY;
    uint64_t shown = choose_shown(heap, first, units);
    region->start = region->top = heap->base + (first << heap->unit_shift);
    region->end = region->start + size;
    region->shown = shown << heap->unit_shift;
    heap->held += size;
    for (size_t i = 0; i < units; i++) {
        if (!map_put(heap->allocator, &heap->unit_shown_at, shown + i, first + i)) {
            region_release(heap, region);
            return HL_NO_MEMORY;
        }
    }
    heap->peak_held = max_u64(heap->peak_held, heap->held);
    enlist_in(heap, space, region, generation);
    gap_append(&space->gaps, region->start, region->end);
    return HL_OK;
}

hl_status region_acquire(struct heap *heap, enum generation generation, uint64_t size)
{
    return region_acquire_in(heap, &heap->generations[generation], generation, size);
}

void region_release(struct heap *heap, struct region *region)
{
    size_t size = (size_t)(region->end - region->start);
    size_t first = offset_of(heap, region->start) >> heap->unit_shift;
    for (size_t i = 0; i < units_in(heap, region); i++) {
        map_remove(&heap->unit_shown_at, (region->shown >> heap->unit_shift) + i);
        heap->units[first + i] = (struct unit){0};
    }
    /* A small region will soon be wanted again; a large one may never be. */
    if (region->generation == LOH)
        madvise(region->start, size, MADV_DONTNEED);
    heap->lowest_free_unit = min_u64(heap->lowest_free_unit, first);
    heap->held -= size;
    heap->last_resolved = NULL;
    memory_free(heap->allocator, region, sizeof *region);
}

void gap_append(struct gap_list *list, char *start, char *end)
{
    fill_with_gap(start, end);
    if (end - start < MIN_LISTED_GAP)
        return;
    struct gap *gap = (struct gap *)start;
    gap->next = NULL;
    *(list->last ? &list->last->next : &list->first) = gap;
    list->last = gap;
    list->count++;
}

void gap_rotate(struct gap_list *list)
{
    struct gap *first = list->last->next = list->first;
    list->first = first->next;
    list->last = first;
    first->next = NULL;
}

struct gap *gap_unlist(struct gap_list *list, struct gap *previous)
{
    struct gap **link = previous ? &previous->next : &list->first, *gap = *link;
    *link = gap->next;
    if (!gap->next)
        list->last = previous;
    list->count--;
    return gap;
}

char *gap_carve(struct heap *heap, struct gap_list *list, struct gap *previous, uint64_t extent)
{
    struct gap **link = previous ? &previous->next : &list->first;
    struct gap *gap = *link, *next = gap->next;
    char *start = (char *)gap, *rest = start + extent, *end = start + gap_extent(gap);
    fill_with_gap(rest, end);
    if (end - rest >= MIN_LISTED_GAP) {
        previous = *link = (struct gap *)rest;
        previous->next = next;
    } else {
        *link = next;
        list->count--;
    }
    if (!next)
        list->last = previous;

    struct region *region = region_of(heap, start);
    if (region->top < rest)
        region->top = rest;
    return start;
}
