/* The inside of the heap, for gc/ alone: regions, each labelled with a generation, in one reserved
 * range of memory.
 *
 * Between collections:
 * - each region is tiled with objects and gaps up to its top, except for allocation contexts that
 *   have been handed out;
 * - a reference from an older object to a younger one lies on a dirty card;
 * - `starts` has a bit for each object outside gen0, and `marks` is clear.
 *
 * A background collection keeps marks on old objects, and leaves dead ones in the regions that it
 * has yet to sweep. Those have no bit in `starts`. */
#ifndef GC_HEAP_H
#define GC_HEAP_H

#include "base/map.h"
#include "base/random.h"
#include "gc/collector.h"

enum { CARD_SHIFT = 9, CARD_SIZE = 1 << CARD_SHIFT };

enum compaction { COMPACT_AUTO, COMPACT_ALWAYS, COMPACT_NEVER, COMPACT_MIXED };
enum address_layout {
    ADDRESSES_SHUFFLED,
    ADDRESSES_PACKED,
    ADDRESSES_SCATTERED,
    ADDRESSES_SEGMENT,
    ADDRESSES_VAST
};

/* The settings, read once. config.c says what each means. */
struct heap_config {
    const struct collector *collector;
    uint64_t seed;
    uint64_t budget[4]; /* by generation; each is the least that it can be */
    uint64_t doubling;  /* 0 is never */
    uint64_t limit, region_size, context_size, every, heaps;
    unsigned tenuring;
    uint64_t holdback; /* a fraction */
    enum compaction compaction;
    enum address_layout addresses;
    bool verify, barrier, sparse;
};

struct region {
    char *start, *top, *end;
    uint64_t shown; /* the address that profilers see for `start` */
    enum generation generation;
    bool has_dirty_cards;
    uint64_t objects, occupied; /* those placed by a collection, and large ones */
    struct region *next;
    struct region *next_unswept; /* in a background collection */

    /* During a collection. */
    enum generation next_generation;
    bool has_pins;
    uint64_t marked_bytes;
};

/* One region-sized piece of the reserved range. A large region spans several. */
struct unit {
    struct region *region;
    uint8_t age;
    uint8_t next_age; /* once the current collection is over */
    bool moving;      /* the current collection compacts it */
    bool evacuated;   /* it copies the survivors out instead */
};

struct gap_list {
    struct gap *first, *last;
    size_t count;
};

struct generation_space {
    struct region *first, *last;
    struct gap_list gaps;
    uint64_t budget, received; /* it is due when it has received its budget */
};

struct large_shape {
    uint64_t size;
    uint32_t slots;
    uint32_t next_free; /* an index + 1, or 0 */
    bool survived;
};

/* The background collection under way, or else the last. */
struct background {
    uint64_t number;
    bool marking;
    VEC(struct hl_object *) grey;
    struct region *unswept; /* the first of a list */
};

struct heap {
    struct heap_config config;
    const struct collector *collector;
    struct collector_rules rules;
    struct heap_listener listener;
    const struct hl_allocator *allocator;
    uint64_t tag_bytes; /* in every object; fixed by the first allocation */

    /* The reserved range, and tables parallel to it. */
    char *base;
    size_t reserved, mapping_size;
    bool is_rationed; /* the process could not have as much address space as `limit` calls for */
    unsigned unit_shift;
    struct unit *units;
    size_t lowest_free_unit;
    uint64_t *marks; /* a bit for every word of a survivor */
    uint64_t *starts;
    uint8_t *cards;
    uint32_t *bricks; /* for each card's worth of a moving region: the first plug in it */

    struct generation_space generations[GENERATIONS];
    uint64_t limit, held, peak_held;    /* bytes in regions */
    struct map unit_shown_at;           /* shown address >> unit_shift -> unit */
    const struct region *last_resolved; /* a profiler mostly asks about neighbours */
    VEC(struct large_shape) large_shapes;
    uint32_t first_free_shape;

    struct handle_table *handle_tables;
    struct handle_table finalizable;
    VEC(struct hl_object *) finalization_queue; /* has room for all of `finalizable` */
    size_t finalized;                           /* how many at the queue's front are done */

    VEC(struct hl_object *) mark_stack;
    VEC(struct plug) plugs;
    struct collection collection; /* the current or last */
    uint64_t started;             /* how many have */
    struct background background;
    bool collecting, postponing, keeps_allocation_order;
    unsigned tenuring_threshold; /* for the next collection that copies */
    struct random choices;       /* for gc.compact=mixed and gc.holdback */
    uint64_t allocations_since_stress, stress_collections;
    uint64_t pressure, new_pressure, pressure_budget;
    struct spare_words *spare_words; /* the open ones, linked by `next` */
    struct hl_error corruption;      /* the verifier's first finding, if gc.verify is on */
};

hl_status heap_config_read(struct heap_config *config, const struct settings *settings,
                           uint64_t seed, struct hl_error *error);

/* Adds " NAME has received X of its budget of Y", as of the start of the collection. */
void explain_budget(const struct heap *heap, enum generation generation, struct hl_error *text);

bool region_walk(const struct heap *heap, const struct region *region, object_visitor *visit,
                 void *context);

static inline size_t offset_of(const struct heap *heap, const void *address)
{
    return (size_t)((const char *)address - heap->base);
}

static inline struct unit *unit_of(const struct heap *heap, const void *address)
{
    return &heap->units[offset_of(heap, address) >> heap->unit_shift];
}

static inline struct region *region_of(const struct heap *heap, const void *address)
{
    return unit_of(heap, address)->region;
}

static inline unsigned age_of(const struct heap *heap, const void *address)
{
    return unit_of(heap, address)->age;
}

static inline bool is_due(const struct heap *heap, enum generation generation)
{
    return heap->generations[generation].received >= heap->generations[generation].budget;
}

static inline uint64_t live_bytes_after(const struct heap *heap, enum generation generation)
{
    const struct generation_stats *stats = &heap->collection.generations[generation];
    return stats->bytes_after - stats->gap_bytes_after;
}

/* After a generation has been collected, it may grow by half. That keeps the cost of full
 * collections linear overall. */
static inline void allow_growth(struct heap *heap, enum generation generation)
{
    heap->generations[generation].received = 0;
    heap->generations[generation].budget =
        max_u64(heap->config.budget[generation], live_bytes_after(heap, generation) / 2);
}

static inline bool is_condemned(const struct heap *heap, enum generation generation)
{
    return age_of_generation(generation) <= heap->collection.age;
}

/* Whether any pointer at all lies, aligned, in the used part of a region. */
static inline bool heap_contains(const struct heap *heap, const void *address)
{
    uintptr_t offset = (uintptr_t)address - (uintptr_t)heap->base;
    return offset < heap->reserved && offset % WORD == 0 && region_of(heap, address) &&
           (const char *)address < region_of(heap, address)->top;
}

/* 0 for NULL. */
static inline uint64_t shown_address(const struct heap *heap, const void *address)
{
    if (!address)
        return 0;
    const struct region *region = region_of(heap, address);
    return region->shown + (uint64_t)((const char *)address - region->start);
}

/* Whether the region may hold dead objects, which a background collection has yet to sweep. */
static inline bool may_hold_the_dead(const struct heap *heap, const struct region *region)
{
    return heap->background.unswept && region->generation >= GEN2;
}

static inline uint64_t object_size(const struct heap *heap, const struct hl_object *object)
{
    if (is_large(object))
        return heap->large_shapes.items[large_shape_index(object)].size;
    return small_object_size(object);
}

static inline uint32_t object_slots(const struct heap *heap, const struct hl_object *object)
{
    if (is_large(object))
        return heap->large_shapes.items[large_shape_index(object)].slots;
    return small_object_slots(object);
}

static inline uint64_t extent_for(const struct heap *heap, uint64_t size)
{
    return round_up(size, WORD) + heap->tag_bytes;
}

static inline uint64_t object_extent(const struct heap *heap, const struct hl_object *object)
{
    return extent_for(heap, object_size(heap, object));
}

static inline void dirty_card(const struct heap *heap, struct hl_object **slot)
{
    heap->cards[offset_of(heap, slot) >> CARD_SHIFT] = 1;
    region_of(heap, slot)->has_dirty_cards = true;
}

/* Shows the roots that are in no handle table: the listener's, and the finalization queue. */
static inline void each_root(struct heap *heap, root_visitor *visit, void *context)
{
    heap->listener.roots(heap->listener.user, visit, context);
    if (heap->finalization_queue.count)
        visit(context, heap->finalization_queue.items + heap->finalized,
              heap->finalization_queue.count - heap->finalized);
}

#endif
