#include "base/watched_allocator.h"

#include "base/memory.h"

static void *resize_or_note(void *user, void *block, size_t old_size, size_t new_size)
{
    struct watched_allocator *watched = user;
    void *resized = system_allocator.resize(system_allocator.user, block, old_size, new_size);
    if (new_size > 0 && !resized)
        watched->has_refused = true;
    return resized;
}

void watched_allocator_init(struct watched_allocator *watched)
{
    *watched = (struct watched_allocator){{sizeof watched->allocator, resize_or_note, watched}};
}
