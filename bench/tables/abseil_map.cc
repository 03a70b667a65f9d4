#include "bench/tables/abseil_map.h"

#include <absl/container/flat_hash_map.h>

struct abseil_map : absl::flat_hash_map<uint64_t, uint64_t> {
};

static constexpr size_t prefetch_distance = 16;

abseil_map *abseil_map_create()
{
    return new abseil_map;
}

void abseil_map_destroy(abseil_map *map)
{
    delete map;
}

size_t abseil_map_count(const abseil_map *map)
{
    return map->size();
}

void abseil_map_reserve(abseil_map *map, size_t more)
{
    map->reserve(map->size() + more);
}

void abseil_map_insert(abseil_map *map, const void *entries, size_t count)
{
    const auto *words = static_cast<const uint64_t *>(entries);
    for (size_t i = 0; i < count + prefetch_distance; i++) {
        if (i < count)
            map->prefetch(words[2 * i]);
        if (i >= prefetch_distance) {
            const uint64_t *entry = words + 2 * (i - prefetch_distance);
            map->try_emplace(entry[0], entry[1]);
        }
    }
}

void abseil_map_each(const abseil_map *map,
                     void (*visit)(void *user, const void *entries, size_t count), void *user)
{
    uint64_t words[2 * ABSEIL_BATCH];
    size_t count = 0;
    for (const auto &entry : *map) {
        words[2 * count] = entry.first;
        words[2 * count + 1] = entry.second;
        if (++count == ABSEIL_BATCH) {
            visit(user, words, count);
            count = 0;
        }
    }
    if (count > 0)
        visit(user, words, count);
}

uint64_t abseil_map_find(const abseil_map *map, uint64_t address)
{
    auto found = map->find(address);
    return found == map->end() ? 0 : found->second;
}
