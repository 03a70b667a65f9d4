/* What is alive after one collection, as one strategy sees it. */
#ifndef LAB_HEAP_LIVE_H
#define LAB_HEAP_LIVE_H

#include "lab/run/heap_query.h"

enum live_by { LIVE_BY_TYPE, LIVE_BY_SITE, LIVE_BY_GENERATION, LIVE_BY_AGE, LIVE_BY_COUNT };

struct live_question {
    const struct hl_strategy *strategy; /* NULL: a recording's own, or else `side-table` */
    enum live_by by;
    uint64_t at;         /* a collection, or 0 for the default */
    bool with_allocated; /* by site: also all that was allocated until then */
    bool may_use_census; /* the answer that the recorded strategy gave at the time will do */
};

struct live_row {
    const char *name; /* of the type, site or generation */
    uint64_t key;     /* the name's number, the generation, or the collections survived */
    uint32_t stack;   /* only in `stacks`, where the name is the type's */
    struct tally live, allocated;
};

struct live_rows {
    VEC(struct live_row) list;
    struct map places;
};

/* All zeros is an empty one. */
struct live_set {
    struct answerer answerer;
    struct landmark as_of;
    enum live_by by;
    bool samples_only; /* the rows count samples that have no weights, and add up to no total */
    struct hl_live total;
    /* By type, and in the way that was asked for. Types, sites and stacks have the most bytes
     * first, and the others the youngest. */
    struct live_rows rows[LIVE_BY_COUNT];
    struct live_rows stacks; /* by site: one row for each pair of a type and a whole stack */
    struct symbols symbols;
    bool out_of_memory;
};

/* Free the set whatever the status. */
hl_status live_find(const struct experiment *experiment, const struct live_question *question,
                    struct live_set *set, struct hl_error *error);
void live_free(struct live_set *set);

/* Whether the source tells where objects were allocated, if only by the innermost frame. */
/* .NET does not tell a profiler which methods its JIT has inlined. A JVM gives them frames. */
#define INLINING_CAVEAT \
    "Stacks lack the methods that .NET inlined, so their objects count under the caller's site."
static inline bool source_hides_inlined(const struct experiment *experiment)
{
    return experiment->traits.runtime == RECORDED_CLR;
}
/* Whether that strategy, or the default if it is NULL, can answer by site. */
bool live_knows_sites(const struct experiment *experiment, const struct hl_strategy *strategy);

#endif
