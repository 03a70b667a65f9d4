/* What to look at first, from a source's collections. docs/pauses.md gives the thresholds. */
#ifndef LAB_PAUSES_ADVICE_H
#define LAB_PAUSES_ADVICE_H

#include "lab/pauses/gcstats.h"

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
