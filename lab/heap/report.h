/* What `live`, `diff` and `why` print. */
#ifndef LAB_HEAP_REPORT_H
#define LAB_HEAP_REPORT_H

#include "lab/heap/diff.h"
#include "lab/heap/live.h"
#include "lab/heap/why.h"
#include "lab/output/json.h"

/* What --by takes. */
extern const char *const live_by_names[LIVE_BY_COUNT];

hl_status print_live(const struct experiment *experiment, const struct live_set *set,
                     enum format format, FILE *out);
hl_status print_diff(const struct experiment *experiment, const struct diff *diff,
                     enum format format, FILE *out);
hl_status print_why(const struct experiment *experiment, const struct why *why, enum format format,
                    FILE *out);

/* Two of the formats of `live`. Both need a set by site, and pprof needs what was allocated. */
hl_status print_pprof(const struct live_set *set, FILE *out);
void print_folded(const struct live_set *set, FILE *out);

#endif
