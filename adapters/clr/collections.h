/* The runtime's pauses, and the collection in progress.
 *
 * A blocking collection starts and finishes inside one pause. A background collection starts in
 * one, finishes marking in a second and, if anyone takes ranges, sends them in a third. It
 * finishes while the program runs. The runtime holds one lock through each of these steps, so no
 * two of them overlap.
 *
 * A background collection frees no region of gen1 or gen2 for new objects before it has sent its
 * ranges. .NET does not document that, and side-census relies on it.
 *
 * A collection that lost ranges is never shown to finish. */
#ifndef ADAPTERS_CLR_COLLECTIONS_H
#define ADAPTERS_CLR_COLLECTIONS_H

#include "adapters/clr/heap_history.h"
#include "base/vec.h"
#include "profapi/hub.h"
#include "runtimes/com.h"

struct clr_agent;

typedef VEC(hl_address) address_list;

/* Only the atomics are shared with threads that are outside the collection. */
struct collections {
    _Atomic uint32_t pause;    /* the reason for the suspension under way, or 0 */
    atomic_bool triggered;     /* GCTriggered has come, and no collection has started since */
    atomic_bool awaits_ranges; /* this collection's come as events, and more may follow */
    bool ends_in_census;
    bool finishing; /* a blocking collection's GarbageCollectionFinished is being delivered */

    _Atomic uint32_t background;  /* the number of the background collection under way, or 0 */
    atomic_bool has_late_ranges;  /* that collection has sent its ranges */
    atomic_bool background_ended; /* a background collection was the latest to end */
    struct heap_history history;

    /* An attached agent numbers collections from its own first. */
    bool numbers_from_next;
    uint32_t earlier_collections;
    /* While it is deaf: 1 more than the reason of the program's GCTriggered in this pause, or 0. */
    _Atomic uint32_t unheard_trigger;

    bool ticks_are_samples; /* for a runtime that has no AllocationSampled */

    profiler_set walking;
    bool keeps_walk;
    address_list walk; /* empty outside a collection */
};

RuntimeSuspendStarted_method pause_starting;
RuntimeSuspendFinished_method pause_started;
RuntimeResumeStarted_method pause_ending;
GarbageCollectionStarted_method collection_started;
ObjectReferences_method collection_walked;
GarbageCollectionFinished_method collection_finished;

/* Whether a deaf agent passes this event on. It does so only for the trigger of its own census. */
bool collection_heard_while_deaf(struct clr_agent *agent, const struct hub_thread *thread,
                                 uint32_t id, const uint8_t *payload, size_t size);

/* Every object in the heap, as a blocking collection finishes. The runtime refuses to enumerate
 * the heap at that moment, so the addresses come from its MONITOR_GC walk, or else from
 * heap_walk.c. NULL at any other moment, and while a background collection is sweeping. */
address_list *collection_heap(struct clr_agent *agent);

/* census.c */
struct census_plan {
    /* Held while a collection is forced and its graph's fields are named. A module waits for it
     * before it is unloaded, so the classes that the graph met are still there. */
    pthread_mutex_t lock;
    atomic_bool wanted;       /* the next blocking full collection ends in a census */
    atomic_bool uses_regions; /* the program has started a no-GC region */
    atomic_bool in_region;    /* it has, and no ordinary collection has run since */
    _Atomic pthread_t asker;  /* the thread that caused the latest collection or region */
    atomic_bool noted;        /* the recording says why censuses are waiting */
};

/* While the program runs, from a thread that never runs managed code. `user` is the agent. */
void census_take(void *user);

/* On the thread that is ending the process. Leaves a note in the recording if it takes none. */
void census_take_last(struct clr_agent *agent);

ModuleUnloadStarted_method census_before_unloading;

/* latency_mode.c */
enum { LATENCY_MODE_NO_GC_REGION = 4 };
/* False also if the runtime does not tell by then. */
bool no_gc_region_is_open(struct timespec deadline);

/* event_pipe.c */
/* False, with nothing raised, if the payload is too short for its event. */
bool event_pipe_raise(struct collections *collections, struct census_plan *census,
                      struct hub_thread *thread, uint32_t id, const uint8_t *payload, size_t size);

#endif
