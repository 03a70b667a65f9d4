/* What `gcstats` prints. What the source does not tell is null in JSON, and empty in CSV. */
#ifndef LAB_PAUSES_REPORT_H
#define LAB_PAUSES_REPORT_H

#include "lab/output/json.h"
#include "lab/pauses/gcstats.h"

hl_status print_gcstats_text(const struct experiment *experiment, const struct gcstats *stats,
                             FILE *out);
hl_status print_gcstats_data(const struct experiment *experiment, const struct gcstats *stats,
                             enum format format, FILE *out);

/* The JSON result without its `collections`, and one of those. */
json_t *gcstats_json(const struct experiment *experiment, const struct gcstats *stats);
json_t *gc_event_json(const struct gcstats *stats, const struct gc_event *event);

/* What a reader of a recording's figures should know: an array of texts with no final stop. */
json_t *gcstats_notes(const struct recording *recording);

/* NULL if it is unknown. */
const char *gc_kind_name(enum gc_kind kind);

#endif
