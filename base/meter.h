/* The counting allocator. A meter adds up the bytes asked for, not what malloc rounds them to, so
 * its figures are the same under every allocator. Safe to use from many threads. */
#ifndef BASE_METER_H
#define BASE_METER_H

#include <heaplab/allocator.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Meters nest: bytes counted here also count in `whole`, so a total has a peak of its own. */
struct meter {
    struct hl_allocator allocator; /* counts, then forwards to `source` */
    const struct hl_allocator *source;
    struct meter *whole;
    _Atomic uint64_t bytes, peak;
    /* Optional, on the outermost meter: what would pass the limit is refused, after this call. */
    uint64_t limit;
    void (*exceeded)(void *user);
    void *user;
};

/* The meter must not move afterwards. `whole` may be NULL. */
void meter_init(struct meter *meter, const struct hl_allocator *source, struct meter *whole);

/* For memory that comes from somewhere else, such as tag words in the managed heap. False, and
 * nothing is counted, if it would pass the limit. */
bool meter_add(struct meter *meter, uint64_t bytes);
void meter_subtract(struct meter *meter, uint64_t bytes);

#endif
