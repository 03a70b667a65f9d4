#ifndef LAB_EXPLAIN_REPORT_H
#define LAB_EXPLAIN_REPORT_H

#include "lab/output/json.h"

/* As text, from what `explain` made. */
hl_status print_explanation(const json_t *result, FILE *out);

#endif
