/* What a strategy can answer, and which real runtimes can host it. */
#ifndef LAB_RUN_ABILITIES_H
#define LAB_RUN_ABILITIES_H

#include "lab/output/json.h"

#include <heaplab/strategy.h>

/* One row for each that answers anything. */
hl_status print_abilities(const struct hl_strategy *const strategies[], size_t count, FILE *out);

/* A flat object. */
json_t *abilities_json(const struct hl_strategy *strategy);

#endif
