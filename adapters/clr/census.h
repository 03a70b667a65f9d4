/* When a census is taken. A strategy may be asked only while none of its callbacks runs, so the
 * census itself is written inside a blocking full collection's GarbageCollectionFinished.
 *
 * The agent forces that collection, unless the program uses no-GC regions: a collection inside one
 * makes GC.EndNoGCRegion throw. The runtime shows when a region starts, but not when it ends, and
 * another may start at any moment. So the census then waits for a collection of the program's. */
#ifndef ADAPTERS_CLR_CENSUS_H
#define ADAPTERS_CLR_CENSUS_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

struct clr_agent;

struct census_plan {
    atomic_bool wanted;       /* the next blocking full collection ends in a census */
    atomic_bool uses_regions; /* the program has started a no-GC region */
    atomic_bool in_region;    /* it has, and no ordinary collection has run since */
    _Atomic pthread_t asker;  /* the thread that caused the latest collection or region */
    atomic_bool noted;        /* the recording says why censuses are waiting */
};

/* While the program runs, from a thread that never runs managed code. */
void census_take(struct clr_agent *agent);

/* On the thread that is ending the process. Leaves a note in the recording if it takes none. */
void census_take_last(struct clr_agent *agent);

#endif
