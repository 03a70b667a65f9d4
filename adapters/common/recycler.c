#include "adapters/common/recycler.h"

#include "base/memory.h"

#include <stdbool.h>

static bool is_recycled(size_t size)
{
    return size >= RECYCLER_SMALLEST && size <= RECYCLER_LARGEST;
}

/* What the source is asked for, so that any kept block of a list serves any request for it. */
static size_t real_size(size_t size)
{
    return is_recycled(size) ? round_up(size, RECYCLER_STEP) : size;
}

static void *reuse(struct recycler *self, size_t size)
{
    void **list = &self->kept[size / RECYCLER_STEP];
    pthread_mutex_lock(&self->lock);
    void **block = *list;
    if (block) {
        *list = *block;
        self->room += size;
    }
    pthread_mutex_unlock(&self->lock);
    return block;
}

static bool keep(struct recycler *self, void **block, size_t size)
{
    void **list = &self->kept[size / RECYCLER_STEP];
    pthread_mutex_lock(&self->lock);
    bool fits = size <= self->room;
    if (fits) {
        *block = *list;
        *list = block;
        self->room -= size;
    }
    pthread_mutex_unlock(&self->lock);
    return fits;
}

/* A block that changes its size draws on the lists too. Otherwise it would only ever add to them.
 */
static void *resize(void *user, void *block, size_t old_size, size_t new_size)
{
    struct recycler *self = user;
    old_size = real_size(old_size);
    new_size = real_size(new_size);
    if (block && old_size == new_size)
        return block;
    void *reused = is_recycled(new_size) ? reuse(self, new_size) : NULL;
    if (new_size > 0 && !reused)
        return self->source->resize(self->source->user, block, old_size, new_size);
    if (block && reused)
        memcpy(reused, block, min_u64(old_size, new_size));
    if (block && !(is_recycled(old_size) && keep(self, block, old_size)))
        memory_free(self->source, block, old_size);
    return reused;
}

void recycler_init(struct recycler *recycler, const struct hl_allocator *source, size_t most_bytes)
{
    *recycler = (struct recycler){
        .allocator = {sizeof recycler->allocator, resize, recycler},
        .source = source,
        .room = most_bytes,
    };
    pthread_mutex_init(&recycler->lock, NULL);
}

void recycler_destroy(struct recycler *recycler)
{
    for (size_t size = RECYCLER_SMALLEST; size <= RECYCLER_LARGEST; size += RECYCLER_STEP)
        for (void *block; (block = reuse(recycler, size));)
            memory_free(recycler->source, block, size);
    pthread_mutex_destroy(&recycler->lock);
}
