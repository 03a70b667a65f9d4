/* Columns of address, id, type and size, cut into blocks.
 *
 * The directory's blocks are in address order and do not overlap. Objects born since the last
 * collection wait in per-thread nurseries, in allocation order. A collection reads only the
 * nurseries and the blocks that reach into a collected bound, so its cost follows the young objects
 * and not the old heap. */
#ifndef PROFILERS_SIDE_TABLE_TABLE_H
#define PROFILERS_SIDE_TABLE_TABLE_H

#include "profilers/range_log.h"
#include "profilers/side_table/nursery.h"

enum { BLOCK_ROWS = 256 };

/* Allocated apart from the rest so that identity is counted apart. */
struct descriptions {
    hl_class_id type[BLOCK_ROWS];
    uint64_t bytes[BLOCK_ROWS];
};

struct block {
    uint32_t count;
    uint32_t readers; /* during a merge: runs that have yet to be copied out of it */
    struct descriptions *described;
    hl_address address[BLOCK_ROWS];
    hl_id id[BLOCK_ROWS];
};

struct directory_entry {
    hl_address first, last;
    struct block *block;
    uint32_t count; /* the block's, so that a collection need not touch an old one */
};

typedef VEC(struct directory_entry) directory;

struct side_table {
    struct range_log log;
    directory blocks;
    _Atomic(struct nursery *) nurseries;
    _Atomic hl_id ids_taken;
};

static inline struct birth row_of(const struct block *block, size_t row)
{
    return (struct birth){block->address[row], block->id[row], block->described->type[row],
                          block->described->bytes[row]};
}

/* The block must have room. */
static inline void block_append(struct block *block, struct birth birth)
{
    uint32_t row = block->count++;
    block->address[row] = birth.address;
    block->id[row] = birth.id;
    block->described->type[row] = birth.type;
    block->described->bytes[row] = birth.bytes;
}

struct block *block_new(struct hl_env *env);
void block_free(struct hl_env *env, struct block *block);

/* Applies the closed log and reports the deaths. On failure the table is fit only to destroy. */
hl_status side_table_merge(struct side_table *table, struct hl_env *env);

#endif
