/* Puts one profiler through the plan, up to its first failure, which is then shrunk and told. A
 * profiler passes only on evidence: events that it was given, and answers if it claims any. */
#ifndef LAB_CHECK_CHECK_H
#define LAB_CHECK_CHECK_H

#include "base/names.h"
#include "lab/check/attempt.h"
#include "lab/check/plan.h"
#include "lab/run/trial.h"

enum { MAX_EFFORT = 100000 };

struct check_options {
    const struct experiment *experiment; /* if it has a source, that is run in place of the plan */
    uint64_t effort, limit_ms;
    const char *folder; /* for the profiler to work in */
    bool is_shrunk;     /* the source is, so a failure is told as it stands */
};

enum check_verdict { CHECK_PASSED, CHECK_FAILED, CHECK_INCONCLUSIVE };

struct failure {
    size_t schedule;
    uint64_t steps_at_first;
    struct check_case test;
    const struct source *source; /* if set, this failed, and the test has no operations */
    struct attempt attempt;
    struct names names; /* those in the test, if it was copied from a source */
    bool repeats;       /* if not, it depends on timing or on addresses, and has no story */
    /* For the caller to fill in. */
    char *file, *command;
    struct hl_error unsaved;
};

struct checkup {
    const struct hl_strategy *strategy;
    enum check_verdict verdict;
    struct hl_error note; /* why it is inconclusive */
    bool on_clr, on_jvmti;
    uint32_t answers;
    uint64_t interval; /* that sizes were scaled to, or 0 */
    uint64_t runs, objects, collections, checks;
    uint64_t events[EVENT_COUNT];
    uint64_t runs_under[MAX_SCHEDULES], refused_under[MAX_SCHEDULES];
    uint64_t refused;
    struct hl_error refusal;      /* the first */
    struct conduct unimplemented; /* its misuses are the calls that the host lacks */
    struct failure *failure;      /* or NULL */
};

/* Free the checkup whether or not this succeeds. */
hl_status check_profiler(const struct check_options *options, const struct hl_strategy *strategy,
                         struct checkup *checkup, struct hl_error *error);
void checkup_free(struct checkup *checkup);

const char *checkup_event_name(const struct checkup *checkup, int event);
const char *check_verdict_name(enum check_verdict verdict);

#endif
