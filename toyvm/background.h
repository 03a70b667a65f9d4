/* The VM's side of a background collection: when one runs, and how fast. For toyvm/ and the
 * referee. */
#ifndef TOYVM_BACKGROUND_H
#define TOYVM_BACKGROUND_H

#include "base/random.h"
#include "toyvm/inspect.h"

/* A slice comes after up to this many allocations, and does this much work for each of them. The
 * unit of work is the scanning of one object. */
enum { MOST_BETWEEN_SLICES = 8, WORK_FOR_AN_ALLOCATION = 2 };

struct vm_background {
    enum background_phase phase;
    uint64_t number;
    enum gc_reason reason;
    struct collection outcome; /* from the end of the marking on */
    bool in_first_pause;
    bool is_stepping; /* so no other collection may start */

    struct random gaps;
    uint64_t until_slice; /* allocations */
    int64_t work_due;     /* negative after a step that took more than was due */
};

/* The listener's `requested`. */
hl_status defer_to_background(void *user, struct collection_request *request);

/* Call it before each allocation while a background collection runs. */
hl_status pace_background_collection(hl_vm *vm);

/* Runs the one that is under way, if any, to its end. */
hl_status finish_background_collection(hl_vm *vm);

#endif
