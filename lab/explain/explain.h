/* One collection, phase by phase, with what the surfaces delivered and the strategies made of it.
 * docs/explain.md gives the result's shape. Text and pages are both drawn from that JSON. */
#ifndef LAB_EXPLAIN_EXPLAIN_H
#define LAB_EXPLAIN_EXPLAIN_H

#include "lab/output/json.h"
#include "lab/run/source.h"

/* The strategies share one run, so that they see one heap. `number` counts from 1.
 *
 * If the run fails after that collection has begun, `*result` is still made, and says why. The
 * caller frees it whatever the status. */
hl_status explain(const struct experiment *experiment, const struct strategy_list *strategies,
                  uint64_t number, json_t **result, struct hl_error *error);

#endif
