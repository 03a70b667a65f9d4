/* What `compare`, `sweep` and `run` make of their outcomes: columns, winners, reports and
 * regressions. */
#ifndef LAB_COMPARE_REPORT_H
#define LAB_COMPARE_REPORT_H

#include "lab/compare/document.h"
#include "workloads/lesson.h"

/* outcome_columns.c */
void describe_outcome(struct row row, const struct outcome *outcome);
/* Every column is unknown if the run was not timed. */
void describe_timing(struct row row, const struct outcome *outcome);

/* Unknown if Cachegrind was not run. */
void describe_cycles(struct row row, const struct outcome *outcome);

/* The columns that must not grow past a baseline's. The last has no key. */
extern const struct baseline_cost {
    const char *key;
    bool may_be_unknown; /* as a foreign binary's own memory can be */
    bool may_be_missing; /* since it is newer than some baselines that must still open */
    double spread;       /* the share by which it may differ when nothing has changed */
} baseline_costs[];

/* False if the strategy could not run, or was a foreign binary that crashed. */
bool has_figures(const struct outcome *outcome);

/* The tables of the text report, and those of a page. */
hl_status print_outcome_tables(const struct comparison *comparison, bool details, FILE *out);
void describe_outcome_tables(struct row result);

/* comparison.c */
json_t *comparison_json(const struct comparison *comparison);
/* `document` is of the same comparison. */
hl_status print_comparison_text(const struct comparison *comparison,
                                const struct document *document, bool details, FILE *out);
hl_status print_comparison_csv(const struct comparison *comparison, FILE *out);

/* These parts of that report are shared with `sweep` and `run`. */

/* All of the JSON result but the source, the seed and the settings. */
void describe_findings(struct row result, const struct comparison *comparison);
/* The same figures for one strategy with nothing nested, as CSV needs them. */
void describe_flat_outcome(struct row row, const struct comparison *comparison,
                           const struct outcome *outcome);

/* "NAME is wrong: ...", and the like; empty if all went well. */
struct hl_error describe_trouble(const struct entrant *entrant);
/* For a foreign binary: the functions that the host lacked, and the misuse that it saw. */
void print_foreign_remarks(const struct entrant *entrant, FILE *out);
/* Both of those, for one run. */
void print_troubles(const struct outcome *outcome, FILE *out);
/* Prints each sentence in the list. */
void print_sentences(const json_t *list, FILE *out);
/* Says what the + after a foreign binary's figures means. */
void explain_plus_sign(FILE *out);

/* From accuracy_report.c. The totals are for all objects together, and unknown if it is NULL. */
hl_status print_accuracy(const struct outcome *outcome, FILE *out);
void describe_accuracy(struct row row, const struct accuracy *accuracy);
void describe_total_accuracy(struct row row, const struct accuracy *accuracy);
void describe_accuracy_table(struct row result);

/* run_report.c */
hl_status print_run(const struct experiment *experiment, const struct outcome *outcome,
                    const struct question_list *questions, bool timed, enum format format,
                    FILE *out);

/* sweep_report.c */
json_t *sweep_json(const struct sweep *sweep);
hl_status print_sweep_csv(const struct sweep *sweep, FILE *out);

/* document_report.c */
/* In any format but CSV. As text, a comparison is shown like a sweep of one point. */
hl_status print_document(const struct document *document, enum format format, bool details,
                         FILE *out);

/* picture.c */
/* As SVG. The document is not a shard. */
hl_status print_picture(const struct document *document, FILE *out);

/* regression.c */
struct regression_check {
    double tolerance; /* 0.05 lets a figure grow by 5% */
    size_t compared, unmatched, regressions;
};

/* Strategies are matched by name, at points with the same values. Says each regression, and each
 * difference in what was run. It is an error if nothing matches, since that would pass for ever. */
hl_status find_regressions(struct regression_check *check, json_t *baseline, json_t *result,
                           struct hl_error *error);

#endif
