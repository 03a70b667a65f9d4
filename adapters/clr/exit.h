/* The end of the process. The runtime closes EventPipe a little before it calls Shutdown, while the
 * program's other threads run on. A collection in between would lose its ranges, so the recording
 * has to end before that.
 *
 * The runtime closes sessions in the order in which they were opened. So the agent first opens one
 * that only listens to a provider of its own. When that provider is told that its session has
 * stopped, the process is ending, and the session that brings the ranges is still open. */
#ifndef ADAPTERS_CLR_EXIT_H
#define ADAPTERS_CLR_EXIT_H

#include "adapters/clr/agent.h"

/* Call it before any other session is started. */
hresult exit_watch(struct clr_agent *agent);

Shutdown_method clr_agent_shutdown;

#endif
