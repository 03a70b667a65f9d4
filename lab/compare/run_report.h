/* What `run` prints once its source has been played. */
#ifndef LAB_COMPARE_RUN_REPORT_H
#define LAB_COMPARE_RUN_REPORT_H

#include "lab/output/json.h"
#include "lab/run/recorded.h"
#include "lab/run/trial.h"

hl_status print_run(const struct trial *trial, bool timed, enum format format, FILE *out);
hl_status print_rerun(const struct rerun *rerun, bool timed, enum format format, FILE *out);

#endif
