/* One run of one case under one profiler, in this process and under the referee. The run ends at
 * its first finding. Arrays are lent on pages that become unreadable (profapi/loans.h), so a
 * profiler that keeps one crashes as it reads it. */
#ifndef CHECK_SESSION_H
#define CHECK_SESSION_H

#include "base/watched_allocator.h"
#include "check/attempt.h"
#include "referee/case.h"
#include "referee/referee.h"

struct telling {
    uint64_t object; /* the serial to mark, or 0 */
    bool brief;      /* leave out all that is not about it */
};

/* For a caller that watches the run too. Each may be NULL, and gets `user`. */
struct session_hooks {
    void (*play_source)(void *user, struct player *player); /* before the case's operations */
    void (*played)(void *user, const struct op *op);
    void (*collecting)(void *user); /* at both ends of a collection */
    /* Gets each event in place of the profiler, and must give it to `pass_on`. */
    bool (*deliver)(void *user, profiler_tap *pass_on, struct hl_env *env,
                    const struct event_call *call);
    void *user;
};

/* Fill in the first group of fields and leave the rest zero. It must not move once it is open. */
struct check_session {
    const struct hl_strategy *strategy;
    const struct check_case *test;
    const struct telling *telling; /* NULL for no story */
    struct attempt *attempt;       /* all zeros but for its `aside` */
    struct session_hooks hooks;
    bool is_host;           /* as in a plan */
    const char *last_words; /* for attempt_note_misuses */

    struct watched_allocator memory; /* the VM's */
    hl_vm *vm;
    hl_profiler *profiler;
    struct player player;
    struct referee referee;
    struct op_observer referee_observer; /* which hears of each operation through the session */
    struct narrator *narrator;           /* or NULL */
};

/* Starts the VM and the profiler. False if that fails, and then the attempt's finding says why. */
bool check_session_open(struct check_session *session);

/* Plays the case and the ending, and shuts the VM down. */
void check_session_play(struct check_session *session);

/* Destroys the profiler and the VM, whether or not the session opened. Only now are leaks known. */
void check_session_close(struct check_session *session);

#endif
