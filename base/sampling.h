/* The mathematics of sampling by bytes, as JEP 331 does it: gaps between sample points are
 * exponential with mean `interval`, and an object is sampled if a point falls inside it. An
 * interval of 0 samples everything.
 *
 * These numbers decide events, so they use only IEEE 754's four exact operations and no libm, whose
 * last bits differ between versions. */
#ifndef BASE_SAMPLING_H
#define BASE_SAMPLING_H

#include "base/random.h"

/* Bytes up to and including the next sample point; at least 1. */
uint64_t sampling_gap(struct random *random, uint64_t interval);

/* The chance that an object of this size is sampled: 1 - exp(-size / interval). */
double sampling_chance(uint64_t size, uint64_t interval);

#endif
