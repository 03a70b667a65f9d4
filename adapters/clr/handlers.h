/* Mends a gap in the runtime's unwinding events. When an exception leaves a catch or finally block
 * of a method that was called by itself, the runtime reports the two frames as one. The agent sees
 * that from the frame in which the next block runs, and raises the pair of events that is missing.
 *
 * Only a profiler that follows calls can tell, so nothing is done unless methods are hooked. */
#ifndef ADAPTERS_CLR_HANDLERS_H
#define ADAPTERS_CLR_HANDLERS_H

#include "adapters/clr/agent.h"

/* These three raise their events. */
void handlers_thrown(struct hub_thread *thread, hl_address exception);
void handlers_unwinding(struct hub_thread *thread, hl_function_id function);
void catch_entered(struct clr_agent *agent, struct hub_thread *thread, hl_function_id function,
                   hl_address exception);

/* For either kind of block. */
void handler_entered(struct clr_agent *agent, struct hub_thread *thread, hl_function_id function);
void handler_left(struct hub_thread *thread);
void handlers_free(struct hub_thread *thread);

#endif
