/* A run of a foreign binary. It has globals and may crash, so each run gets a child process.
 * Start one only while no other thread runs: a lock that is held at the fork stays held in the
 * child, and two runs would write the binary's files at once. */
#ifndef LAB_RUN_ISOLATED_H
#define LAB_RUN_ISOLATED_H

#include "lab/run/source.h"

typedef hl_status isolated_body(void *user, const struct experiment *experiment,
                                const struct hl_strategy *strategy, struct outcome *outcome,
                                struct hl_error *error);

struct isolated_run {
    const struct experiment *experiment;
    const struct hl_strategy *strategy; /* a foreign one */
    isolated_body *body;                /* runs in the child */
    void *user;
    int output; /* as in child.h */
};

/* A binary that ends its process is an outcome, not a failure. The outcome gets a report, which
 * lasts until isolated_free_reports. */
hl_status run_isolated(const struct isolated_run *run, struct outcome *outcome,
                       struct hl_error *error);

/* For a body that prints its own result, once its run is over. */
const struct foreign_report *isolated_report(const struct experiment *experiment);

/* For a run that failed, since a missing slot may be why. */
void append_unimplemented(struct hl_error *error, const struct foreign_report *report);

void isolated_free_reports(struct foreign *binary);

#endif
