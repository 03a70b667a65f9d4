/* Columns of address, id, type and size, cut into blocks.
 *
 * The directory's blocks are in address order and do not overlap. Objects born since the last
 * collection wait in per-thread nurseries, in allocation order. A collection reads only the
 * nurseries and the blocks that reach into a collected bound, so its cost follows the young objects
 * and not the old heap. */
#ifndef PROFILERS_SIDE_TABLE_TABLE_H
#define PROFILERS_SIDE_TABLE_TABLE_H

#include "profilers/range_log.h"

#include <stdatomic.h>

enum { BLOCK_ROWS = 256 };

/* Allocated apart from the rest so that identity is counted apart. */
struct descriptions {
    hl_class_id type[BLOCK_ROWS];
    uint64_t bytes[BLOCK_ROWS];
};

struct block {
    uint32_t count;
    uint32_t readers;    /* during a merge: runs that have yet to be copied out of it */
    struct block *older; /* in a nursery */
    struct descriptions *described;
    hl_address address[BLOCK_ROWS];
    hl_id id[BLOCK_ROWS];
};

struct directory_entry {
    hl_address first, last;
    struct block *block;
};

typedef VEC(struct directory_entry) directory;

/* Written by its own thread alone, and read by others only while that thread is stopped. */
struct nursery {
    struct block *newest;
    hl_id next_id; /* ids are taken a block's worth at a time */
    struct nursery *next;
};

struct side_table {
    struct range_log log;
    directory blocks;
    _Atomic(struct nursery *) nurseries;
    _Atomic hl_id ids_taken;
};

struct block *block_new(struct hl_env *env);
void block_free(struct hl_env *env, struct block *block);

/* Applies the closed log and reports the deaths. On failure the table is fit only to destroy. */
hl_status side_table_merge(struct side_table *table, struct hl_env *env);

#endif
