/* Seeded random numbers (SplitMix64). Each consumer names its own stream, so one drawing more
 * numbers never changes what another sees.
 *
 * C leaves the order of arguments and initialisers to the compiler: draw at most one number in an
 * expression. */
#ifndef BASE_RANDOM_H
#define BASE_RANDOM_H

#include <heaplab/setting.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct random {
    uint64_t state;
};

static inline uint64_t mix64(uint64_t value)
{
    value = (value ^ (value >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    value = (value ^ (value >> 27)) * UINT64_C(0x94D049BB133111EB);
    return value ^ (value >> 31);
}

uint64_t hash_text(const char *text, size_t length);

struct random random_stream(uint64_t seed, const char *name);

static inline uint64_t random_next(struct random *random)
{
    random->state += UINT64_C(0x9E3779B97F4A7C15);
    return mix64(random->state);
}

/* Maps all 64-bit values evenly, and in order, onto 0 to bound - 1. That is the upper half of their
 * 128-bit product. */
static inline uint64_t scale_below(uint64_t value, uint64_t bound)
{
#ifdef __SIZEOF_INT128__
    __extension__ typedef unsigned __int128 wide;
    return (uint64_t)((wide)value * bound >> 64);
#else
    uint64_t value_low = (uint32_t)value, bound_low = (uint32_t)bound;
    uint64_t first = (value >> 32) * bound_low + (value_low * bound_low >> 32);
    uint64_t second = value_low * (bound >> 32) + (uint32_t)first;
    return (value >> 32) * (bound >> 32) + (first >> 32) + (second >> 32);
#endif
}

/* 0 to bound - 1. */
static inline uint64_t random_below(struct random *random, uint64_t bound)
{
    return scale_below(random_next(random), bound);
}

/* Both ends included. */
static inline uint64_t random_between(struct random *random, uint64_t low, uint64_t high)
{
    return low + random_below(random, high - low + 1);
}

static inline bool random_one_in(struct random *random, uint64_t n)
{
    return random_below(random, n) == 0;
}

/* `fraction` is a setting's value. A chance of 0 draws nothing. */
static inline bool random_chance(struct random *random, uint64_t fraction)
{
    return fraction > 0 && random_below(random, HL_FRACTION_ONE) < fraction;
}

/* Uniform in (0, 1]. */
static inline double random_unit(struct random *random)
{
    return (double)((random_next(random) >> 11) + 1) * 0x1p-53;
}

#endif
