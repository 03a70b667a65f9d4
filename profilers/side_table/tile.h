/* The address space is cut into aligned tiles. Objects start on multiples of 8 bytes, so a place in
 * a tile is a 15-bit count of words, and eight of them fit one vector register. Nothing that the
 * table stores crosses a tile, and a tile with no object costs nothing. */
#ifndef PROFILERS_SIDE_TABLE_TILE_H
#define PROFILERS_SIDE_TABLE_TILE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { WORD_BYTES = 8, PLACE_BITS = 15, TILE_BYTES = WORD_BYTES << PLACE_BITS };

/* The most objects in a block or a run, so that a row's number is a byte. */
enum { MAX_ROWS = 256 };

/* Rows are searched and listed this many at a time, so such an array needs as many to spare. */
enum { ROW_WINDOW = 32 };

enum { CACHE_LINE = 64 };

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

static inline void prefetch_bytes(const void *start, size_t size)
{
    for (size_t offset = 0; offset < size; offset += CACHE_LINE)
        __builtin_prefetch((const char *)start + offset);
}

/* The first row from `row` on whose place is above `limit`. There must be one. */
static inline size_t first_row_above(const uint16_t *places, size_t row, int limit)
{
#ifdef __SSE2__
    for (__m128i limits = _mm_set1_epi16((short)limit);; row += ROW_WINDOW) {
        const __m128i *window = (const void *)(places + row);
        uint32_t above = 0;
        for (int half = 0; half < 2; half++, window += 2) {
            __m128i low = _mm_cmpgt_epi16(_mm_loadu_si128(window), limits);
            __m128i high = _mm_cmpgt_epi16(_mm_loadu_si128(window + 1), limits);
            above |= (uint32_t)_mm_movemask_epi8(_mm_packs_epi16(low, high)) << 16 * half;
        }
        if (above)
            return row + (size_t)__builtin_ctz(above);
    }
#else
    while (places[row] <= limit)
        row++;
    return row;
#endif
}

#endif
