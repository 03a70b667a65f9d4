/* What `live`, `diff` and `why` print. */
#ifndef LAB_HEAP_REPORT_H
#define LAB_HEAP_REPORT_H

#include "lab/heap/diff.h"
#include "lab/heap/live.h"
#include "lab/heap/why.h"
#include "lab/output/columns.h"
#include "lab/run/heap_query.h"

#include <math.h>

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

/* report_parts.c */
/* Objects and bytes, which may be estimates. Both are unknown if the tally is NULL. */
void describe_tally(struct row row, const struct tally *tally, const char *objects_heading);

/* The 95% interval of a tally's bytes. Its ends are NaN if its variance is. */
static inline struct hl_live interval_of(const struct tally *tally)
{
    return tally->bytes > 0 ? tally_result(tally, NULL) : (struct hl_live){0};
}

/* `remark`, if it is not NULL, is what text says in place of the two ends. */
void describe_interval(struct row row, struct hl_live interval, const char *remark);

/* Method names, outermost first. */
json_t *stack_json(const struct symbols *symbols, uint32_t stack);

static inline const char *answered_by(const struct answerer *answerer)
{
    return answerer->counted ? "an exact count" : answerer->name;
}

/* Such as "collection 7 (full)", or "the start" for collection 0. */
struct hl_error describe_stop(struct landmark stop);
json_t *stop_json(struct landmark stop);

/* Says how many rows a text left out, if any. */
void print_rest(size_t count, size_t shown, FILE *out);

#endif
