/* Each tile's block, by open addressing, so that it does not matter where regions lie. A slot is
 * the block's whole description: at 32 bytes for a thousand objects the directory stays in cache,
 * and a lookup goes from there straight to the rows. All zeros is an empty one. */
#ifndef PROFILERS_SIDE_TABLE_DIRECTORY_H
#define PROFILERS_SIDE_TABLE_DIRECTORY_H

#include "profilers/side_table/block.h"

struct directory {
    struct block *slots; /* an unused one has no rows */
    size_t count, capacity;
};

typedef VEC(uint64_t) tile_list;

/* Multiples of the golden ratio spread evenly, so neighbouring tiles seldom collide. */
static inline size_t directory_home(const struct directory *directory, uint64_t tile)
{
    return (tile / TILE_BYTES * UINT64_C(0x9E3779B97F4A7C15) >> 32) * directory->capacity >> 32;
}

static inline size_t directory_next(const struct directory *directory, size_t slot)
{
    return (slot + 1) & (directory->capacity - 1);
}

/* NULL if the tile has no block. */
static inline struct block *directory_find(const struct directory *directory, uint64_t tile)
{
    if (directory->count == 0)
        return NULL;
    for (size_t at = directory_home(directory, tile); directory->slots[at].count > 0;
         at = directory_next(directory, at))
        if (tile_of(directory->slots[at].start) == tile)
            return &directory->slots[at];
    return NULL;
}

/* Grows or shrinks it to suit `more` blocks than it has. On failure nothing changes. */
bool directory_fit(struct directory *directory, const struct hl_allocator *allocator, size_t more);

/* There must be room, and no block for that tile. */
void directory_put(struct directory *directory, struct block block);

/* Removes the tile's block and returns it. It has no rows if there was none. */
struct block directory_take(struct directory *directory, uint64_t tile);

/* Adds, in any order, the tiles whose blocks reach between two addresses, both included. */
bool directory_list(const struct directory *directory, uint64_t first, uint64_t last,
                    const struct hl_allocator *allocator, tile_list *tiles);

/* Frees the blocks too. */
void directory_free(struct directory *directory, struct table_memory memory);

#endif
