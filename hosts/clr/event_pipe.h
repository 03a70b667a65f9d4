/* The runtime's EventPipe provider: sessions (sessions.c), and events with .NET's own payloads
 * (event_pipe.c). Each event goes once to every session that asked for it. */
#ifndef HOSTS_CLR_EVENT_PIPE_H
#define HOSTS_CLR_EVENT_PIPE_H

#include "hosts/clr/state.h"

enum { RUNTIME_PROVIDER = 1, EVENT_PIPE_PROVIDER };

unsigned sessions_taking(uint64_t keyword, uint32_t level);
/* Tells the profiler's own provider, which may start another session and so move this one. */
void session_close(struct session *session);

static inline bool wants_keyword(uint64_t keyword)
{
    return sessions_taking(keyword, COM_LEVEL_INFORMATIONAL) > 0;
}

/* .NET sends no AllocationTick while it sends AllocationSampled. */
static inline bool wants_ticks(void)
{
    return sessions_taking(HL_CLR_KEYWORD_GC, COM_LEVEL_VERBOSE) > 0 &&
           !wants_keyword(HL_CLR_KEYWORD_ALLOCATION_SAMPLING);
}

enum pause_event { RESTART_END = 3, RESTART_BEGIN = 7, SUSPEND_END = 8, SUSPEND_BEGIN = 9 };

void pipe_pause(struct hl_env *env, enum pause_event event, uint32_t reason);
void pipe_history(struct hl_env *env);
/* For an object that has no type yet. `number` is its class. */
void pipe_tick(struct hl_env *env, hl_address object, uint64_t bytes, uint32_t number);
/* EventPipe closes its sessions before Shutdown, oldest first, and says farewell before each. */
void pipe_close(struct hl_env *env);

#endif
