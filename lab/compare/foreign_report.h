/* What a run showed of a foreign binary. */
#ifndef LAB_COMPARE_FOREIGN_REPORT_H
#define LAB_COMPARE_FOREIGN_REPORT_H

#include "lab/output/json.h"
#include "lab/run/result.h"

/* Each of these does nothing for the outcome of any other strategy. */

/* The slots that the host lacked, and the misuse that it saw. */
void print_foreign_remarks(const struct outcome *outcome, FILE *out);
/* For `run`: its price, and then those. */
void print_foreign_run(const struct outcome *outcome, FILE *out);
void add_foreign_run(json_t *figures, const struct outcome *outcome);

/* "+" if part of the figure is unknown, or else "". */
const char *memory_suffix(const struct outcome *outcome);
const char *work_suffix(const struct outcome *outcome);
/* Says what that sign means. */
void print_unknown_price(FILE *out);

#endif
