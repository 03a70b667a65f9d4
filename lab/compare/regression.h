/* Compares a result with an earlier one, both as the JSON of `compare` or `sweep`. Only counted
 * figures and verdicts are compared, so the answer is the same on every machine. */
#ifndef LAB_COMPARE_REGRESSION_H
#define LAB_COMPARE_REGRESSION_H

#include <heaplab/status.h>
#include <jansson.h>

hl_status baseline_load(const char *path, json_t **baseline, struct hl_error *error);

struct regression_check {
    double tolerance; /* 0.05 lets a figure grow by 5% */
    void (*say)(const char *sentence);
    size_t compared, unmatched, regressions;
};

/* Strategies are matched by name, at points with the same values. Says each regression, and each
 * difference in what was run. It is an error if nothing matches, since that would pass for ever. */
hl_status find_regressions(struct regression_check *check, json_t *baseline, json_t *result,
                           struct hl_error *error);

#endif
