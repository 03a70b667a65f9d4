/* One case under one profiler, in a child process. The run ends at its first finding. */
#ifndef LAB_CHECK_ATTEMPT_H
#define LAB_CHECK_ATTEMPT_H

#include "lab/check/story.h"
#include "lab/run/child.h"
#include "profapi/judge.h"
#include "referee/case.h"
#include "workloads/source.h"

enum finding_kind {
    FOUND_NOTHING,
    FOUND_REFUSAL, /* no fault: it said that it cannot run like this, or had reached a limit */
    FOUND_WRONG_ANSWER,
    FOUND_MISUSE,
    FOUND_CRASH,
    FOUND_HANG,
    FOUND_SURRENDER, /* it stopped for any other reason */
    FOUND_TROUBLE    /* the run could not start or finish, which says nothing of the profiler */
};

struct finding {
    enum finding_kind kind;
    const char *name; /* such as "wrong-id" or "stale-address" */
    char about[64];   /* the call or callback, if there is one */
    struct hl_error text;
    uint64_t object; /* its serial; known only when the story is told */
};

/* Where a signal was raised. */
struct crash_site {
    bool known;
    uintptr_t address; /* that was read or written */
    const char *lent;  /* the array that was lent there, or NULL */
    char binary[512];  /* of the innermost frame that is the profiler's, or empty */
    uintptr_t offset;
};

struct attempt {
    struct conduct conduct; /* first, so that a callback can find the attempt from its profiler */
    struct finding finding;
    bool started;
    bool corrupt; /* the referee or the heap verifier found a fault in the toy */
    enum surface surface;
    uint32_t answers;  /* what it claims */
    uint64_t interval; /* of its samples, or 0 */
    size_t played;     /* operations begun, the ending's included */
    uint64_t objects, collections, checks;
    struct crash_site crash;
    char output[1500]; /* the end of what it printed, if there is a finding */
    struct story story;

    /* Good only in the child. */
    struct narrator *narrator;
};

struct telling {
    uint64_t object; /* the serial to mark, or 0 */
    bool brief;      /* leave out all that is not about it */
};

struct bench {
    const struct hl_strategy *strategy;
    uint64_t limit_ms;
    const char *folder;          /* where the child works, so that an agent's files do no harm */
    const struct source *source; /* if set, this is played in place of the case's operations */
};

/* `telling` is NULL for no story. Fails only as run_in_child does. */
hl_status attempt_run(const struct bench *bench, const struct check_case *test,
                      const struct telling *telling, struct attempt *attempt,
                      struct hl_error *error);

struct running_attempt {
    struct child child;
    int output; /* the file that takes what the child prints */
};

/* The two halves of attempt_run. The child has its own copy of the case, so the caller may reuse it
 * at once. An attempt that has started must be finished or abandoned. */
hl_status attempt_start(const struct bench *bench, const struct check_case *test,
                        const struct telling *telling, struct running_attempt *running,
                        struct hl_error *error);
hl_status attempt_finish(struct running_attempt *running, struct attempt *attempt,
                         struct hl_error *error);
void attempt_abandon(struct running_attempt *running);

/* Whether a smaller case with the one finding may stand for a larger with the other. */
bool finding_is_like(const struct finding *one, const struct finding *other);

/* crash.c */
/* In the parent, so that no child has to load the unwinder. */
void crash_prepare(void);

/* In the child. */
void crash_watch(struct attempt *attempt);

#endif
