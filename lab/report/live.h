#ifndef LAB_REPORT_LIVE_H
#define LAB_REPORT_LIVE_H

#include "lab/analysis/live.h"
#include "lab/report/json.h"

hl_status print_live(const struct experiment *experiment, const struct live_set *set,
                     enum format format, FILE *out);

#endif
