#ifndef LAB_COMPARE_SWEEP_REPORT_H
#define LAB_COMPARE_SWEEP_REPORT_H

#include "lab/compare/sweep.h"
#include "lab/output/json.h"

hl_status print_sweep_text(const struct sweep *sweep, FILE *out);
json_t *sweep_json(const struct sweep *sweep);
/* One flat object for each point and strategy. None depends on the shard. */
json_t *sweep_rows(const struct sweep *sweep);

#endif
