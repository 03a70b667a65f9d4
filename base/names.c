#include "base/names.h"

#include "base/random.h"

bool names_intern(const struct hl_allocator *allocator, struct names *names, const char *text,
                  size_t length, uint32_t *index)
{
    /* Texts with equal hashes take successive odd keys. */
    uint64_t key = hash_text(text, length) | 1;
    for (const uint64_t *found; (found = map_find(&names->by_hash, key)); key += 2) {
        const char *known = names->texts.items[*found];
        if (strncmp(known, text, length) == 0 && known[length] == '\0') {
            *index = (uint32_t)*found;
            return true;
        }
    }
    char *copy = memory_take(allocator, length + 1);
    if (!copy || !vec_reserve(allocator, &names->texts, names->texts.count + 1) ||
        !map_put(allocator, &names->by_hash, key, names->texts.count)) {
        memory_free(allocator, copy, length + 1);
        return false;
    }
    memcpy(copy, text, length);
    copy[length] = '\0';
    *index = (uint32_t)names->texts.count;
    names->texts.items[names->texts.count++] = copy;
    return true;
}

void names_free(const struct hl_allocator *allocator, struct names *names)
{
    for (size_t i = 0; i < names->texts.count; i++)
        memory_free(allocator, names->texts.items[i], strlen(names->texts.items[i]) + 1);
    vec_free(allocator, &names->texts);
    map_free(allocator, &names->by_hash);
}
