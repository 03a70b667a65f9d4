#ifndef LAB_REPORT_SWEEP_H
#define LAB_REPORT_SWEEP_H

#include "lab/experiment/sweep.h"
#include "lab/report/json.h"

hl_status print_sweep_text(const struct sweep *sweep, FILE *out);
json_t *sweep_json(const struct sweep *sweep);
/* One flat object for each point and strategy. None depends on the shard. */
json_t *sweep_rows(const struct sweep *sweep);

#endif
