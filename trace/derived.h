/* The heap as a stream of CLR events implies it. One plain rule decides an object's fate from its
 * old address: inside a range, it moved with the range; otherwise, inside a bound of a collected
 * generation, it died; otherwise it stayed. This is the truth that strategies are held to on a
 * recording, so it shares nothing with profilers/.
 *
 * Objects are kept by page of the address space, so a young collection reads only young pages. No
 * two objects overlap: an event that would make them is refused with HL_CORRUPT. */
#ifndef TRACE_DERIVED_H
#define TRACE_DERIVED_H

#include "base/error.h"
#include "base/map.h"
#include "base/vec.h"

#include <heaplab/clr.h>

struct derived_object {
    hl_address address; /* 0 on the JVMTI surface */
    uint64_t serial;    /* from 1, in the order they were announced */
    hl_class_id type;
    uint64_t bytes;
    uint64_t tag; /* the emulated header word */
    hl_id id;     /* the judged strategy's */
};

typedef void derived_visitor(void *user, struct derived_object *object);

struct derived_bound {
    hl_address start, end;
    uint32_t generation;
    bool collected;
};

struct derived_range {
    hl_address start, end, destination;
    uint64_t filled; /* the bytes of objects that lie end to end from `start` */
};

/* One collection. The caller fills both lists, each sorted and free of overlaps. */
struct derived_collection {
    VEC(struct derived_bound) bounds;
    VEC(struct derived_range) ranges;

    /* What derived_collect saw. */
    uint64_t survivors, young_objects; /* those in ranges; those that gen0 held */
    uint64_t examined_bytes[HL_CLR_GENERATIONS], surviving_bytes[HL_CLR_GENERATIONS];
    hl_address homeless; /* an object that is in no bound, and is not frozen; or 0 */
};

struct derived_page {
    VEC(struct derived_object) objects;
    hl_address end; /* of its last object, while they are in order */
    struct derived_page *next_spare;
    bool unsorted;
    bool touched; /* since the last collection began */
};

struct derived_page_entry {
    uint64_t key;
    struct derived_page *page;
};

/* Set the first two, and leave the rest zero. */
struct derived_heap {
    const struct hl_allocator *allocator;
    uint64_t tag_bytes;

    VEC(struct derived_page_entry) pages;
    struct map places;                /* a page's key -> its place in `pages` */
    struct derived_page_entry latest; /* the page that was last added to */
    struct derived_page *spare;
    struct map frozen;
    VEC(struct derived_object) moving;
};

void derived_free(struct derived_heap *heap);

/* The stored copy, good until the heap next changes; NULL when memory runs out. */
struct derived_object *derived_add(struct derived_heap *heap, const struct derived_object *object);

/* Puts every object in address order, and checks that none overlap. */
hl_status derived_settle(struct derived_heap *heap, struct hl_error *error);

/* Applies the rule to every object, and leaves the heap settled. */
hl_status derived_collect(struct derived_heap *heap, struct derived_collection *collection,
                          derived_visitor *died, void *user, struct hl_error *error);

/* The rule, for one address: the new one, or 0. */
hl_address derived_fate(const struct derived_collection *collection, hl_address address);

/* The last bound that starts at or before the address, if it holds the address; or NULL. */
const struct derived_bound *derived_bound_at(const struct derived_collection *collection,
                                             hl_address address);

/* NULL if no object starts there. */
struct derived_object *derived_find(const struct derived_heap *heap, hl_address address);

/* Visits every object, or with `touched_only`, at least those that the last collection could have
 * moved or freed. In address order if the heap is settled. */
void derived_visit(const struct derived_heap *heap, bool touched_only, derived_visitor *visit,
                   void *user);

#endif
