/* Where a .NET recording's background collections lie. One has up to three pauses:
 *
 *   1. It starts, and often a young collection runs at once, with no `started` of its own.
 *   2. It ends its marking. What is unmarked is dead, and its memory is reused from here on.
 *   3. After the sweep it sends its ranges, if the recording takes ranges.
 *
 * The last two have the reason GC_PREP, but so have pauses in which server GC considers its number
 * of heaps. The collection's own are made by one thread, and the others by another. */
#ifndef TRACE_BACKGROUND_H
#define TRACE_BACKGROUND_H

#include "base/map.h"
#include "base/vec.h"

struct record;

/* Places are counts of records. One that the file does not reach is 0. */
struct background_span {
    uint64_t number;
    uint64_t started;      /* its `started` record */
    uint64_t first_prep;   /* the end of its first GC_PREP pause; no memory is reused before this */
    uint64_t marked, late; /* the ends of its second and third pauses */
    uint64_t ended;        /* its GCEnd */
    bool has_young;        /* a young collection ran in its first pause */
    bool young_is_gen1;
};

typedef VEC(struct background_span) background_list;

/* All zeros is a new one. */
struct background_survey {
    enum { SPAN_NONE, SPAN_ANNOUNCED, SPAN_RUNNING } phase;
    uint64_t latest_start;
    bool in_prep, has_ranges; /* of the pause under way */
    uint64_t pauser;          /* the thread that made it, + 1 */
    struct map preps;         /* a pauser -> the end of its latest GC_PREP pause */
};

/* Show it every record in order, with the count so far. False when memory runs out. */
bool background_survey_see(struct background_survey *survey, const struct hl_allocator *allocator,
                           const struct record *record, uint64_t place, background_list *spans);

#endif
