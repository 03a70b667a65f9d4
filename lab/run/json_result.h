#ifndef LAB_RUN_JSON_RESULT_H
#define LAB_RUN_JSON_RESULT_H

#include "lab/output/columns.h"

struct experiment;

/* An object with the schema, the version, and all that is needed to repeat the run. */
json_t *json_result(const char *source, uint64_t seed, const struct settings *settings);
/* Starts the writer on a JSON result that has those members. */
struct row begin_result(struct writer *writer, const struct experiment *experiment, FILE *out);

/* Adds `warnings`, a list that is empty if `warning` is NULL. */
void describe_warning(struct row result, const char *warning);

#endif
