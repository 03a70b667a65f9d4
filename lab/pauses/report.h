/* What `gcstats` prints. What the source does not tell is null in JSON, and empty in CSV. */
#ifndef LAB_PAUSES_REPORT_H
#define LAB_PAUSES_REPORT_H

#include "lab/output/json.h"
#include "lab/pauses/gcstats.h"

hl_status print_gcstats_text(const struct experiment *experiment, const struct gcstats *stats,
                             FILE *out);
hl_status print_gcstats(const struct experiment *experiment, const struct gcstats *stats,
                        enum format format, FILE *out);

/* The tables in the text. `noun` is "collection" or "pause". */
hl_status print_gcstats_tables(const struct gcstats *stats, const char *noun, FILE *out);

/* What a reader of a recording's figures should know: an array of texts with no final stop. */
json_t *gcstats_notes(const struct recording *recording);

/* advice.c */
enum { MAX_ADVICE = 8 };

struct gc_advice {
    size_t count; /* at least 1 */
    struct gc_finding {
        const char *topic; /* a fixed word, for scripts */
        double weight;
        struct hl_error text;
    } findings[MAX_ADVICE]; /* the weightiest first */
};

void gc_advise(const struct gcstats *stats, struct gc_advice *advice);

#endif
