/* The objects of one tile, in address order, at two bytes each for identity.
 *
 * A row keeps the low byte of its place, and the step in id from the row before. Every so often an
 * anchor gives a row's place and id outright. The rows from one anchor up to the next are at most
 * WINDOW, and span fewer than 256 places, so one vector comparison finds a row by its low byte and
 * one vector sum gives its id. A block is never changed, only replaced. */
#ifndef PROFILERS_SIDE_TABLE_BLOCK_H
#define PROFILERS_SIDE_TABLE_BLOCK_H

#include "base/vec.h"
#include "profilers/side_table/tile.h"

struct block {
    uint64_t start; /* the first object's address */
    void *identity; /* the columns below */
    void *kinds;    /* a number for each row, of 16 bits unless `wide` */
    uint16_t last;  /* a place */
    uint16_t count, anchor_count;
    bool wide;
};

typedef VEC(struct block) block_list;

/* In the order in which they lie. The last is at least a window long, so that a window that starts
 * in any other ends inside the block. */
struct columns {
    uint64_t *anchor_ids;
    uint8_t *low_places;
    uint8_t *id_steps;       /* 0 in a row that has an anchor */
    uint16_t *anchor_places; /* and then NO_PLACE */
    uint16_t *anchor_rows;   /* and then the count */
};

static inline struct columns block_columns(const struct block *block)
{
    struct columns columns = {.anchor_ids = block->identity};
    columns.low_places = (uint8_t *)(columns.anchor_ids + block->anchor_count);
    columns.id_steps = columns.low_places + block->count;
    columns.anchor_places = (void *)(columns.id_steps + block->count);
    columns.anchor_rows = columns.anchor_places + block->anchor_count + 1;
    return columns;
}

static inline size_t block_identity_size(const struct block *block)
{
    size_t anchors = block->anchor_count;
    return anchors * sizeof(uint64_t) + 2 * (size_t)block->count +
           (anchors + 1 + max_u64(anchors + 1, WINDOW)) * sizeof(uint16_t);
}

static inline size_t block_kinds_size(const struct block *block)
{
    return block->count * (block->wide ? sizeof(uint32_t) : sizeof(uint16_t));
}

static inline void block_free(const struct block *block, struct table_memory memory)
{
    memory_free(memory.identity, block->identity, block_identity_size(block));
    memory_free(memory.kinds, block->kinds, block_kinds_size(block));
}

/* Frees the block if the list cannot take it. */
static inline bool block_hand_over(struct block block, block_list *list, struct table_memory memory)
{
    if (vec_push(memory.identity, list, block))
        return true;
    block_free(&block, memory);
    return false;
}

#endif
