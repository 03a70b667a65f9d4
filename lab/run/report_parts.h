/* What the reports of several features say in the same way. */
#ifndef LAB_RUN_REPORT_PARTS_H
#define LAB_RUN_REPORT_PARTS_H

#include "lab/output/columns.h"
#include "lab/run/recorded.h"

/* An object with the schema, the version, and all that is needed to repeat the run. */
json_t *json_result(const char *source, uint64_t seed, const struct settings *settings);
/* The same for a program that the toy plays. The playground can link this, without every source. */
json_t *json_toy_result(const char *source, uint64_t seed, const struct settings *settings);
/* Starts the writer on a JSON result that has those members. */
struct row begin_result(struct writer *writer, const struct experiment *experiment, FILE *out);

/* Adds `warnings`, a list that is empty if `warning` is NULL. */
void describe_warning(struct row result, const char *warning);

/* The same for text. It leaves out a recording's warning, which goes to standard error.
 */
void print_warning(const struct experiment *experiment, const char *warning, FILE *out);

extern const struct view answers_view;

void describe_answers(struct row row, const struct hl_strategy *strategy);

/* recording_report.c */
json_t *landmark_json(struct landmark landmark);

/* Where the recording came from, and its truth, which is labelled as derived. */
void print_derived_truth(const struct recording *recording, const struct truth *truth, FILE *out);
/* The same label, for JSON and CSV. */
void describe_derivation(struct row row, const struct recording *recording);
json_t *recording_json(const struct recording *recording);

#endif
