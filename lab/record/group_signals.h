/* Tells a signal that was sent to heaplab alone from one that was sent to its process group, and so
 * has reached the program already. Nothing in the signal says which it is. So heaplab keeps an idle
 * process in the group, with the signals blocked, and looks at which are pending there.
 *
 * That process is `cat` and not a copy of heaplab, so that `pkill heaplab` does not reach it. */
#ifndef LAB_RECORD_GROUP_SIGNALS_H
#define LAB_RECORD_GROUP_SIGNALS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct group_signals {
    pid_t process;    /* 0 if it could not start; every signal then counts as heaplab's alone */
    int input;        /* it ends when this is closed, even if heaplab is killed */
    uint64_t pending; /* seen there and not yet asked about; bit n - 1 is signal n */
};

/* The signals must be blocked already. Start with all zeros. */
void group_signals_watch(struct group_signals *group);
void group_signals_end(struct group_signals *group);

/* Whether the group has been sent this signal since it was last forgotten. */
bool group_signals_got(const struct group_signals *group, int number);
void group_signals_forget(struct group_signals *group, int number);

#endif
