/* A hash table from address to id, with linear probing. It is filled in batches, so that the cache
 * misses of one batch overlap, and it is emptied only as a whole. All zeros is an empty one. */
#ifndef PROFILERS_BASELINES_ADDRESS_HASH_H
#define PROFILERS_BASELINES_ADDRESS_HASH_H

#include "profilers/baselines/baseline.h"

struct address_hash {
    struct entry *slots; /* address 0 in an unused one */
    size_t count, capacity;
};

/* Makes room for `more` entries. On failure nothing changes. */
bool address_hash_reserve(struct address_hash *hash, struct hl_env *env, size_t more);
/* There must be room. */
void address_hash_insert(struct address_hash *hash, struct hl_env *env, const struct entry *entries,
                         size_t count);
/* 0 if the address is not there. */
hl_id address_hash_find(const struct address_hash *hash, hl_address address);
/* Moves the entries to the first `count` slots. The table is then fit only to free. */
void address_hash_pack(struct address_hash *hash);
void address_hash_free(struct address_hash *hash, struct hl_env *env);

#endif
