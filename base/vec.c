#include "base/vec.h"

void *vec_grow(const struct hl_allocator *allocator, void *items, size_t *capacity, size_t wanted,
               size_t item_size)
{
    size_t grown = max_u64(max_u64(wanted, 8), *capacity + *capacity / 2);
    if (grown > SIZE_MAX / item_size)
        return items;
    void *moved =
        allocator->resize(allocator->user, items, *capacity * item_size, grown * item_size);
    if (!moved)
        return items;
    *capacity = grown;
    return moved;
}
