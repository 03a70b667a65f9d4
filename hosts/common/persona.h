/* Makes each of the surface's virtual threads look like a thread of its own, since profilers keep
 * buffers, shadow stacks and JNIEnvs in thread-local storage.
 *
 * A persona is a real thread that does nothing. Its thread pointer is borrowed for the length of a
 * callback, which gives the profiler its `thread_local`s, its pthread keys and its pthread_self, at
 * none of the cost or chance of a hand-over. The host's own thread-local variables change too, so
 * no address of one may be kept across a switch. The callbacks still run on one real thread, so
 * they share its stack and what gettid gives.
 *
 * There are personas only on x86-64, and not under ThreadSanitizer, which keeps its own record of a
 * thread in thread-local storage. `check` has real threads for that case. */
#ifndef HOSTS_COMMON_PERSONA_H
#define HOSTS_COMMON_PERSONA_H

struct persona;

/* From the thread that runs the program. Only that one borrows: any other is real already. */
void persona_start(void);

/* Makes the persona if `*persona` is NULL. Returns what persona_drop needs to undo the switch, or
 * NULL if the caller stays as it is. Switches may nest. */
void *persona_assume(struct persona **persona);
void persona_drop(void *outer);

/* Ends the persona's thread, and waits for it. That thread calls `on_waking`, unless it is NULL,
 * and then runs its thread-local destructors. Not while the persona is assumed. */
void persona_end(struct persona *persona, void (*on_waking)(void));

#endif
