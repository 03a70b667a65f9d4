#include "gallery.h"

const struct hl_setting fixed_setting =
    HL_SETTING(SWITCH, "gallery.fixed", "gallery: leave the mistake out", .initial = 0);

void *gallery_resize(struct hl_env *env, void *block, size_t old_size, size_t new_size)
{
    const struct hl_allocator *memory = env->host->memory;
    return block || new_size ? memory->resize(memory->user, block, old_size, new_size) : NULL;
}

void *gallery_grow(struct hl_env *env, void *items, size_t *capacity, size_t wanted, size_t each)
{
    if (wanted <= *capacity)
        return items;
    void *grown = gallery_resize(env, items, *capacity * each, 2 * wanted * each);
    if (!grown) {
        env->host->stop(env, HL_NO_MEMORY, NULL);
        return items;
    }
    *capacity = 2 * wanted;
    return grown;
}
