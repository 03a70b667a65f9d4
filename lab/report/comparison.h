#ifndef LAB_REPORT_COMPARISON_H
#define LAB_REPORT_COMPARISON_H

#include "lab/experiment/result.h"
#include "lab/report/json.h"

hl_status print_comparison_text(const struct comparison *comparison, FILE *out);

json_t *comparison_json(const struct comparison *comparison);
/* The same figures as an array of flat objects, one for each strategy, for CSV. */
json_t *comparison_rows(const struct comparison *comparison);

#endif
