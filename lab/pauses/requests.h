/* The calls that have asked for a collection and are still waiting, so that each collection can be
 * put down to one. Only on a JVM can several wait at once. */
#ifndef LAB_PAUSES_REQUESTS_H
#define LAB_PAUSES_REQUESTS_H

#include "lab/pauses/gcstats.h"

struct gc_request {
    uint64_t thread, reason;
    uint32_t stack; /* as in a gc_event */
    bool own, served;
};

/* All zeros is an empty one. */
struct gc_requests {
    VEC(struct gc_request) waiting; /* the oldest first */
    VEC(char) text;
    uint64_t stack_bytes;
};

/* From a RECORD_TRIGGER, whose stack goes into `stacks`. HL_LIMIT past MAX_STACK_MIB. */
hl_status gc_requests_add(struct gc_requests *requests, const struct record *record,
                          struct names *stacks);
void gc_requests_drop(struct gc_requests *requests, uint64_t thread);

/* The one that the next collection answers, or NULL. They are served in turn, and one may take
 * several collections or pauses. */
const struct gc_request *gc_requests_serve(struct gc_requests *requests);

void gc_requests_free(struct gc_requests *requests);

#endif
