#ifndef LAB_REPORT_EXPLANATION_H
#define LAB_REPORT_EXPLANATION_H

#include "lab/report/json.h"

/* As text, from what `explain` made. */
hl_status print_explanation(const json_t *result, FILE *out);

#endif
