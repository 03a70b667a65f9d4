/* What reports say when their source is a recording. */
#ifndef LAB_RUN_RECORDING_REPORT_H
#define LAB_RUN_RECORDING_REPORT_H

#include "lab/output/json.h"
#include "lab/run/recorded.h"

/* Such as "after collection 9, the last full one". */
struct hl_error describe_landmark(struct landmark landmark);
json_t *landmark_json(struct landmark landmark);

/* Where the recording came from, and its truth, which is labelled as derived. */
void print_derived_truth(const struct recording *recording, const struct truth *truth, FILE *out);
/* Takes the members that the toy's truth has, and gives them for a recording: null where it holds
 * only samples, and with the label. */
json_t *derived_truth_json(const struct recording *recording, json_t *truth);
json_t *recording_json(const struct recording *recording);

/* What `run` prints for a rerun that has been played. */
hl_status print_rerun(const struct rerun *rerun, bool timed, enum format format, FILE *out);

#endif
