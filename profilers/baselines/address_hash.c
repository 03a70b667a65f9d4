#include "profilers/baselines/address_hash.h"

#include "base/random.h"

enum { PREFETCH_DISTANCE = 16 };

/* Scaling instead of masking allows any capacity, and keeps the order of entries across growth. */
static size_t home_of(const struct address_hash *hash, hl_address address)
{
    uint64_t mixed = address * UINT64_C(0x9E3779B97F4A7C15);
    mixed = (mixed ^ mixed >> 32) * UINT64_C(0xBF58476D1CE4E5B9);
    return (size_t)scale_below(mixed, hash->capacity);
}

static struct entry *probe(const struct address_hash *hash, hl_address address)
{
    size_t at = home_of(hash, address);
    while (hash->slots[at].address && hash->slots[at].address != address)
        at = at + 1 < hash->capacity ? at + 1 : 0;
    return &hash->slots[at];
}

void address_hash_insert(struct address_hash *hash, struct hl_env *env, const struct entry *entries,
                         size_t count)
{
    const struct address_hash table = *hash;
    for (size_t i = 0; i < count + PREFETCH_DISTANCE; i++) {
        if (i < count)
            __builtin_prefetch(&table.slots[home_of(&table, entries[i].address)], 1);
        if (i >= PREFETCH_DISTANCE) {
            struct entry entry = entries[i - PREFETCH_DISTANCE];
            struct entry *slot = probe(&table, entry.address);
            hash->count += !slot->address;
            *slot = entry;
        }
    }
    env->touched += count;
}

void address_hash_pack(struct address_hash *hash)
{
    struct entry *slots = hash->slots;
    for (size_t from = 0, to = 0, count = hash->count; to < count; from++) {
        struct entry entry = slots[from];
        slots[to] = entry;
        to += entry.address != 0;
    }
}

/* A new table is half full, and one that is three quarters full at least doubles. */
bool address_hash_reserve(struct address_hash *hash, struct hl_env *env, size_t more)
{
    size_t wanted = hash->count + more;
    if (wanted <= hash->capacity / 4 * 3)
        return true;
    struct address_hash grown = {.capacity = max_u64(2 * wanted + 4, 2 * hash->capacity)};
    grown.slots = memory_zeroed(env->host->identity, grown.capacity * sizeof *grown.slots);
    if (!grown.slots)
        return false;
    address_hash_pack(hash);
    address_hash_insert(&grown, env, hash->slots, hash->count);
    address_hash_free(hash, env);
    *hash = grown;
    return true;
}

hl_id address_hash_find(const struct address_hash *hash, hl_address address)
{
    return hash->count ? probe(hash, address)->id : 0;
}

void address_hash_free(struct address_hash *hash, struct hl_env *env)
{
    memory_free(env->host->identity, hash->slots, hash->capacity * sizeof *hash->slots);
    *hash = (struct address_hash){0};
}
