/* What `check` found, as text, JSON and JUnit XML. */
#ifndef LAB_CHECK_REPORT_H
#define LAB_CHECK_REPORT_H

#include "lab/check/check.h"
#include "lab/output/json.h"

struct check_report {
    const struct check_options *options;
    const struct checkup *checkups;
    size_t count;
};

void print_check_text(const struct check_report *report, FILE *out);
json_t *check_json(const struct check_report *report);
hl_status print_check_junit(const struct check_report *report, FILE *out);

/* The two parts of one profiler's text, which JUnit carries too. */
void print_failure(const struct checkup *checkup, FILE *out);
void print_evidence(const struct checkup *checkup, FILE *out);

#endif
