#ifndef LAB_COMPARE_SWEEP_REPORT_H
#define LAB_COMPARE_SWEEP_REPORT_H

#include "lab/compare/sweep.h"
#include "lab/output/json.h"

hl_status print_sweep(const struct sweep *sweep, enum format format, FILE *out);
json_t *sweep_json(const struct sweep *sweep);

typedef void sentence_visitor(void *user, const char *sentence);

/* Says in words where the winner changes, in memory and, if the sweep was timed, in CPU: among the
 * strategies that can follow every object, and among all. A shard has too few points to tell. */
void find_crossovers(const struct sweep *sweep, sentence_visitor *say, void *user);

#endif
