/* Bitmaps with one bit for each word of the heap. Ranges are [from, to). */
#ifndef GC_BITS_H
#define GC_BITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline bool bit_is_set(const uint64_t *bits, size_t at)
{
    return bits[at / 64] >> at % 64 & 1;
}

static inline void bit_set(uint64_t *bits, size_t at)
{
    bits[at / 64] |= UINT64_C(1) << at % 64;
}

/* The range must not be empty. */
static inline void bits_set(uint64_t *bits, size_t from, size_t to)
{
    size_t word = from / 64, last = (to - 1) / 64;
    if (__builtin_expect(from % 64 + (to - from) < 64, 1)) {
        bits[word] |= ((UINT64_C(1) << (to - from)) - 1) << from % 64;
        return;
    }
    uint64_t mask = UINT64_MAX << from % 64;
    for (; word < last; word++) {
        bits[word] |= mask;
        mask = UINT64_MAX;
    }
    bits[last] |= mask & UINT64_MAX >> (63 - (to - 1) % 64);
}

/* The first bit with this value, or `to`. */
static inline size_t bits_find(const uint64_t *bits, size_t from, size_t to, bool value)
{
    while (from < to) {
        uint64_t ahead = (value ? bits[from / 64] : ~bits[from / 64]) >> from % 64;
        if (ahead) {
            from += (size_t)__builtin_ctzll(ahead);
            break;
        }
        from = (from / 64 + 1) * 64;
    }
    return from < to ? from : to;
}

#endif
