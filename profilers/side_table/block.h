/* Up to 256 objects of one tile, in address order, at two bytes each for identity.
 *
 * A row holds two steps from the row before: one in place and one in id. Where either does not fit
 * its byte, and at least every ROW_WINDOW rows, an anchor gives both outright. Anchors count from
 * the block's first place and id, so a block that moves as a whole is not rewritten. */
#ifndef PROFILERS_SIDE_TABLE_BLOCK_H
#define PROFILERS_SIDE_TABLE_BLOCK_H

#include "profilers/side_table/nursery.h"

/* Words in the low byte and ids in the high one; 0 in a row that has an anchor. */
typedef uint16_t packed_step;

/* An anchor is, from the top, a place, a row, and an id plus ANCHOR_ID_BIAS. */
enum { ANCHOR_ID_BITS = 41, ANCHOR_PLACE_SHIFT = ANCHOR_ID_BITS + 8 };
#define ANCHOR_ID_BIAS (UINT64_C(1) << (ANCHOR_ID_BITS - 1))

struct block {
    uint64_t first_id;
    uint64_t *anchors;    /* the steps follow them */
    void *kinds;          /* a number for each row, of 16 bits unless `wide` */
    uint16_t first, last; /* places */
    uint16_t count;
    uint16_t anchor_count : 15, wide : 1;
};

/* A block that is not in the directory. */
struct loose_block {
    uint64_t start;
    struct block block;
};

typedef VEC(struct loose_block) loose_list;

/* A block's rows in full. */
struct rows {
    uint16_t places[MAX_ROWS + ROW_WINDOW];
    uint64_t ids[MAX_ROWS + ROW_WINDOW];
};

struct row {
    uint64_t address, id;
    uint32_t kind;
};

static inline uint32_t block_kind(const struct block *block, size_t row)
{
    return block->wide ? ((const uint32_t *)block->kinds)[row]
                       : ((const uint16_t *)block->kinds)[row];
}

static inline const packed_step *block_steps(const struct block *block)
{
    return (const void *)(block->anchors + block->anchor_count);
}

static inline size_t anchor_row(uint64_t anchor)
{
    return (uint8_t)(anchor >> ANCHOR_ID_BITS);
}

static inline unsigned anchor_place(const struct block *block, uint64_t anchor)
{
    return block->first + (unsigned)(anchor >> ANCHOR_PLACE_SHIFT);
}

static inline uint64_t anchor_id(const struct block *block, uint64_t anchor)
{
    return block->first_id + anchor % (2 * ANCHOR_ID_BIAS) - ANCHOR_ID_BIAS;
}

/* The row after the last that counts from this anchor. */
static inline size_t anchor_end(const struct block *block, size_t index)
{
    return index + 1 < block->anchor_count ? anchor_row(block->anchors[index + 1]) : block->count;
}

void block_prefetch(const struct block *block);
void block_unpack(const struct block *block, struct rows *rows);
/* Sets the id and kind if an object starts at this place. */
bool block_find(const struct block *block, uint16_t place, struct row *found);
void block_free(const struct block *block, struct table_memory memory);

/* Packs rows into blocks. Rows may come in any order; one that does not ascend starts a block. */
struct packer {
    struct table_memory memory;
    loose_list *packed;
    bool failed; /* memory ran out, and rows were lost */
    uint64_t rows_written;
    uint64_t start, first_id, tile_last;
    size_t anchor_count, anchor_due; /* the second is a row */
    uint64_t anchors[MAX_ROWS];
    packed_step steps[MAX_ROWS];
    uint32_t kinds[MAX_ROWS];
};

/* Where a packer has got to. Kept apart so that a loop can hold it in registers. */
struct pen {
    uint64_t address, id;
    size_t count;
};

/* Goes with a pen of all zeros. */
void packer_init(struct packer *packer, struct table_memory memory, loose_list *packed);

/* The slow path of pack_row. Returns the row's number, which is 0 if it starts a block. */
size_t packer_anchor(struct packer *packer, size_t count, uint64_t previous, uint64_t address,
                     uint64_t id);

static inline void pack_row(struct packer *packer, struct pen *pen, struct row row)
{
    uint64_t words = (row.address - pen->address) / WORD_BYTES, ids = row.id - pen->id;
    if (__builtin_expect((words | ids) > UINT8_MAX || pen->count == packer->anchor_due ||
                             row.address > packer->tile_last,
                         0)) {
        pen->count = packer_anchor(packer, pen->count, pen->address, row.address, row.id);
        words = ids = 0;
    }
    packer->steps[pen->count] = (packed_step)(words | ids << 8);
    packer->kinds[pen->count] = row.kind;
    *pen = (struct pen){row.address, row.id, pen->count + 1};
}

/* Ends the block in hand, if there is one. */
void packer_flush(struct packer *packer, struct pen *pen);

/* Adds a finished block to the packer's list, or frees it if that fails. */
void packer_adopt(struct packer *packer, struct loose_block loose);

#endif
