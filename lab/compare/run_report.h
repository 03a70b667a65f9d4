#ifndef LAB_COMPARE_RUN_REPORT_H
#define LAB_COMPARE_RUN_REPORT_H

#include "lab/output/json.h"
#include "lab/run/trial.h"

/* What the heap did in a trial that has been played. */
hl_status print_run(const struct trial *trial, bool timed, enum format format, FILE *out);

#endif
