/* Runs the contract checker over a live CLR surface, as one more profiler. With the heap walk it
 * also checks what no recording holds: the order of a collection's callbacks, and that roots,
 * references and the walk agree with the heap that the ranges imply.
 *
 * For a runtime that raises one event at a time, as the toy does. */
#ifndef TESTS_TRACE_WATCH_H
#define TESTS_TRACE_WATCH_H

#include "trace/client.h"
#include "trace/contract.h"

struct watch {
    struct client client;
    struct contract contract; /* every finding is one of its breaches */
    struct hl_profiler *profiler;
    bool walks;
    unsigned stage; /* how far the collection's callbacks have come */
    uint64_t walked;
    bound_list bounds;
};

/* Before the first allocation. `tag_bytes` is what other profilers' tags add to each object. The
 * watch must not move, and is freed after the hub, whatever the status. */
hl_status watch_attach(struct watch *watch, struct hub *hub, bool walks, uint64_t tag_bytes,
                       struct hl_error *error);
void watch_free(struct watch *watch);

#endif
