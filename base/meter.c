#include "base/meter.h"

void meter_add(struct meter *meter, uint64_t bytes)
{
    for (; meter; meter = meter->whole) {
        uint64_t now = atomic_fetch_add(&meter->bytes, bytes) + bytes;
        uint64_t peak = atomic_load(&meter->peak);
        while (now > peak && !atomic_compare_exchange_weak(&meter->peak, &peak, now)) {
        }
    }
}

void meter_subtract(struct meter *meter, uint64_t bytes)
{
    for (; meter; meter = meter->whole)
        atomic_fetch_sub(&meter->bytes, bytes);
}

static void *metered_resize(void *user, void *block, size_t old_size, size_t new_size)
{
    struct meter *meter = user;
    void *resized = meter->source->resize(meter->source->user, block, old_size, new_size);
    if (new_size > 0 && !resized)
        return NULL;
    if (new_size > old_size)
        meter_add(meter, new_size - old_size);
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
