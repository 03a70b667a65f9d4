#ifndef LAB_HEAP_DIFF_REPORT_H
#define LAB_HEAP_DIFF_REPORT_H

#include "lab/heap/diff.h"
#include "lab/output/json.h"

hl_status print_diff(const struct experiment *experiment, const struct diff *diff,
                     enum format format, FILE *out);

#endif
