#include "base/meter.h"

/* Threads that race here can together pass the limit by their last requests. */
static bool admits(struct meter *meter, uint64_t bytes)
{
    while (meter->whole)
        meter = meter->whole;
    if (meter->limit == 0 || meter->bytes + bytes <= meter->limit)
        return true;
    meter->exceeded(meter->user);
    return false;
}

static void count(struct meter *meter, uint64_t bytes)
{
    for (; meter; meter = meter->whole) {
        uint64_t now = atomic_fetch_add(&meter->bytes, bytes) + bytes;
        uint64_t peak = atomic_load(&meter->peak);
        while (now > peak && !atomic_compare_exchange_weak(&meter->peak, &peak, now)) {
        }
    }
}

bool meter_add(struct meter *meter, uint64_t bytes)
{
    if (!admits(meter, bytes))
        return false;
    count(meter, bytes);
    return true;
}

void meter_subtract(struct meter *meter, uint64_t bytes)
{
    for (; meter; meter = meter->whole)
        atomic_fetch_sub(&meter->bytes, bytes);
}

static void *metered_resize(void *user, void *block, size_t old_size, size_t new_size)
{
    struct meter *meter = user;
    if (new_size > old_size && !admits(meter, new_size - old_size))
        return NULL;
    void *resized = meter->source->resize(meter->source->user, block, old_size, new_size);
    if (new_size > 0 && !resized)
        return NULL;
    if (new_size > old_size)
        count(meter, new_size - old_size);
    else
        meter_subtract(meter, old_size - new_size);
    return resized;
}

void meter_init(struct meter *meter, const struct hl_allocator *source, struct meter *whole)
{
    *meter = (struct meter){
        .allocator = {sizeof meter->allocator, metered_resize, meter},
        .source = source,
        .whole = whole,
    };
}
