/* How evenly something grew over a number of steps. The steps are dealt into a few periods, so that
 * neither sparse samples nor collections that come in pairs look uneven. */
#ifndef LAB_HEAP_STEADINESS_H
#define LAB_HEAP_STEADINESS_H

#include "base/memory.h"

#include <math.h>

enum { MOST_PERIODS = 10 };

static inline uint64_t periods_in(uint64_t steps)
{
    return min_u64(max_u64(steps / 2, 2), MOST_PERIODS);
}

static inline uint64_t period_of(uint64_t step, uint64_t steps)
{
    return step * periods_in(steps) / steps;
}

/* The share of the gains that lie where a constant rate would put them, scaled so that one jump
 * gives 0 and a constant rate 1. No gain is negative. NaN with fewer than two steps. */
static inline double steadiness_of(const double gains[MOST_PERIODS], uint64_t steps)
{
    uint64_t periods = periods_in(steps), first_step = 0;
    double total = 0, overlap = 0, longest = 0;
    for (uint64_t i = 0; i < periods; i++)
        total += gains[i];
    if (steps < 2 || total <= 0)
        return steps < 2 ? NAN : 0;
    for (uint64_t i = 0; i < periods; i++) {
        uint64_t end_step = ((i + 1) * steps + periods - 1) / periods;
        double due = (double)(end_step - first_step) / (double)steps;
        overlap += fmin(gains[i] / total, due);
        longest = fmax(longest, due);
        first_step = end_step;
    }
    return fmin(fmax((overlap - longest) / (1 - longest), 0), 1);
}

#endif
