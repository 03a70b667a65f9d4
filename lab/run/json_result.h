#ifndef LAB_RUN_JSON_RESULT_H
#define LAB_RUN_JSON_RESULT_H

#include "lab/output/json.h"

/* An object with the schema, the version, and all that is needed to repeat the run. */
json_t *json_result(const char *source, uint64_t seed, const struct settings *settings);

#endif
