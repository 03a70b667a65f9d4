/* The collection in progress, and the census that may follow it.
 *
 * A strategy may be asked only while none of its callbacks runs, so a census is taken inside the
 * forced collection's GarbageCollectionFinished. There the runtime refuses to enumerate the heap,
 * so the addresses from that collection's heap walk are kept to stand in.
 *
 * A collection that lost ranges is never shown to finish. When EventPipe closes (exit.h), its
 * events are made up from the classic callbacks. */
#ifndef ADAPTERS_CLR_AGENT_COLLECTIONS_H
#define ADAPTERS_CLR_AGENT_COLLECTIONS_H

#include "adapters/clr/agent/heap_history.h"
#include "base/vec.h"
#include "profapi/hub.h"

struct clr_agent;

/* The runtime runs one collection's callbacks at a time, so only the atomics are shared. */
struct collections {
    atomic_bool census_wanted;
    atomic_bool event_pipe_may_close, event_pipe_closed;
    atomic_bool triggered, awaits_end; /* GCTriggered has come; GCEnd has not */
    atomic_bool awaits_ranges;         /* this collection's come as events, and more may follow */

    uint32_t number, generation; /* of the latest to start */
    bool ends_in_census;
    bool ranges_are_made_up, start_is_made_up;

    _Atomic unsigned forcing;     /* how many of the agent's threads are in ForceGC */
    _Atomic uint32_t background;  /* the number of the latest background collection */
    atomic_bool background_ended; /* it was the latest to end */
    struct heap_history history;

    profiler_set walking;
    bool keeps_walk;
    VEC(hl_address) walk; /* empty outside a collection */
};

void collection_started(struct clr_agent *agent, struct hub_thread *thread,
                        const bool collected[HL_CLR_GENERATIONS], bool induced);
/* From the GCStart event. */
void collection_numbered(struct collections *collections, uint32_t number, uint32_t type);
/* `new_starts` is NULL for ranges that survived in place. */
void collection_ranges(struct clr_agent *agent, struct hub_thread *thread, uint32_t count,
                       const hl_address old_starts[], const hl_address new_starts[],
                       const uint64_t lengths[]);
/* Returns whether the walk should go on. */
bool collection_walked(struct clr_agent *agent, struct hub_thread *thread, hl_address object,
                       hl_class_id type, uint32_t count, const hl_address references[]);
void collection_finished(struct clr_agent *agent, struct hub_thread *thread);

/* Forces a full collection and writes a census, unless the runtime refuses. For a thread that
 * never runs managed code. */
bool collections_take_census(struct clr_agent *agent);

#endif
