/* The managed heap: regions, each labelled with a generation, inside one reserved range of memory.
 * It knows nothing of threads, types or profilers, and reports through one listener.
 *
 * Between collections:
 * - each region is tiled with objects and gaps up to its top, except for allocation contexts that
 *   have been handed out;
 * - a reference from an older object to a younger one lies on a dirty card;
 * - `starts` has a bit for each object outside gen0, and `marks` is clear. */
#ifndef GC_HEAP_H
#define GC_HEAP_H

#include "base/error.h"
#include "base/map.h"
#include "base/random.h"
#include "gc/config.h"
#include "gc/handles.h"

/* Nothing moves in the pinned heap. Frozen objects hold no references, and are never collected. */
enum generation { GEN0, GEN1, GEN2, LOH, POH, FROZEN, GENERATIONS };

/* An age is a generation, with large and pinned objects counted as gen2, and frozen ones as older
 * than any collection. */
enum { OLDEST = GEN2, CARD_SHIFT = 9, CARD_SIZE = 1 << CARD_SHIFT };

enum gc_reason {
    GC_ALLOC_SMALL,
    GC_ALLOC_LARGE,
    GC_INDUCED,
    GC_INDUCED_NOT_FORCED,
    GC_OUT_OF_SPACE_SMALL,
    GC_OUT_OF_SPACE_LARGE,
    GC_STRESS
};

struct region {
    char *start, *top, *end;
    uint64_t shown; /* the address that profilers see for `start` */
    enum generation generation;
    bool has_dirty_cards;
    uint64_t objects, occupied; /* those placed by a collection, and large ones */
    struct region *next;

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

struct generation_stats {
    uint64_t bytes_before, bytes_after; /* up to each region's top, gaps included */
    uint64_t gap_bytes_after, objects_after;
    uint64_t survived_bytes, survived_objects; /* of those that were in it; 0 if it was left out */
    uint64_t collections;                      /* so far, this one included */
    uint64_t received, budget;                 /* as the collection began */
};

struct collection {
    uint64_t number; /* from 1 */
    unsigned age;    /* everything this old or younger is collected */
    enum gc_reason reason;
    bool compacts, compacts_large;
    uint64_t pinned_objects, moved_bytes;
    uint64_t finalizable_objects, finalizable_bytes; /* newly queued, and all that they hold */
    struct generation_stats generations[GENERATIONS];
};

typedef void root_visitor(void *context, struct hl_object **roots, size_t count);

/* `compact` forces compaction of small objects, and `sweep` forbids it. `compact_large` forces that
 * of large ones, in a full collection. */
struct collection_request {
    unsigned age;
    enum gc_reason reason;
    bool compact, compact_large, sweep;
};

struct heap_listener {
    /* May change the request, or run another collection first. */
    hl_status (*requested)(void *user, struct collection_request *request);
    /* Nothing has happened yet. Close every allocation context with fill_with_gap, and drop it. */
    void (*starting)(void *user, const struct collection *collection);
    /* Show every root that is not in a handle table, each once. Called several times. */
    void (*roots)(void *user, root_visitor *visit, void *context);
    /* Fates are decided and nothing has moved: the moment for heap_each_range. */
    void (*planned)(void *user, const struct collection *collection);
    void (*finished)(void *user, const struct collection *collection);
    void *user;
};

/* Neighbouring survivors that move together. */
struct plug {
    char *from, *to;
    uint64_t length;
    bool pinned;
};

struct large_shape {
    uint64_t size;
    uint32_t slots;
    uint32_t next_free; /* an index + 1, or 0 */
    bool survived;
};

struct heap {
    struct heap_config config;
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
    bool collecting, postponing;
    struct random choices; /* for gc.compact=mixed and gc.holdback */
    uint64_t allocations_since_stress, stress_collections;
    uint64_t pressure, new_pressure, pressure_budget;
    struct hl_error corruption; /* the verifier's first finding, if gc.verify is on */
};

/* heap.c. The heap must not move afterwards. Destroy it even if this fails. */
hl_status heap_init(struct heap *heap, const struct heap_config *config,
                    const struct heap_listener *listener, const struct hl_allocator *allocator);
void heap_destroy(struct heap *heap);

/* allocate.c. Both may collect, and give HL_HEAP_FULL only after a last full collection. */

/* Zeroed space in gen0, at least `extent` long. */
hl_status heap_take_context(struct heap *heap, uint64_t extent, char **start, char **end);
/* An object in LOH, POH or FROZEN. A frozen one must be small. */
hl_status heap_allocate_old(struct heap *heap, enum generation generation, uint32_t type,
                            uint64_t size, uint32_t slots, struct hl_object **object);

/* collect.c */

hl_status heap_collect(struct heap *heap, struct collection_request request);

/* policy.c */

/* Collects if a budget is spent, counting a large object of this extent that is about to come. */
hl_status heap_collect_if_due(struct heap *heap, uint64_t large_extent);
/* While postponing, spent budgets start no collection. One that fell due runs when it ends. */
hl_status heap_postpone(struct heap *heap, bool postpone);
/* Call before each allocation if config.every is set. */
hl_status heap_stress(struct heap *heap);
/* Memory outside the heap that objects hold on to. Enough of it starts a full collection. */
hl_status heap_add_pressure(struct heap *heap, uint64_t bytes);
void heap_remove_pressure(struct heap *heap, uint64_t bytes);

/* finalize.c. Reserve first: registering then cannot fail, so a new object is never half made. */
bool heap_reserve_finalizer(struct heap *heap);
void heap_register_finalizer(struct heap *heap, struct hl_object *object);
/* Takes the object that has waited longest off the queue; NULL if there is none. */
struct hl_object *heap_next_to_finalize(struct heap *heap);

/* walk.c. A walk needs every allocation context closed with fill_with_gap. */

/* Oldest generation first. Return false to stop. */
typedef bool object_visitor(void *context, struct hl_object *object);
bool region_walk(const struct heap *heap, const struct region *region, object_visitor *visit,
                 void *context);
void heap_walk(const struct heap *heap, object_visitor *visit, void *context);

/* From the listener's `planned` only: each run of survivors of a generation. Those of swept
 * regions come first, then the plugs of the others in plan order. */
typedef void range_visitor(void *context, const struct plug *range);
void heap_each_range(const struct heap *heap, enum generation generation, range_visitor *visit,
                     void *context);

/* verify.c. HL_CORRUPT, with a sentence, if an invariant is broken. Needs closed contexts too. */
hl_status heap_verify(struct heap *heap, struct hl_error *error);

/* region.c. The memory behind a shown address, or NULL if that is in no region's used part. */
struct hl_object *heap_resolve(struct heap *heap, uint64_t shown);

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

static inline uint64_t object_size(const struct heap *heap, const struct hl_object *object)
{
    if (is_large(object))
        return heap->large_shapes.items[large_shape_index(object)].size;
    return object->header >> 8 & 0x1FFFF;
}

static inline uint32_t object_slots(const struct heap *heap, const struct hl_object *object)
{
    if (is_large(object))
        return heap->large_shapes.items[large_shape_index(object)].slots;
    return object->header >> 25 & 0x7FFF;
}

static inline uint64_t extent_for(const struct heap *heap, uint64_t size)
{
    return round_up(size, WORD) + heap->tag_bytes;
}

static inline uint64_t object_extent(const struct heap *heap, const struct hl_object *object)
{
    return extent_for(heap, object_size(heap, object));
}

static inline uint64_t *object_tags(const struct heap *heap, struct hl_object *object)
{
    return (uint64_t *)((char *)object + round_up(object_size(heap, object), WORD));
}

static inline void dirty_card(const struct heap *heap, struct hl_object **slot)
{
    heap->cards[offset_of(heap, slot) >> CARD_SHIFT] = 1;
    region_of(heap, slot)->has_dirty_cards = true;
}

/* The write barrier: call after storing into a slot of an object that has HEADER_OLD. */
static inline void heap_remember(const struct heap *heap, struct hl_object **slot)
{
    if (*slot && age_of(heap, *slot) < age_of(heap, slot) && heap->config.barrier)
        dirty_card(heap, slot);
}

#endif
