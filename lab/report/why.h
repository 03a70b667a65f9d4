#ifndef LAB_REPORT_WHY_H
#define LAB_REPORT_WHY_H

#include "lab/analysis/why.h"
#include "lab/report/json.h"

hl_status print_why(const struct experiment *experiment, const struct why *why, enum format format,
                    FILE *out);

#endif
