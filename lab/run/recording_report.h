/* What reports say when their source is a recording. */
#ifndef LAB_RUN_RECORDING_REPORT_H
#define LAB_RUN_RECORDING_REPORT_H

#include "lab/output/columns.h"
#include "lab/run/recorded.h"

json_t *landmark_json(struct landmark landmark);

/* Where the recording came from, and its truth, which is labelled as derived. */
void print_derived_truth(const struct recording *recording, const struct truth *truth, FILE *out);
/* The same label, for JSON and CSV. */
void describe_derivation(struct row row, const struct recording *recording);
json_t *recording_json(const struct recording *recording);

#endif
