/* Puts one profiler through the plan, up to its first failure, which is then shrunk and told. A
 * profiler passes only on evidence: events that it was given, and answers if it claims any. */
#ifndef LAB_CHECK_CHECK_H
#define LAB_CHECK_CHECK_H

#include "base/names.h"
#include "lab/check/attempt.h"
#include "lab/command/command.h"
#include "lab/run/trial.h"

/* plan.c */
enum { MAX_SCHEDULES = 64 };

/* The plain one, the VM's hard ones, and the mixes. NULL past the last. */
const struct hard_schedule *plan_schedule(size_t index);

struct plan {
    const struct hl_strategy *strategy;
    const struct settings *given; /* those that are assigned hold in every case */
    uint64_t seed, effort;
    uint64_t interval; /* of the profiler's samples under the given settings, once that is known */
};

/* Case 0 is the least that shows whether the profiler starts, and what it samples. */
uint64_t plan_length(const struct plan *plan);
hl_status plan_case(const struct plan *plan, uint64_t number, struct check_case *test,
                    size_t *schedule, struct hl_error *error);

/* check.c */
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
    uint64_t accepted_under[MAX_SCHEDULES]; /* the runs that it did not refuse */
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

/* repeat.c */
/* Fills in the failure's `file` and `command`. A file that cannot be written goes into `unsaved`
 * and is no error, since the finding still has to be told. A NULL `folder` is the current one. */
hl_status make_repeatable(const struct command *command, const char *folder, uint64_t limit_ms,
                          struct checkup *checkup);

/* Whether the source is a file that make_repeatable wrote. */
bool is_saved_case(const struct source *source);

/* What `check` found, as text, JSON and JUnit XML. */
struct check_report {
    const struct check_options *options;
    const struct checkup *checkups;
    size_t count;
};

void print_check_text(const struct check_report *report, FILE *out);
hl_status print_check_json(const struct check_report *report, FILE *out);
hl_status print_check_junit(const struct check_report *report, FILE *out);

/* The two parts of one profiler's text, which JUnit carries too. */
void print_failure(const struct checkup *checkup, FILE *out);
void print_evidence(const struct checkup *checkup, FILE *out);

#endif
