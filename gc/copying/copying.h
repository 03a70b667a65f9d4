/* The young collection of the copying collector. For this folder alone. */
#ifndef GC_COPYING_COPYING_H
#define GC_COPYING_COPYING_H

#include "gc/phases/phases.h"

/* Where copies go: the empty survivor space, or the old generation. It fills one gap after another,
 * so the copies form a queue in the order in which they were made. The end of each gap that has
 * been filled leads to the start of the next. */
struct destination {
    enum generation generation;
    struct generation_space *space;
    char *start, *cursor, *limit; /* of the gap that is being filled */
    char *scan;                   /* the first copy whose slots still lead to originals */
    struct gap *passed_gap;       /* the last that was too small */
    uint64_t bytes;               /* of all the copies */
    uint64_t objects;             /* in this gap */
};

/* Moves the cursor to a gap that has this much room. False if the heap has none. */
bool destination_advance(struct heap *heap, struct destination *to, uint64_t extent);
/* Gives back the room that was not used. */
void destination_close(struct heap *heap, struct destination *to);

/* Collects eden and the survivor space, and sets the next tenuring threshold. */
void scavenge(struct heap *heap);
/* What heap_each_range shows of that. */
void each_copied_range(const struct heap *heap, enum generation generation, range_visitor *visit,
                       void *context);

#endif
