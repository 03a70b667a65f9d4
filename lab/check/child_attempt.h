/* Runs a session in a child process, so that a crash or a hang is one more finding. */
#ifndef LAB_CHECK_CHILD_ATTEMPT_H
#define LAB_CHECK_CHILD_ATTEMPT_H

#include "check/session.h"
#include "lab/check/profile_watch.h"
#include "lab/run/child.h"
#include "lab/run/crash.h"
#include "workloads/source.h"

struct child_attempt {
    struct attempt attempt;     /* first, as an investigation needs */
    struct foreign_notes notes; /* its host's, if it is a binary */
    bool hung;                  /* whether or not that counts */
    struct crash_site crash;
    char output[3000]; /* the end of what it printed, if there is a finding */
    struct profile_result profile;
};

struct bench {
    const struct hl_strategy *strategy;
    uint64_t limit_ms;
    const char *folder;            /* where the child works, so that an agent's files do no harm */
    const struct source *source;   /* if set, this is played in place of the case's operations */
    const struct set_aside *aside; /* or NULL */
    const struct profile_terms *profile; /* or NULL */
};

/* `telling` is NULL for no story. Fails only as run_in_child does. */
hl_status child_attempt_run(const struct bench *bench, const struct check_case *test,
                            const struct telling *telling, struct child_attempt *run,
                            struct hl_error *error);

struct running_attempt {
    struct child child;
    int output; /* the file that takes what the child prints */
    const struct set_aside *aside;
};

/* The two halves of child_attempt_run. The child has its own copy of the case, so the caller may
 * reuse it at once. An attempt that has started must be finished or abandoned. */
hl_status child_attempt_start(const struct bench *bench, const struct check_case *test,
                              const struct telling *telling, struct running_attempt *running,
                              struct hl_error *error);
hl_status child_attempt_finish(struct running_attempt *running, struct child_attempt *run,
                               struct hl_error *error);
void child_attempt_abandon(struct running_attempt *running);

#endif
