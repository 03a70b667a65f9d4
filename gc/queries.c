/* What the heap tells of an object or a region, in pointers and in shown addresses. */
#include "gc/bits.h"
#include "gc/region.h"

const char *generation_name(enum generation generation)
{
    static const char *const names[GENERATIONS] = {"gen0", "gen1", "gen2", "loh", "poh", "frozen"};
    return names[generation];
}

uint64_t heap_size_of(const struct heap *heap, const struct hl_object *object)
{
    return object_size(heap, object);
}

uint32_t heap_slots_of(const struct heap *heap, const struct hl_object *object)
{
    return object_slots(heap, object);
}

enum generation heap_generation_of(const struct heap *heap, const struct hl_object *object)
{
    return region_of(heap, object)->generation;
}

uint64_t heap_address_of(const struct heap *heap, const void *memory)
{
    return shown_address(heap, memory);
}

/* The pointer lies, aligned, in the region's used part. Gen0 keeps no map of object starts. */
static inline bool is_object(const struct heap *heap, const struct region *region,
                             const struct hl_object *object)
{
    if (region->generation != GEN0)
        return bit_is_set(heap->starts, word_of(heap, object));
    return (object->header & 0xFF) == 0 && object_size(heap, object) >= MIN_OBJECT_SIZE &&
           (const char *)object + object_extent(heap, object) <= region->top;
}

struct hl_object *heap_object_at(struct heap *heap, uint64_t shown)
{
    const struct region *region = heap->last_resolved;
    if (!region || shown - region->shown >= (uint64_t)(region->end - region->start)) {
        const uint64_t *unit = map_find(&heap->unit_shown_at, shown >> heap->unit_shift);
        if (!unit)
            return NULL;
        region = heap->last_resolved = heap->units[*unit].region;
    }
    char *memory = region->start + (shown - region->shown);
    struct hl_object *object = (struct hl_object *)memory;
    bool in_use = shown % WORD == 0 && memory < region->top;
    return in_use && is_object(heap, region, object) ? object : NULL;
}

/* The regions must be neighbours, or the same. */
static struct span span_of(const struct region *first, const struct region *last)
{
    return (struct span){first->shown, (uint64_t)(last->top - first->start),
                         (uint64_t)(last->end - first->start), first->start, first->generation};
}

bool heap_locate(const struct heap *heap, const struct hl_object *object, struct span *region)
{
    if (!heap_contains(heap, object))
        return false;
    const struct region *holder = region_of(heap, object);
    *region = span_of(holder, holder);
    return is_object(heap, holder, object) &&
           (!is_large(object) || large_shape_index(object) < heap->large_shapes.count);
}

void heap_each_region(const struct heap *heap, span_visitor *visit, void *context)
{
    for (enum generation generation = GEN0; generation < GENERATIONS; generation++) {
        for (const struct region *region = heap->generations[generation].first; region;
             region = region->next) {
            struct span span = span_of(region, region);
            visit(context, &span);
        }
    }
}

/* In a segment, neighbouring regions of one generation are shown as one. */
static const struct region *joined_at(const struct heap *heap, const struct region *region,
                                      const char *neighbour)
{
    if (heap->config.addresses != ADDRESSES_SEGMENT ||
        (uintptr_t)neighbour - (uintptr_t)heap->base >= heap->reserved)
        return NULL;
    const struct region *other = region_of(heap, neighbour);
    return other && other->generation == region->generation ? other : NULL;
}

static const struct region *joined_before(const struct heap *heap, const struct region *region)
{
    return region->start == heap->base ? NULL : joined_at(heap, region, region->start - 1);
}

static struct span bound_of(const struct heap *heap, const struct region *region)
{
    const struct region *first = region, *last = region;
    for (const struct region *other; (other = joined_before(heap, first));)
        first = other;
    for (const struct region *other; (other = joined_at(heap, last, last->end));)
        last = other;
    struct span bound = span_of(first, last);
    if (heap->config.addresses == ADDRESSES_VAST) {
        bound.shown -= PHANTOM_LENGTH;
        bound.used += PHANTOM_LENGTH;
        bound.size += PHANTOM_LENGTH;
    }
    return bound;
}

struct span heap_bound_of(const struct heap *heap, const struct hl_object *object)
{
    return bound_of(heap, region_of(heap, object));
}

/* Frozen objects are in no bound. */
void heap_each_bound(const struct heap *heap, span_visitor *visit, void *context)
{
    for (int generation = POH; generation >= GEN0; generation--) {
        for (const struct region *region = heap->generations[generation].first; region;
             region = region->next) {
            if (joined_before(heap, region))
                continue;
            struct span bound = bound_of(heap, region);
            visit(context, &bound);
        }
    }
}

/* In the vast layout, a run from the start of one region to the start of another, or of the same,
 * takes the phantom objects before it along. */
struct shown_range heap_show_range(const struct heap *heap, const char *from, const char *to,
                                   uint64_t length)
{
    bool leads = from == region_of(heap, from)->start && to == region_of(heap, to)->start;
    uint64_t phantom = leads && heap->config.addresses == ADDRESSES_VAST ? PHANTOM_LENGTH : 0;
    return (struct shown_range){shown_address(heap, from) - phantom,
                                shown_address(heap, to) - phantom, length + phantom,
                                unit_of(heap, from)->moving || unit_of(heap, from)->evacuated};
}
