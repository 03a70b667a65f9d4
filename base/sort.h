/* Sorting and searching for records whose first member is a uint64_t key. Inline, so that the
 * record size is a constant at each call. */
#ifndef BASE_SORT_H
#define BASE_SORT_H

#include "base/memory.h"

#include <stdbool.h>

static inline uint64_t key_at(const void *records, size_t index, size_t size)
{
    uint64_t key;
    memcpy(&key, (const char *)records + index * size, sizeof key);
    return key;
}

/* How many records have a key of at most `key`. The records must be sorted. */
static inline size_t count_up_to(const void *records, size_t count, size_t size, uint64_t key)
{
    if (count == 0)
        return 0;
    /* The number of steps does not depend on the key, so no branch is mispredicted. */
    size_t low = 0;
    for (size_t half; (half = count / 2) > 0; count -= half)
        low = key_at(records, low + half, size) <= key ? low + half : low;
    return low + (key_at(records, low, size) <= key);
}

static inline size_t end_of_ascent(const char *records, size_t start, size_t count, size_t size)
{
    size_t end = min_u64(start + 1, count);
    while (end < count && key_at(records, end - 1, size) <= key_at(records, end, size))
        end++;
    return end;
}

/* Merges each pair of neighbouring ascents into `to`. Returns how many ascents are left at most. */
static inline size_t merge_ascents(const char *from, char *to, size_t count, size_t size)
{
    size_t merged = 0;
    for (size_t out = 0; out < count; merged++) {
        size_t left = out, middle = end_of_ascent(from, left, count, size);
        size_t right = middle, end = end_of_ascent(from, middle, count, size);
        for (; out < end; out++) {
            bool from_left = right == end || (left < middle && key_at(from, left, size) <=
                                                                   key_at(from, right, size));
            memcpy(to + out * size, from + (from_left ? left++ : right++) * size, size);
        }
    }
    return merged;
}

/* A stable merge sort that takes few passes over nearly sorted input, as a collector's ranges are.
 * Unlike qsort, it takes its scratch space from the allocator, where it is counted. */
static inline bool sort_by_key(const struct hl_allocator *allocator, void *records, size_t count,
                               size_t size)
{
    if (!records || end_of_ascent(records, 0, count, size) == count)
        return true;
    char *scratch = memory_take(allocator, count * size);
    if (!scratch)
        return false;
    char *from = records, *to = scratch;
    while (merge_ascents(from, to, count, size) > 1) {
        char *sorted = to;
        to = from;
        from = sorted;
    }
    if (to == scratch)
        memcpy(records, scratch, count * size);
    memory_free(allocator, scratch, count * size);
    return true;
}

#define vec_sort(allocator, vec) \
    sort_by_key((allocator), (vec)->items, (vec)->count, sizeof *(vec)->items)
#define vec_count_up_to(vec, key) \
    count_up_to((vec)->items, (vec)->count, sizeof *(vec)->items, (key))

#endif
