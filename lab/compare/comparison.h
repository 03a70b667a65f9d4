#ifndef LAB_COMPARE_COMPARISON_H
#define LAB_COMPARE_COMPARISON_H

#include "lab/output/json.h"
#include "lab/run/result.h"

hl_status print_comparison_text(const struct comparison *comparison, FILE *out);

/* "NAME is wrong: ...", and the like; empty if all went well. */
struct hl_error describe_trouble(const struct outcome *outcome);
/* The settings that were assigned, each as KEY=VALUE after the separator. */
struct hl_error describe_assigned(const struct settings *settings, const char *separator);

json_t *outcome_json(const struct outcome *outcome);
json_t *comparison_json(const struct comparison *comparison);
/* The part of that which is not the source, the seed and the settings. */
json_t *comparison_findings(const struct comparison *comparison);
/* The same figures as an array of flat objects, one for each strategy, for CSV. */
json_t *comparison_rows(const struct comparison *comparison);

#endif
