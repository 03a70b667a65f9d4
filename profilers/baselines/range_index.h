/* Finds the range that holds an address in constant time, for a table that meets addresses in no
 * order. Each collected bound is cut into equal buckets, about two to a range, and a bucket says
 * how many ranges start at or before it. */
#ifndef PROFILERS_BASELINES_RANGE_INDEX_H
#define PROFILERS_BASELINES_RANGE_INDEX_H

#include "profilers/baselines/baseline.h"

enum { RANGE_INDEX_BATCH = 128 };

/* What is found in place of a range's position in the log. */
#define FOUND_DEAD UINT32_MAX
#define FOUND_UNCOLLECTED (UINT32_MAX - 1)

struct range_index {
    const struct range_log *log;
    unsigned bucket_shift;
    VEC(size_t) first_bucket; /* of each collected bound */
    VEC(uint32_t) buckets;
};

/* The log must be closed. Free the index even if this fails. */
bool range_index_build(struct range_index *index, const struct range_log *log, struct hl_env *env);
void range_index_free(struct range_index *index, struct hl_env *env);

/* Looks up at most RANGE_INDEX_BATCH entries, in stages, so that their cache misses overlap. */
void range_index_find(const struct range_index *index, const struct entry *entries, size_t count,
                      uint32_t found[]);

#endif
