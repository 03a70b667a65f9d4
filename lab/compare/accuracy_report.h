#ifndef LAB_COMPARE_ACCURACY_REPORT_H
#define LAB_COMPARE_ACCURACY_REPORT_H

#include "lab/compare/accuracy.h"
#include "lab/output/json.h"

hl_status print_accuracy(const struct outcome *outcome, FILE *out);
json_t *accuracy_json(const struct accuracy *accuracy);
/* The totals as one flat object. Every member is null if `accuracy` is NULL. */
json_t *accuracy_columns(const struct accuracy *accuracy);

#endif
