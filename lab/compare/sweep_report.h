#ifndef LAB_COMPARE_SWEEP_REPORT_H
#define LAB_COMPARE_SWEEP_REPORT_H

#include "lab/compare/sweep.h"
#include "lab/output/json.h"

hl_status print_sweep(const struct sweep *sweep, enum format format, FILE *out);
json_t *sweep_json(const struct sweep *sweep);

#endif
