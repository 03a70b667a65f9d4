#include "profilers/baselines/range_index.h"

#include "base/sort.h"

static bool index_bound(struct range_index *index, struct span bound, struct hl_env *env)
{
    const struct range_log *log = index->log;
    size_t first = index->buckets.count;
    size_t count = ((bound.end - bound.start) >> index->bucket_shift) + 2;
    if (!vec_push(env->host->identity, &index->first_bucket, first) ||
        !vec_reserve(env->host->identity, &index->buckets, first + count))
        return false;
    uint32_t *buckets = index->buckets.items + first;
    memset(buckets, 0, count * sizeof *buckets);
    size_t at = vec_count_up_to(&log->ranges, bound.start);
    buckets[0] = (uint32_t)at;
    for (; at < log->ranges.count && log->ranges.items[at].start < bound.end; at++)
        buckets[((log->ranges.items[at].start - bound.start - 1) >> index->bucket_shift) + 1]++;
    for (size_t i = 1; i < count; i++)
        buckets[i] += buckets[i - 1];
    index->buckets.count += count;
    return true;
}

bool range_index_build(struct range_index *index, const struct range_log *log, struct hl_env *env)
{
    *index = (struct range_index){.log = log};
    uint64_t bytes = 0;
    for (size_t i = 0; i < log->collected.count; i++)
        bytes += log->collected.items[i].end - log->collected.items[i].start;
    while (bytes >> index->bucket_shift > 3 * log->ranges.count + 1)
        index->bucket_shift++;
    bool ok = log->ranges.count < FOUND_UNCOLLECTED &&
              vec_reserve(env->host->identity, &index->buckets,
                          (bytes >> index->bucket_shift) + 2 * log->collected.count);
    for (size_t i = 0; ok && i < log->collected.count; i++)
        ok = index_bound(index, log->collected.items[i], env);
    return ok;
}

void range_index_free(struct range_index *index, struct hl_env *env)
{
    vec_free(env->host->identity, &index->first_bucket);
    vec_free(env->host->identity, &index->buckets);
}

/* NULL outside the collected bounds. */
static const uint32_t *bucket_of(const struct range_index *index, hl_address address)
{
    size_t after = vec_count_up_to(&index->log->collected, address);
    if (after == 0 || address >= index->log->collected.items[after - 1].end)
        return NULL;
    uint64_t offset = address - index->log->collected.items[after - 1].start;
    return index->buckets.items + index->first_bucket.items[after - 1] +
           (offset >> index->bucket_shift);
}

static uint32_t search_bucket(const struct shifted_span *ranges, const uint32_t *bucket,
                              hl_address address)
{
    size_t after = bucket[0], candidates = bucket[1] - bucket[0];
    if (candidates > 1)
        after += count_up_to(ranges + after, candidates, sizeof *ranges, address);
    else /* the usual case, without a branch */
        after += candidates & (ranges[after - (after > 0 && !candidates)].start <= address);
    if (after == 0)
        return FOUND_DEAD;
    return (uint32_t)(after - 1) | -(uint32_t)(address >= ranges[after - 1].end);
}

void range_index_find(const struct range_index *index, const struct entry *entries, size_t count,
                      uint32_t found[])
{
    const struct shifted_span *ranges = index->log->ranges.items;
    const uint32_t *buckets[RANGE_INDEX_BATCH];
    for (size_t i = 0; i < count; i++) {
        buckets[i] = bucket_of(index, entries[i].address);
        __builtin_prefetch(buckets[i]);
    }
    for (size_t i = 0; ranges && i < count; i++)
        if (buckets[i] && *buckets[i]) {
            __builtin_prefetch(&ranges[*buckets[i] - 1]);
            __builtin_prefetch(&ranges[*buckets[i]]);
        }
    for (size_t i = 0; i < count; i++) {
        if (!buckets[i])
            found[i] = FOUND_UNCOLLECTED;
        else if (!ranges || index->log->ranges.count == 0)
            found[i] = FOUND_DEAD;
        else
            found[i] = search_bucket(ranges, buckets[i], entries[i].address);
    }
}
