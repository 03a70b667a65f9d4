/* All that the rest of heaplab sees of the heap and its collector, apart from the layout of an
 * object (object.h), the tables of handles (handles.h) and the spare words (spare.h). The heap
 * knows nothing of threads, types or profilers, and reports through one listener.
 *
 * A pointer is an object's real memory. A *shown address* is what profilers see in its place, and
 * is the same on every machine. */
#ifndef GC_GC_H
#define GC_GC_H

#include "base/error.h"
#include "base/settings.h"
#include "gc/handles.h"
#include "gc/spare.h"

/* Nothing moves in the pinned heap. Frozen objects hold no references, and are never collected. */
enum generation { GEN0, GEN1, GEN2, LOH, POH, FROZEN, GENERATIONS };

/* An age is a generation, with large and pinned objects counted as gen2, and frozen ones as older
 * than any collection. */
enum { OLDEST = GEN2 };

static inline uint8_t age_of_generation(enum generation generation)
{
    return generation == FROZEN ? OLDEST + 1 : (uint8_t)min_u64(generation, OLDEST);
}

const char *generation_name(enum generation generation);

enum gc_reason {
    GC_ALLOC_SMALL,
    GC_ALLOC_LARGE,
    GC_INDUCED,
    GC_INDUCED_NOT_FORCED,
    GC_OUT_OF_SPACE_SMALL,
    GC_OUT_OF_SPACE_LARGE,
    GC_STRESS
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
    bool background; /* this is the pause that ends the marking of a background collection */
    bool compacts, compacts_large;
    bool copies; /* young survivors are copied out as they are reached; `compacts` is set too */
    bool in_allocation_order; /* it copies, but as heap_keep_allocation_order asked */
    bool starved; /* it had no memory to move some survivors, and left them where they were */
    unsigned tenuring_threshold; /* if it copies: those that survived this many are tenured */
    uint64_t pinned_objects, moved_bytes;
    uint64_t finalizable_objects, finalizable_bytes; /* newly queued, and all that they hold */
    struct generation_stats generations[GENERATIONS];
};

/* Whether it is a blocking collection that allocation started. Figures about a program count those.
 */
static inline bool is_uninduced(const struct collection *collection)
{
    return collection->reason != GC_INDUCED && collection->reason != GC_INDUCED_NOT_FORCED &&
           !collection->background;
}

typedef void root_visitor(void *context, struct hl_object **roots, size_t count);

/* `compact` forces compaction of small objects, and `sweep` forbids it. `compact_large` forces that
 * of large ones, in a full collection. */
struct collection_request {
    unsigned age;
    enum gc_reason reason;
    bool compact, compact_large, sweep;
    bool background; /* ends the marking of the background collection under way */
    bool dropped;    /* set by the listener, if nothing is left to do */
};

struct heap_listener {
    /* May change the request, or run other collections first or in its place. */
    hl_status (*requested)(void *user, struct collection_request *request);
    /* Nothing has happened yet. Close every allocation context with fill_with_gap, and drop it. */
    void (*starting)(void *user, const struct collection *collection);
    /* Show every root that is not in a handle table, each once. Called several times. */
    void (*roots)(void *user, root_visitor *visit, void *context);
    /* Fates are decided, and roots still lead to where objects were: the moment for
     * heap_each_range. Headers and tags can be read there, but no slot or payload of a survivor. */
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

/* ---- The heap's life ---- */

extern const struct hl_setting *const heap_settings[];

hl_status heap_create(const struct settings *settings, uint64_t seed,
                      const struct heap_listener *listener, const struct hl_allocator *allocator,
                      struct heap **created, struct hl_error *error);
void heap_destroy(struct heap *heap);

/* Gives every object this much room for tags. Call it before the first allocation. */
void heap_set_tag_bytes(struct heap *heap, uint64_t bytes);

/* Makes a collector that copies take the survivors in the order in which they lie, which is that of
 * their allocation, and not as it reaches them. */
void heap_keep_allocation_order(struct heap *heap);

/* ---- Allocating and storing ---- */

/* These two may collect, and give HL_HEAP_FULL only after a last full collection. The first gives
 * an allocation context: zeroed space in gen0, at least `extent` long. The second makes an object
 * in LOH, POH or FROZEN. A frozen one must be small. */
hl_status heap_take_context(struct heap *heap, uint64_t extent, char **start, char **end);
hl_status heap_allocate_old(struct heap *heap, enum generation generation, uint32_t type,
                            uint64_t size, uint32_t slots, struct hl_object **object);

/* While gc.every is set, heap_stress must be called before each allocation. */
bool heap_is_stressed(const struct heap *heap);
hl_status heap_stress(struct heap *heap);

/* The write barrier: call after storing into a slot of an object that has HEADER_OLD. */
void heap_remember(const struct heap *heap, struct hl_object **slot);

/* Reserve first: registering then cannot fail, so a new object is never half made. */
bool heap_reserve_finalizer(struct heap *heap);
void heap_register_finalizer(struct heap *heap, struct hl_object *object);
/* Takes the object that has waited longest off the queue; NULL if there is none. */
struct hl_object *heap_next_to_finalize(struct heap *heap);
/* The object at this place in the queue, which stays there; NULL past the end. */
struct hl_object *heap_queued(const struct heap *heap, size_t index);

/* ---- Collecting ---- */

hl_status heap_collect(struct heap *heap, struct collection_request request);
/* Collects if a budget is spent, counting a large object of this extent that is about to come. */
hl_status heap_collect_if_due(struct heap *heap, uint64_t large_extent);
/* While postponing, spent budgets start no collection. One that fell due runs when it ends. */
hl_status heap_postpone(struct heap *heap, bool postpone);
/* Memory outside the heap that objects hold on to. Enough of it starts a full collection. */
hl_status heap_add_pressure(struct heap *heap, uint64_t bytes);
void heap_remove_pressure(struct heap *heap, uint64_t bytes);

bool heap_is_collecting(const struct heap *heap);
uint64_t heap_collections_started(const struct heap *heap);
/* The current collection, or the last. Its number is 0 before the first. */
const struct collection *heap_collection(const struct heap *heap);
/* What the collector promises for the whole run.
 *
 * One that has a survivor space copies in every young collection, unless it is asked to sweep. It
 * tenures a survivor that has reached the threshold or does not fit in that space. The threshold
 * starts at its highest. After each collection that copies, it is the lowest age at which the
 * objects up to that age fill more than half of the space, if that is lower. */
struct collector_rules {
    unsigned least_age;      /* every collection takes in this age */
    uint64_t survivor_bytes; /* 0 if there is no survivor space */
    unsigned highest_threshold;
};
const struct collector_rules *heap_rules(const struct heap *heap);
/* The collector's stated policy on promotion: the ages that the current collection may give to a
 * survivor of this age. Objects outside gen0, gen1 and gen2 never change their generation. */
struct age_limits {
    unsigned least, most;
};
struct age_limits heap_survivor_ages(const struct heap *heap, unsigned age, bool pinned);
/* Says in words why it runs and what it takes in. A `cause` replaces the opening words. */
void heap_explain_collection(const struct heap *heap, const char *cause, struct hl_error *text);

/* The bytes in regions now, and the most that there have been. */
void heap_usage(const struct heap *heap, uint64_t *held, uint64_t *peak);

/* HL_CORRUPT, with a sentence, if an invariant is broken. Needs closed contexts, as a walk does. */
hl_status heap_verify(struct heap *heap, struct hl_error *error);
/* What gc.verify found, once a call has returned HL_CORRUPT; until then, an empty text. */
const char *heap_corruption(const struct heap *heap);

/* ---- Background collections ----
 *
 * One goes through these calls in order: heap_begin_background; heap_mark_step until no work is
 * left; heap_collect with `background`; heap_sweep_step until no work is left; heap_end_background.
 * The program may run between any two, and so may young collections, but no other full one. */

/* Whether the collector that these settings choose has them. */
bool heap_has_background(const struct settings *settings);

/* Numbers the collection, and marks the old objects that the roots lead to first. */
void heap_begin_background(struct heap *heap);
/* These scan one object, and sweep one region. They return the work that it took, or 0 if there was
 * none left to do. */
uint64_t heap_mark_step(struct heap *heap);
uint64_t heap_sweep_step(struct heap *heap);
void heap_end_background(struct heap *heap);

/* While it marks. A grey object is a marked one that has yet to be scanned. */
bool heap_is_marked(const struct heap *heap, const struct hl_object *object);
bool heap_is_grey(const struct heap *heap, const struct hl_object *object);

/* ---- Questions about one object ---- */

uint64_t heap_size_of(const struct heap *heap, const struct hl_object *object);
uint32_t heap_slots_of(const struct heap *heap, const struct hl_object *object);
enum generation heap_generation_of(const struct heap *heap, const struct hl_object *object);
/* The shown address, or 0 for NULL. */
uint64_t heap_address_of(const struct heap *heap, const void *memory);
/* The object at any shown address, or NULL. In gen0 a header need only look right. */
struct hl_object *heap_object_at(struct heap *heap, uint64_t shown);

/* A stretch of one generation: a region, a bound or a card. */
struct span {
    uint64_t shown, used, size;
    const char *memory;
    enum generation generation;
};

/* Whether gc.sparse applies to an object of that size. Its pages then take no memory and no time
 * until they are written. */
bool heap_is_sparse_at(const struct heap *heap, uint64_t size);

/* Whether any pointer at all leads to an object, by the same test. If so, gives its region. */
bool heap_locate(const struct heap *heap, const struct hl_object *object, struct span *region);

/* A bound is a region as CLR profilers are shown it. With gc.addresses=segment it takes in its
 * neighbours, and with gc.addresses=vast it starts PHANTOM_LENGTH earlier. */
#define PHANTOM_LENGTH (UINT64_C(1) << 32)
struct span heap_bound_of(const struct heap *heap, const struct hl_object *object);

/* ---- Walks ---- */

/* These two need every allocation context closed with fill_with_gap. The first takes the oldest
 * generation first. Return false to stop. */
typedef bool object_visitor(void *context, struct hl_object *object);
void heap_walk(const struct heap *heap, object_visitor *visit, void *context);
bool heap_walk_generation(const struct heap *heap, enum generation generation,
                          object_visitor *visit, void *context);

typedef void span_visitor(void *context, const struct span *span);
void heap_each_region(const struct heap *heap, span_visitor *visit, void *context);
void heap_each_bound(const struct heap *heap, span_visitor *visit, void *context);
/* The dirty cards. In a collection, only those that it reads: in the generations it leaves out. */
void heap_each_card(const struct heap *heap, span_visitor *visit, void *context);

/* The first of the open tables, which are linked by `next`. */
const struct handle_table *heap_handle_tables(const struct heap *heap);

/* From the listener's `planned` only: each run of survivors of a generation. Those of swept
 * regions come first, then the plugs of the others in plan order. Copied ones come as they lay. */
typedef void range_visitor(void *context, const struct plug *range);
void heap_each_range(const struct heap *heap, enum generation generation, range_visitor *visit,
                     void *context);

/* Outside a collection, with every context closed: each run of neighbouring objects. */
void heap_each_run(const struct heap *heap, enum generation generation, range_visitor *visit,
                   void *context);

/* From the listener's `planned` only: each object that the collection frees, still whole. */
typedef void dead_visitor(void *context, struct hl_object *object);
void heap_each_dead(const struct heap *heap, dead_visitor *visit, void *context);

/* A plug, or a part of one, as CLR profilers are shown it. */
struct shown_range {
    uint64_t from, to, length;
    bool compacted; /* and so reported as moved, even if it stays */
};

struct shown_range heap_show_range(const struct heap *heap, const char *from, const char *to,
                                   uint64_t length);

#endif
