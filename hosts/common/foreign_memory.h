/* Counts a foreign binary's own memory: its writable segments, and the bytes that it asks of malloc
 * and operator new, directly or through a library that it brought in. Its imports of those are
 * rebound to functions that count and pass on. One binary to a process. */
#ifndef HOSTS_COMMON_FOREIGN_MEMORY_H
#define HOSTS_COMMON_FOREIGN_MEMORY_H

#include "base/meter.h"

/* `library` is dlopen's. `*unknown` is set if it ever gets memory in a way that is not counted.
 * Turns counting on for this thread. */
void foreign_memory_watch(void *library, struct meter *meter, bool *unknown);

/* Whether this thread's allocations count; returns what it was. Threads start with it off, since
 * what the binary's own threads do depends on timing. */
bool foreign_memory_count(bool on);

/* For memory that the runtime gives the binary to keep, as JVMTI's Allocate does. */
void *foreign_malloc(size_t size);
void foreign_free(void *block);

/* Call before the meter goes: the binary's threads and destructors may outlast it. */
void foreign_memory_forget(void);

#endif
