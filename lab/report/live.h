#ifndef LAB_REPORT_LIVE_H
#define LAB_REPORT_LIVE_H

#include "lab/analysis/live.h"
#include "lab/report/json.h"

/* What --by takes. */
extern const char *const live_by_names[LIVE_BY_COUNT];

hl_status print_live(const struct experiment *experiment, const struct live_set *set,
                     enum format format, FILE *out);

/* What --format json prints. NULL when memory runs out. */

/* These two need a set by site, and the first one with what was allocated. */
hl_status print_pprof(const struct live_set *set, FILE *out);
void print_folded(const struct live_set *set, FILE *out);

#endif
