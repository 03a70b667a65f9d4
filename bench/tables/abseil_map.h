/* absl::flat_hash_map from address to id, for C. Calls take batches, so that crossing into C++
 * costs nothing that shows. Running out of memory ends the program. */
#ifndef BENCH_TABLES_ABSEIL_MAP_H
#define BENCH_TABLES_ABSEIL_MAP_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { ABSEIL_BATCH = 128 };

struct abseil_map;

struct abseil_map *abseil_map_create(void);
void abseil_map_destroy(struct abseil_map *map);
size_t abseil_map_count(const struct abseil_map *map);
void abseil_map_reserve(struct abseil_map *map, size_t more);

/* An entry is two words: the address, then the id. */
void abseil_map_insert(struct abseil_map *map, const void *entries, size_t count);
void abseil_map_each(const struct abseil_map *map,
                     void (*visit)(void *user, const void *entries, size_t count), void *user);

/* 0 if the address is not there. */
uint64_t abseil_map_find(const struct abseil_map *map, uint64_t address);

#ifdef __cplusplus
}
#endif

#endif
