/* Makes each of the surface's virtual threads look like a thread of its own, since profilers keep
 * buffers and shadow stacks in thread-local storage.
 *
 * A persona is a real thread that does nothing. Its thread pointer is borrowed for the length of a
 * callback, which gives the profiler its `thread_local`s, its pthread keys and its pthread_self, at
 * none of the cost or chance of a hand-over. Only the thread that ran Initialize borrows: any other
 * is real already. */
#ifndef HOSTS_CLR_PERSONA_H
#define HOSTS_CLR_PERSONA_H

#include <heaplab/strategy.h>

void persona_start(void);

/* The persona is kept in the env's slot. If none can be made, the caller stays itself. */
void persona_assume(struct hl_env *env);
void persona_drop(void);

/* Ends the persona's thread, which runs its thread-local destructors. Not while it is assumed. */
void persona_end(struct hl_env *env);

#endif
