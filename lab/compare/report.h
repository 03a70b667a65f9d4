/* What `compare`, `sweep` and `run` print. */
#ifndef LAB_COMPARE_REPORT_H
#define LAB_COMPARE_REPORT_H

#include "lab/compare/outcome_columns.h"
#include "lab/compare/sweep.h"
#include "lab/output/json.h"
#include <heaplab/status.h>
#include <jansson.h>

/* comparison.c */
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

/* winners.c */
/* Bit i stands for the comparison's outcome i. */
typedef uint32_t outcome_set;

/* Those that can win, among the strategies with any of these answers. */
outcome_set contenders(const struct comparison *comparison, uint32_t answers);

/* More than one is a tie. Counts tie when they are equal. Times tie when the spread of one's runs
 * reaches into the best's, and always when there was one run, which has no spread to go by. */
outcome_set winners(const struct comparison *comparison, outcome_set among, enum cost cost);

/* Appends "a", "a and b" or "a, b and c". */
void append_names(struct hl_error *text, const struct comparison *comparison, outcome_set set);

/* run_report.c */
hl_status print_run(const struct experiment *experiment, const struct outcome *outcome, bool timed,
                    enum format format, FILE *out);

/* sweep_report.c */
hl_status print_sweep(const struct sweep *sweep, enum format format, FILE *out);
json_t *sweep_json(const struct sweep *sweep);

typedef void sentence_visitor(void *user, const char *sentence);

/* Says in words where the winner changes, in memory and, if the sweep was timed, in CPU: among the
 * strategies that can follow every object, and among all. A shard has too few points to tell. */
void find_crossovers(const struct sweep *sweep, sentence_visitor *say, void *user);

/* regression.c */
hl_status baseline_load(const char *path, json_t **baseline, struct hl_error *error);

struct regression_check {
    double tolerance; /* 0.05 lets a figure grow by 5% */
    size_t compared, unmatched, regressions;
};

/* Strategies are matched by name, at points with the same values. Says each regression, and each
 * difference in what was run. It is an error if nothing matches, since that would pass for ever. */
hl_status find_regressions(struct regression_check *check, json_t *baseline, json_t *result,
                           struct hl_error *error);

#endif
