/* When a .NET process counts as running a program, so that its recording may replace an older one.
 * A runtime that has started proves nothing: the assembly may be damaged, and `dotnet` hands a name
 * that it cannot find to the SDK's command line, which is managed code too. */
#ifndef ADAPTERS_CLR_PROGRAM_START_H
#define ADAPTERS_CLR_PROGRAM_START_H

#include "adapters/clr/agent.h"

/* Call for each module that has loaded. The first after the core library is the entry assembly. */
void program_start_see_module(struct clr_agent *agent, uint64_t module);

#endif
