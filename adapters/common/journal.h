/* How agents tell the launcher what no recording can: which files they wrote, and why they wrote
 * none. The launcher tells them of a signal in the same way. It is a file in the launcher's memory,
 * so it works on a full disk and leaves nothing behind. Processes reach it by the path in
 * JOURNAL_VARIABLE, whichever descriptors a script has closed. */
#ifndef ADAPTERS_COMMON_JOURNAL_H
#define ADAPTERS_COMMON_JOURNAL_H

#include <heaplab/status.h>
#include <stdbool.h>
#include <sys/types.h>

#define JOURNAL_VARIABLE "HEAPLAB_JOURNAL"

enum journal_kind {
    JOURNAL_LOADED,    /* a runtime that no other started has loaded the agent */
    JOURNAL_CLAIMED,   /* the text is the path that the user asked for */
    JOURNAL_ELSEWHERE, /* the text is the path of another recording */
    JOURNAL_IDLE,      /* the same path as CLAIMED, but no program ran, so it is still free */
    JOURNAL_REFUSED,   /* the text says why the program was not started */
    JOURNAL_WARNING,

    /* When the launcher is told to stop the program (stop_request.h). */
    JOURNAL_LISTENING,     /* this agent answers the next kind */
    JOURNAL_CENSUS_WANTED, /* from the launcher, which is holding the signal back */
    JOURNAL_CENSUS_TRIED,  /* the agent's answer */
    JOURNAL_SIGNALLED      /* from the launcher; the text is the monotonic time, in nanoseconds */
};

struct journal_entry {
    enum journal_kind kind;
    pid_t process;
    char text[4096];
};

/* For the launcher: makes the journal and names it in the environment. -1, with errno, on failure.
 */
int journal_create(void);

/* Whether a launcher started this process, even one that has ended since. */
bool journal_expected(void);
/* Waits, for two seconds at most, while the launcher is awake and so may have something to say. */
void journal_await_launcher(void);
/* Locks the journal until it is closed. -1 if no launcher is listening. */
int journal_open(void);

bool journal_append(int journal, enum journal_kind kind, const char *text);
/* False past the last entry. */
bool journal_read(int journal, size_t index, struct journal_entry *entry);
bool journal_has(int journal, enum journal_kind kind);

/* Opens, appends and closes. With no launcher, refusals and warnings go to stderr. */
void journal_tell(enum journal_kind kind, const char *text);

#endif
