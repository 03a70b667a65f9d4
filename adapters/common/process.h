/* What Linux says of a process or a thread. */
#ifndef ADAPTERS_COMMON_PROCESS_H
#define ADAPTERS_COMMON_PROCESS_H

#include <stdint.h>
#include <sys/types.h>

/* All zeros if there is none with this id. */
struct process_status {
    char state; /* 'R' if it is running or ready to, 'S' if asleep */
    pid_t parent;
};

struct process_status process_status(pid_t id);

/* How long this thread has so far been ready to run, and waiting for a core. 0 if Linux does not
 * count it. */
uint64_t waited_for_core_ns(void);

#endif
