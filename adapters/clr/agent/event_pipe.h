/* Decodes the runtime provider's events, and raises those that the surface has. Payloads are
 * packed and unaligned. A newer version of an event only adds fields at its end. */
#ifndef ADAPTERS_CLR_AGENT_EVENT_PIPE_H
#define ADAPTERS_CLR_AGENT_EVENT_PIPE_H

#include "adapters/clr/agent/collections.h"

enum runtime_event {
    GC_START = 1,
    GC_END = 2,
    GC_HEAP_STATS = 4,
    GC_BULK_SURVIVING_OBJECT_RANGES = 21,
    GC_BULK_MOVED_OBJECT_RANGES = 22,
    GC_TRIGGERED = 35,
    GC_PER_HEAP_HISTORY = 204,
    GC_GLOBAL_HEAP_HISTORY = 205, /* after a collection's last range, and before it finishes */
    ALLOCATION_SAMPLED = 303
};

/* False, with nothing raised, if the payload is too short for its event. */
bool event_pipe_raise(struct collections *collections, struct hub_thread *thread, uint32_t id,
                      const uint8_t *payload, size_t size);

#endif
