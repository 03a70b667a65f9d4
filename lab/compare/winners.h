/* Which strategy is cheapest. Only one that was right, gave totals and can tell its objects apart
 * can win. */
#ifndef LAB_COMPARE_WINNERS_H
#define LAB_COMPARE_WINNERS_H

#include "lab/compare/outcome_columns.h"

/* Bit i stands for the comparison's outcome i. */
typedef uint32_t outcome_set;

/* Those that can win, among the strategies with any of these answers. */
outcome_set contenders(const struct comparison *comparison, uint32_t answers);

/* More than one is a tie. Counts tie when they are equal. Times tie when the spread of one's runs
 * reaches into the best's, and always when there was one run, which has no spread to go by. */
outcome_set winners(const struct comparison *comparison, outcome_set among, enum cost cost);

/* Appends "a", "a and b" or "a, b and c". */
void append_names(struct hl_error *text, const struct comparison *comparison, outcome_set set);

#endif
