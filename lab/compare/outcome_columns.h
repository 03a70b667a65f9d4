/* The columns of one strategy's run, for `compare`, `sweep` and `run` in every format. */
#ifndef LAB_COMPARE_OUTCOME_COLUMNS_H
#define LAB_COMPARE_OUTCOME_COLUMNS_H

#include "lab/output/columns.h"
#include "lab/run/result.h"

void describe_outcome(struct row row, const struct outcome *outcome);
/* Every column is unknown if the run was not timed. */
void describe_timing(struct row row, const struct outcome *outcome);

/* The columns by which strategies are ranked. */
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

#endif
