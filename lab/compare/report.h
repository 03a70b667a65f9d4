/* What `compare`, `sweep` and `run` make of their outcomes: columns, winners, reports and
 * regressions. */
#ifndef LAB_COMPARE_REPORT_H
#define LAB_COMPARE_REPORT_H

#include "lab/compare/sweep.h"
#include "lab/output/columns.h"

/* outcome_columns.c */
void describe_outcome(struct row row, const struct outcome *outcome);
/* Every column is unknown if the run was not timed. */
void describe_timing(struct row row, const struct outcome *outcome);

/* Memory and CPU rank strategies. Work adds up unlike counts, so it is only shown. */
enum cost { COST_MEMORY, COST_WORK, COST_CPU };
struct column cost_column(const struct outcome *outcome, enum cost cost);

/* The columns that must not grow past a baseline's. The last has no key. */
extern const struct baseline_cost {
    const char *key;
    bool may_be_unknown; /* as a foreign binary's own memory can be */
    bool may_be_missing; /* since it is newer than some baselines that must still open */
} baseline_costs[];

/* False if the strategy could not run, or was a foreign binary that crashed. */
bool has_figures(const struct outcome *outcome);

/* The tables of the text report, and those of a page. */
hl_status print_outcome_tables(const struct comparison *comparison, FILE *out);
void describe_outcome_tables(struct row result);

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

/* What a strategy can answer, from the most to the least. It is ranked only against its own group.
 */
enum group { GROUP_DEATHS, GROUP_IDENTITY, GROUP_COUNTS, GROUP_ESTIMATES, GROUP_NONE };

extern const struct group_names {
    const char *key;     /* in JSON and CSV */
    const char *label;   /* in a table */
    const char *members; /* in a sentence */
} group_names[GROUP_NONE + 1];

enum group group_of(const struct hl_strategy *strategy);

/* Whether the group has two entrants or more. One that has no rival wins nothing. */
bool is_contested(const struct comparison *comparison, enum group group);

/* Why a strategy that was right is not ranked, as the end of a sentence about it; or NULL. */
const char *why_unranked(const struct comparison *comparison, const struct outcome *outcome);

/* By memory or by CPU. More than one is a tie. Memory ties when it is equal, and CPU when the 95%
 * interval reaches into the best one's, or there is no interval. */
outcome_set winners(const struct comparison *comparison, enum group group, enum cost cost);

/* The names of the winners of the groups before `end`, by memory and, if it was timed, by CPU. */
void describe_winners(struct row row, const struct comparison *comparison, enum group end);

static inline bool is_one(outcome_set set)
{
    return __builtin_popcount(set) == 1;
}

/* Appends "a", "a and b" or "a, b and c". */
void append_names(struct hl_error *text, const struct comparison *comparison, outcome_set set);

/* run_report.c */
hl_status print_run(const struct experiment *experiment, const struct outcome *outcome, bool timed,
                    enum format format, FILE *out);

/* sweep_report.c */
hl_status print_sweep(const struct sweep *sweep, enum format format, FILE *out);
json_t *sweep_json(const struct sweep *sweep);

/* crossover.c */
typedef void sentence_visitor(void *user, const char *sentence);

/* Says in words where each group's winner changes, in memory and, if the sweep was timed, in CPU.
 * It says nothing of ties. A shard has too few points to tell. */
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
