/* What changed between two collections, and what looks like a leak. */
#ifndef LAB_HEAP_DIFF_H
#define LAB_HEAP_DIFF_H

#include "lab/heap/steadiness.h"
#include "lab/run/heap_query.h"

struct diff_question {
    const struct hl_strategy *strategy; /* NULL: a recording's own, or else `side-table` */
    uint64_t from, to;                  /* collections, or 0 for the default */
    bool may_use_census;
};

/* The last three need identity. */
enum diff_part { PART_BEFORE, PART_AFTER, PART_NEW, PART_SURVIVED, PART_DIED, DIFF_PARTS };

struct diff_row {
    const char *type, *site; /* no site in a row of a whole type, or if the source has none */
    struct tally parts[DIFF_PARTS];
    double steadiness; /* of its growth, from 0 to 1; NaN if too few collections lie between */
    uint32_t stack;    /* the one behind most of its new bytes, if any is */

    double stack_lead, bytes_now;
    double arrivals[MOST_PERIODS];   /* its new bytes, by when they were allocated */
    double levels[MOST_PERIODS + 1]; /* the least that it held at the stops of each period */
};

typedef VEC(struct diff_row) diff_rows;

/* All zeros is an empty one. */
struct diff {
    struct answerer answerer;
    struct landmark from, to;
    bool identity, sites;
    uint64_t dates; /* how many steps the time between the two is cut into, to date new objects */
    struct diff_row total;
    diff_rows groups, types; /* by type and site, and by type; the most growth first */
    diff_rows suspects;      /* the groups that grew steadily, the likeliest first */
    bool hides_inlined;      /* its sites include the methods inlined into them */
    double unseen_bytes;     /* the most that an estimate with no samples could have missed */
    uint64_t before_drop;    /* the stop before `to`, if most of its bytes are gone at `to`; or 0 */
    struct symbols symbols;
    struct diff *sampled; /* If it is not NULL, the sites and stacks are its own. */
};

static inline double growth_of(const struct diff_row *row)
{
    return row->parts[PART_AFTER].bytes - row->parts[PART_BEFORE].bytes;
}

/* Whether a figure is exact although the strategy estimates. */
static inline bool is_known_exactly(const struct diff *diff, const struct diff_row *row,
                                    enum diff_part part)
{
    bool counted = diff->answerer.counted && !row->site;
    if (is_start(diff->from))
        return counted || (part != PART_AFTER && part != PART_NEW);
    return counted &&
           (part == PART_AFTER || (part == PART_BEFORE && diff->from.kind == LANDMARK_CENSUS));
}

/* Free the diff whatever the status. */
hl_status diff_find(const struct experiment *experiment, const struct diff_question *question,
                    struct diff *diff, struct hl_error *error);
void diff_free(struct diff *diff);

/* diff_sites.c. After diff_find; does nothing unless the source has samples beside censuses. */
hl_status diff_add_sampled_sites(const struct experiment *experiment, struct diff *diff,
                                 struct hl_error *error);

/* The group of the object's type and site, added if it is new. `rows` is the groups' index. NULL
 * when memory runs out. */
struct diff_row *diff_row_of(struct diff *diff, struct map *rows, const struct heap_entry *object);

/* For diff.c, when the later heap was counted. False when memory runs out. */
bool diff_fit_to_counts(struct diff *diff, struct map *rows, uint64_t interval);

/* For diff.c: fills in the steadiness, the totals, the types and the suspects, and sorts. `steps`
 * is one less than the stops that were made. */
hl_status diff_rank(struct diff *diff, uint64_t steps);

#endif
