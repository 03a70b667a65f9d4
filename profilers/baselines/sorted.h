/* Plain arrays of address and id, cut into blocks.
 *
 * The directory's blocks are in address order and do not overlap. Objects born since the last
 * collection wait in per-thread nurseries, in allocation order. A collection reads only the
 * nurseries and the blocks that reach into a collected bound. */
#ifndef PROFILERS_BASELINES_SORTED_H
#define PROFILERS_BASELINES_SORTED_H

#include "profilers/baselines/baseline.h"

enum { BLOCK_ROWS = 255 }; /* with its header, a block is 4 KiB */

struct block {
    uint32_t count;
    uint32_t readers;    /* during a merge: runs that have yet to be copied out of it */
    struct block *older; /* in a nursery */
    struct entry rows[BLOCK_ROWS];
};

struct directory_entry {
    hl_address first, last;
    struct block *block;
    uint32_t count; /* the block's, so that passing over a block does not fetch it */
};

typedef VEC(struct directory_entry) directory;

struct nursery {
    struct baseline_thread base;
    struct block *newest;
};

struct side_sorted {
    struct baseline base;
    directory blocks;
};

static inline struct block *block_new(struct hl_env *env)
{
    struct block *block = memory_take(env->host->identity, sizeof *block);
    if (block) {
        block->count = block->readers = 0;
        block->older = NULL;
    }
    return block;
}

static inline void block_free(struct hl_env *env, struct block *block)
{
    memory_free(env->host->identity, block, sizeof *block);
}

/* Applies the closed log and reports the deaths. On failure the table is fit only to destroy. */
bool sorted_merge(struct hl_env *env);

#endif
