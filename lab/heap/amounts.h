/* What the reports of `live`, `diff` and `why` share. */
#ifndef LAB_HEAP_AMOUNTS_H
#define LAB_HEAP_AMOUNTS_H

#include "base/text.h"
#include "lab/output/json.h"
#include "lab/run/tour.h"

#include <math.h>

static inline uint64_t rounded(double value)
{
    return (uint64_t)(fmin(fmax(value, 0), 0x1p62) + 0.5);
}

/* The 95% interval of a tally that is not empty. Its ends are NaN if its variance is. */
static inline struct hl_live interval_of(const struct tally *tally)
{
    return tally->bytes > 0 ? tally_result(tally, NULL) : (struct hl_live){0};
}

/* Null for NaN. */
static inline json_t *json_rounded(double value)
{
    return isnan(value) ? json_null() : json_count(rounded(value));
}

/* Method names, outermost first. */
json_t *stack_json(const struct glossary *glossary, uint32_t stack);

static inline const char *answered_by(const struct witness *witness)
{
    return witness->counted ? "the JVM's own count" : witness->name;
}

/* Such as "collection 7 (full)", or "the start" for collection 0. */
struct hl_error describe_stop(struct landmark stop);
json_t *stop_json(struct landmark stop);

/* Takes over both. The keys of `model` are the heading, even if there are no rows. */
hl_status print_rows_as_csv(json_t *list, json_t *model, FILE *out);

/* Says how many rows a text left out, if any. */
void print_rest(size_t count, size_t shown, FILE *out);

#endif
