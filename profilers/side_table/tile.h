/* The address space is cut into aligned tiles. Objects start on multiples of 8 bytes, so a place in
 * a tile is a small count of words, and sixteen of them fit one vector register. Nothing that the
 * table stores crosses a tile, and a tile with no object costs nothing. */
#ifndef PROFILERS_SIDE_TABLE_TILE_H
#define PROFILERS_SIDE_TABLE_TILE_H

#include "base/memory.h"

enum { WORD_BYTES = 8, TILE_PLACES = 1 << 13, TILE_BYTES = WORD_BYTES * TILE_PLACES };

/* Ends a list of places, so that a search needs no count. */
enum { NO_PLACE = INT16_MAX };

/* Columns are read and written this many rows at a time, so each needs as many to spare. */
enum { WINDOW = 32 };

/* The most objects in a run, and the most that are unpacked at once. */
enum { BATCH_ROWS = 256 };

enum { CACHE_LINE = 64 };

/* What the parts of a table allocate from. */
struct table_memory {
    const struct hl_allocator *identity; /* what maps an address to an id */
    const struct hl_allocator *kinds;    /* types and sizes */
};

static inline uint64_t tile_of(uint64_t address)
{
    return address & ~(uint64_t)(TILE_BYTES - 1);
}

static inline uint16_t place_of(uint64_t address)
{
    return (uint16_t)(address % TILE_BYTES / WORD_BYTES);
}

static inline uint64_t address_at(uint64_t tile, uint64_t place)
{
    return tile + place * WORD_BYTES;
}

/* Far beyond any place unless the address is a whole number of words into the tile. */
static inline uint64_t place_in(uint64_t tile, uint64_t address)
{
    return (address - tile) >> 3 | (address - tile) << 61;
}

/* Inlined by force: GCC drops a call that does nothing but prefetch. */
__attribute__((always_inline)) static inline void prefetch_bytes(const void *start, size_t size)
{
    for (size_t offset = 0; offset < size; offset += CACHE_LINE)
        __builtin_prefetch((const char *)start + offset);
}

/* Some may lie outside the object, which a prefetch allows. */
__attribute__((always_inline)) static inline void prefetch_around(const void *middle, int lines)
{
    for (int line = 0; line < lines; line++)
        __builtin_prefetch((const char *)middle + (2 * line + 1 - lines) * CACHE_LINE / 2);
}

#endif
