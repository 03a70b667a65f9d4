/* A hash map from non-zero 64-bit keys to 64-bit values, with linear probing. All zeros is an empty
 * one. Its capacity depends only on how many keys it has held, never on which. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include <heaplab/allocator.h>
#include <stdbool.h>
#include <stdint.h>

struct map_entry {
    uint64_t key; /* 0 in an unused entry */
    uint64_t value;
};

struct map {
    struct map_entry *entries;
    size_t count, capacity;
};

/* The key's value, or NULL. The pointer is good until the map next changes. */
uint64_t *map_find(const struct map *map, uint64_t key);
/* Adds or replaces. Fails only if the map must grow, and then changes nothing. */
bool map_put(const struct hl_allocator *allocator, struct map *map, uint64_t key, uint64_t value);
bool map_remove(struct map *map, uint64_t key);
/* Keeps the capacity, so as many keys as before can be put back without failing. */
void map_clear(struct map *map);
void map_free(const struct hl_allocator *allocator, struct map *map);

#endif
