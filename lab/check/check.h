/* Puts one profiler through the plan, or through some sources. A failure is shrunk and told. A
 * profiler passes only on evidence: events that it was given, and results that were held to the
 * truth. */
#ifndef LAB_CHECK_CHECK_H
#define LAB_CHECK_CHECK_H

#include "base/names.h"
#include "check/evidence.h"
#include "lab/check/child_attempt.h"
#include "lab/check/profile_study.h"
#include "lab/command/command.h"
#include "lab/run/trial.h"

/* check.c */
struct check_options {
    const struct experiment *experiment; /* the command line's */
    const char *operand;                 /* the source or the folder of them, or NULL */
    bool is_suite;                       /* it is a folder, and each source gets a verdict */
    const struct experiment *sources;    /* if there are any, they are run in place of the plan */
    size_t source_count;
    uint64_t effort, limit_ms;
    const char *folder; /* for the profiler to work in */
    bool conduct_only, keeps_going;
    struct set_aside aside; /* the waivers */
    struct profile_request profile;
};

struct failure {
    size_t schedule;
    uint64_t steps_at_first;
    struct check_case test;
    const struct experiment *origin; /* the source that failed, or NULL for a case of the plan */
    const struct source *source;     /* if set, this failed, and the test has no operations */
    struct child_attempt run;
    struct names names; /* those in the test, if it was copied from a source */
    bool repeats;       /* if not, it depends on timing or on addresses, and has no story */
    bool in_traps;      /* it is about the traps' profiles, so there is no one case to save */
    /* make_repeatable fills these in. */
    char *file, *command;
    struct hl_error unsaved;
    struct failure *next;
};

struct waiver_use {
    uint64_t runs;
    char first[WAIVED_TEXT_SIZE];
};

struct checkup {
    const struct check_options *options;
    const struct hl_strategy *strategy;
    enum check_verdict verdict;
    enum check_verdict *source_verdicts; /* one for each of the options' sources */
    struct hl_error note;                /* why runs without a finding earn no pass, or empty */
    struct evidence evidence;
    struct foreign_notes notes; /* the lists of all the runs */
    struct waiver_use waived[MAX_WAIVED];
    struct profile_study profile;
    struct failure *failure; /* a list, in which the profiler's faults come first; or NULL */
};

/* Gathers the evidence. Free the checkup whether or not this succeeds. */
hl_status check_profiler(const struct check_options *options, const struct hl_strategy *strategy,
                         struct checkup *checkup, struct hl_error *error);

/* Counts a run. `schedule` is its place in plan_schedule. */
void checkup_add_run(struct checkup *checkup, const struct child_attempt *run, size_t schedule);

/* The checkup takes the failure, which must be from calloc. */
void checkup_add_failure(struct checkup *checkup, struct failure *failure);
void failure_free(struct failure *failure);
void checkup_free(struct checkup *checkup);

/* verdict.c */
/* Gives the verdict, once all the evidence is in. */
void checkup_conclude(struct checkup *checkup);

/* investigate.c */
/* Shrinks the failure and tells its story. `slowest_ms` is the longest that a sound run took. */
hl_status investigate(const struct check_options *options, struct bench bench, uint64_t slowest_ms,
                      struct failure *failure, struct hl_error *error);

/* repeat.c */
/* Fills in the failure's `file` and `command`. A file that cannot be written goes into `unsaved`
 * and is no error, since the finding still has to be told. A NULL `folder` is the current one. */
hl_status make_repeatable(const struct command *command, const char *folder,
                          const struct checkup *checkup, struct failure *failure);

/* What `check` found, as text, JSON and JUnit XML. */
struct check_report {
    const struct check_options *options;
    const struct checkup *checkups;
    size_t count;
};

void print_check_text(const struct check_report *report, FILE *out);
hl_status print_check_json(const struct check_report *report, FILE *out);
hl_status print_check_junit(const struct check_report *report, FILE *out);

/* The parts of one profiler's text, which JUnit carries too. */
void print_failure(const struct failure *failure, FILE *out);
void print_ways_to_be_judged(const struct checkup *checkup, FILE *out);
void print_evidence(const struct checkup *checkup, FILE *out);

#endif
