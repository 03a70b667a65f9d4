/* What is alive, by type, as one strategy sees it after the last full collection. */
#ifndef LAB_ANALYSIS_LIVE_H
#define LAB_ANALYSIS_LIVE_H

#include "lab/experiment/recorded.h"

/* All zeros is an empty one. */
struct live_set {
    const char *strategy;
    struct landmark as_of;
    bool estimates;
    bool samples_only; /* the rows count samples that have no weights, and add up to no total */
    struct hl_live total;
    VEC(struct census_row) types; /* one for each name, most bytes first */
    const char *warning;          /* or NULL */
    struct names names;
};

/* With no strategy, it is a recording's own, or else `side-table`. With `may_use_census`, the
 * answer that the recorded strategy gave at the time is used where there is one, instead of a
 * replay. Free the set whatever the status. */
hl_status live_find(const struct experiment *experiment, const struct hl_strategy *strategy,
                    bool may_use_census, struct live_set *set, struct hl_error *error);
void live_free(struct live_set *set);

#endif
