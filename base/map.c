#include "base/map.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/random.h"

/* Keys that differ only in their low three bits stay neighbours, so consecutive ids share cache
 * lines. */
static size_t home_of(const struct map *map, uint64_t key)
{
    return (mix64(key >> 3) + (key & 7)) & (map->capacity - 1);
}

static struct map_entry *probe(const struct map *map, uint64_t key)
{
    size_t at = home_of(map, key);
    while (map->entries[at].key != key && map->entries[at].key != 0)
        at = (at + 1) & (map->capacity - 1);
    return &map->entries[at];
}

uint64_t *map_find(const struct map *map, uint64_t key)
{
    if (map->count == 0)
        return NULL;
    struct map_entry *entry = probe(map, key);
    return entry->key ? &entry->value : NULL;
}

static bool grow(const struct hl_allocator *allocator, struct map *map)
{
    struct map grown = {.count = map->count, .capacity = map->capacity ? map->capacity * 2 : 16};
    grown.entries = memory_zeroed(allocator, grown.capacity * sizeof *grown.entries);
    if (!grown.entries)
        return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->entries[i].key)
            *probe(&grown, map->entries[i].key) = map->entries[i];
    map_free(allocator, map);
    *map = grown;
    return true;
}

bool map_put(const struct hl_allocator *allocator, struct map *map, uint64_t key, uint64_t value)
{
    ASSERT(key != 0, "zero marks an unused entry and cannot be a key");
    if (map->count >= map->capacity / 8 * 5 && !map_find(map, key) && !grow(allocator, map))
        return false;
    struct map_entry *entry = probe(map, key);
    map->count += entry->key == 0;
    *entry = (struct map_entry){key, value};
    return true;
}

/* Later entries shift back into the hole, so there are no tombstones. */
bool map_remove(struct map *map, uint64_t key)
{
    if (map->count == 0)
        return false;
    size_t mask = map->capacity - 1;
    size_t hole = (size_t)(probe(map, key) - map->entries);
    if (map->entries[hole].key == 0)
        return false;
    for (size_t at = (hole + 1) & mask; map->entries[at].key; at = (at + 1) & mask) {
        size_t displacement = (at - home_of(map, map->entries[at].key)) & mask;
        if (displacement >= ((at - hole) & mask)) {
            map->entries[hole] = map->entries[at];
            hole = at;
        }
    }
    map->entries[hole].key = 0;
    map->count--;
    return true;
}

void map_clear(struct map *map)
{
    if (map->count)
        memset(map->entries, 0, map->capacity * sizeof *map->entries);
    map->count = 0;
}

void map_free(const struct hl_allocator *allocator, struct map *map)
{
    memory_free(allocator, map->entries, map->capacity * sizeof *map->entries);
    *map = (struct map){0};
}
