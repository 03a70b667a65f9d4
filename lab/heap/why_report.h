#ifndef LAB_HEAP_WHY_REPORT_H
#define LAB_HEAP_WHY_REPORT_H

#include "lab/heap/why.h"
#include "lab/output/json.h"

hl_status print_why(const struct experiment *experiment, const struct why *why, enum format format,
                    FILE *out);

#endif
