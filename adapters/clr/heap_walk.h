/* Lists the heap's objects by reading its memory. The runtime's own walk needs MONITOR_GC, which
 * turns background collections off. */
#ifndef ADAPTERS_CLR_HEAP_WALK_H
#define ADAPTERS_CLR_HEAP_WALK_H

#include "adapters/clr/agent.h"

/* Replaces the list with every object, frozen ones included. Call it only as a blocking collection
 * finishes, with no background collection under way: each generation bound is then filled from end
 * to end with objects and gaps. HL_UNSUPPORTED if the memory does not read that way. */
hl_status heap_walk(struct clr_agent *agent, address_list *objects);

#endif
