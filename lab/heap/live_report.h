#ifndef LAB_HEAP_LIVE_REPORT_H
#define LAB_HEAP_LIVE_REPORT_H

#include "lab/heap/live.h"
#include "lab/output/json.h"

/* What --by takes. */
extern const char *const live_by_names[LIVE_BY_COUNT];

hl_status print_live(const struct experiment *experiment, const struct live_set *set,
                     enum format format, FILE *out);

/* These two need a set by site, and the first one with what was allocated. */
hl_status print_pprof(const struct live_set *set, FILE *out);
void print_folded(const struct live_set *set, FILE *out);

#endif
