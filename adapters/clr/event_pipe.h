/* Decodes the runtime provider's events, and raises those that the surface has. Payloads are
 * packed and unaligned. A newer version of an event only adds fields at its end. */
#ifndef ADAPTERS_CLR_EVENT_PIPE_H
#define ADAPTERS_CLR_EVENT_PIPE_H

#include "adapters/clr/census.h"
#include "adapters/clr/collections.h"
#include "runtimes/com.h"

/* False, with nothing raised, if the payload is too short for its event. */
bool event_pipe_raise(struct collections *collections, struct census_plan *census,
                      struct hub_thread *thread, uint32_t id, const uint8_t *payload, size_t size);

#endif
