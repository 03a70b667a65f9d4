#include "base/sampling.h"

static const double LN2 = 0.6931471805599453;

/* -ln(x) for x in (0, 1], from ln(m) = 2 atanh((m - 1) / (m + 1)) with m near 1. */
static double minus_log(double x)
{
    int doublings = 0;
    for (; x < 0.7; doublings++)
        x *= 2;
    double z = (x - 1) / (x + 1), series = 0;
    for (int k = 23; k >= 1; k -= 2)
        series = series * z * z + 1.0 / k;
    return doublings * LN2 - 2 * z * series;
}

uint64_t sampling_gap(struct random *random, uint64_t interval)
{
    if (interval == 0)
        return 1;
    return 1 + (uint64_t)((double)interval * minus_log(random_unit(random)));
}

/* A series for a small part of the object, then doubled back up: if one half is hit with chance p,
 * the whole is with p (2 - p). Nothing is subtracted from 1, so tiny chances stay precise. */
double sampling_chance(uint64_t size, uint64_t interval)
{
    if (interval == 0 || size / interval >= 40)
        return 1;
    double x = (double)size / (double)interval;
    int halvings = 0;
    for (; x > 1.0 / 64; halvings++)
        x /= 2;
    double chance = 0;
    for (int k = 8; k >= 1; k--)
        chance = x / k * (1 - chance);
    for (; halvings > 0; halvings--)
        chance *= 2 - chance;
    return chance;
}
