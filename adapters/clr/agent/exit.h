/* The end of the process. The runtime closes EventPipe a little before it calls Shutdown, while the
 * program's other threads run on. A collection in between would lose its ranges, and its survivors
 * would look dead.
 *
 * EventPipe sends a warning before it closes a session. From then on, ranges are taken from the
 * classic callbacks. The same warning comes when some other tool ends a session of its own; the
 * ranges are then dearer for the rest of the run, and no less right. */
#ifndef ADAPTERS_CLR_AGENT_EXIT_H
#define ADAPTERS_CLR_AGENT_EXIT_H

#include "adapters/clr/agent/agent.h"

/* Returns once no collection depends on EventPipe for its ranges. */
void exit_forewarned(struct clr_agent *agent);

Shutdown_method clr_agent_shutdown;

#endif
