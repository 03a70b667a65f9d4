/* Adds up stretches of time that may overlap, as the stalls of several threads do. */
#ifndef LAB_PAUSES_DELAYS_H
#define LAB_PAUSES_DELAYS_H

#include "base/memory.h"

enum { MAX_REMEMBERED_STRETCHES = 256 };

/* All zeros is an empty one. */
struct gc_delays {
    uint64_t count, longest_ns;
    uint64_t total_ns; /* A moment counts once, however many threads were delayed in it. */

    /* The latest stretches in which some thread was delayed. They are in order, and apart. */
    struct {
        uint64_t start_ns, end_ns;
    } stretches[MAX_REMEMBERED_STRETCHES];
    size_t stretch_count;
};

/* Delays come in the order of their ends, or nearly so. */
void gc_delays_add(struct gc_delays *delays, uint64_t start_ns, uint64_t end_ns);

#endif
