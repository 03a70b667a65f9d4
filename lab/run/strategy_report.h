/* What reports say of a strategy itself: what it can answer, and which real runtimes can host it.
 */
#ifndef LAB_RUN_STRATEGY_REPORT_H
#define LAB_RUN_STRATEGY_REPORT_H

#include "lab/output/columns.h"

#include <heaplab/strategy.h>

extern const struct view answers_view;

void describe_answers(struct row row, const struct hl_strategy *strategy);

#endif
