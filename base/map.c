#include "base/map.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/random.h"

/* Most large maps are keyed by addresses or ids, and are visited roughly in order. So the addresses
 * in one 8 KiB stretch have their homes in one run, an entry for every 32 bytes, and such a visit
 * streams through memory. Probing the very next entry would pile those runs up into long clusters,
 * so a probe steps over a whole run instead. */
enum { RUN_SHIFT = 5, RUN_LENGTH = 256, STEP = RUN_LENGTH + 1 };

/* STEP times this is 1, modulo any power of two. */
static const uint64_t INVERSE_OF_STEP = UINT64_C(0xFF00FF00FF00FF01);

static size_t home_of(const struct map *map, uint64_t key)
{
    uint64_t place = key >> (map->holds_ids ? map->id_shift : RUN_SHIFT);
    /* An address has no low bits. Other keys that differ only in those go to different runs. */
    uint64_t run = place / RUN_LENGTH + (map->holds_ids ? 0 : key << 61);
    return (mix64(run) + place % RUN_LENGTH) & (map->capacity - 1);
}

static size_t next_to_probe(const struct map *map, size_t at)
{
    return (at + STEP) & (map->capacity - 1);
}

static size_t steps_between(const struct map *map, size_t from, size_t to)
{
    return (to - from) * INVERSE_OF_STEP & (map->capacity - 1);
}

static struct map_entry *probe(const struct map *map, uint64_t key)
{
    size_t at = home_of(map, key);
    while (map->entries[at].key != key && map->entries[at].key != 0)
        at = next_to_probe(map, at);
    return &map->entries[at];
}

uint64_t *map_find(const struct map *map, uint64_t key)
{
    if (map->count == 0)
        return NULL;
    struct map_entry *entry = probe(map, key);
    return entry->key ? &entry->value : NULL;
}

static bool rebuild(const struct hl_allocator *allocator, struct map *map, uint64_t capacity,
                    uint8_t id_shift)
{
    struct map rebuilt = {NULL, capacity, map->count, map->holds_ids, id_shift};
    /* Past 2^32, `count` could not hold its keys. */
    if (capacity > min_u64(UINT64_C(1) << 32, SIZE_MAX / sizeof *rebuilt.entries))
        return false;
    rebuilt.entries = memory_zeroed(allocator, capacity * sizeof *rebuilt.entries);
    if (!rebuilt.entries)
        return false;
    for (size_t i = 0; i < map->capacity; i++)
        if (map->entries[i].key)
            *probe(&rebuilt, map->entries[i].key) = map->entries[i];
    map_free(allocator, map);
    *map = rebuilt;
    return true;
}

bool map_put(const struct hl_allocator *allocator, struct map *map, uint64_t key, uint64_t value)
{
    ASSERT(key != 0, "zero marks an unused entry and cannot be a key");
    if (map->count >= map->capacity / 8 * 5 && !map_find(map, key) &&
        !rebuild(allocator, map, max_u64(2 * map->capacity, 16), map->id_shift))
        return false;
    struct map_entry *entry = probe(map, key);
    map->count += entry->key == 0;
    *entry = (struct map_entry){key, value};
    return true;
}

/* Another key with the same bits above the shift, or 0. It would have the same home. */
static uint64_t twin_of(const struct map *map, uint64_t id)
{
    for (size_t at = home_of(map, id); map->entries[at].key; at = next_to_probe(map, at))
        if (map->entries[at].key != id && (map->entries[at].key ^ id) >> map->id_shift == 0)
            return map->entries[at].key;
    return 0;
}

/* The shift only ever falls, so the map is rebuilt for it at most 63 times. */
bool map_put_id(const struct hl_allocator *allocator, struct map *map, uint64_t id, uint64_t value)
{
    if (!map->holds_ids) {
        ASSERT(map->count == 0, "a map holds ids from its first key on");
        map->holds_ids = true;
        map->id_shift = 63;
    }
    uint64_t twin = map->count && map->id_shift ? twin_of(map, id) : 0;
    if (twin && !rebuild(allocator, map, map->capacity, (uint8_t)(63 - __builtin_clzll(twin ^ id))))
        return false;
    return map_put(allocator, map, id, value);
}

void map_prefetch(const struct map *map, uint64_t key)
{
    if (map->count)
        __builtin_prefetch(&map->entries[home_of(map, key)]);
}

/* Later entries shift back into the hole, so there are no tombstones. */
bool map_remove(struct map *map, uint64_t key)
{
    if (map->count == 0)
        return false;
    size_t hole = (size_t)(probe(map, key) - map->entries);
    if (map->entries[hole].key == 0)
        return false;
    for (size_t at = hole; map->entries[at = next_to_probe(map, at)].key;) {
        size_t home = home_of(map, map->entries[at].key);
        if (steps_between(map, home, at) >= steps_between(map, hole, at)) {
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
