#ifndef LAB_COMPARE_COMPARISON_H
#define LAB_COMPARE_COMPARISON_H

#include "lab/compare/outcome_columns.h"

hl_status print_comparison(const struct comparison *comparison, enum format format, FILE *out);
json_t *comparison_json(const struct comparison *comparison);

/* These parts of that report are shared with `sweep` and `run`. */

/* All of the JSON result but the source, the seed and the settings. */
void describe_findings(struct row result, const struct comparison *comparison);
/* The same figures for one strategy with nothing nested, as CSV needs them. */
void describe_flat_outcome(struct row row, const struct comparison *comparison,
                           const struct outcome *outcome);

/* The first line: the source, the seed and the settings that were assigned. */
void print_what_ran(const char *source, uint64_t seed, const struct settings *settings, FILE *out);
/* "NAME is wrong: ...", and the like; empty if all went well. */
struct hl_error describe_trouble(const struct outcome *outcome);
/* For a foreign binary: the functions that the host lacked, and the misuse that it saw. */
void print_foreign_remarks(const struct outcome *outcome, FILE *out);
/* Says what the + after a foreign binary's figures means. */
void explain_plus_sign(FILE *out);

/* From accuracy_report.c. The totals are for all objects together, and unknown if it is NULL. */
hl_status print_accuracy(const struct outcome *outcome, FILE *out);
void describe_accuracy(struct row row, const struct accuracy *accuracy);
void describe_total_accuracy(struct row row, const struct accuracy *accuracy);
void describe_accuracy_table(struct row result);

#endif
