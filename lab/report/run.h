#ifndef LAB_REPORT_RUN_H
#define LAB_REPORT_RUN_H

#include "lab/experiment/trial.h"
#include "lab/report/json.h"

/* What the heap did in a trial that has been played. */
hl_status print_run(const struct trial *trial, bool timed, enum format format, FILE *out);

#endif
