#include "profilers/side_table/block.h"

#include "base/sort.h"

static size_t identity_size(const struct block *block)
{
    return block->anchor_count * sizeof *block->anchors + block->count * sizeof(packed_step);
}

static size_t kinds_size(const struct block *block)
{
    return block->count * (block->wide ? sizeof(uint32_t) : sizeof(uint16_t));
}

void block_free(const struct block *block, struct table_memory memory)
{
    memory_free(memory.identity, block->anchors, identity_size(block));
    memory_free(memory.kinds, block->kinds, kinds_size(block));
}

void block_prefetch(const struct block *block)
{
    prefetch_bytes(block->anchors, identity_size(block));
    prefetch_bytes(block->kinds, kinds_size(block));
}

void block_unpack(const struct block *block, struct rows *rows)
{
    const packed_step *steps = block_steps(block);
    for (size_t anchor = 0, row = 0; anchor < block->anchor_count; anchor++) {
        unsigned place = anchor_place(block, block->anchors[anchor]);
        uint64_t id = anchor_id(block, block->anchors[anchor]);
        for (size_t end = anchor_end(block, anchor); row < end; row++) {
            place += steps[row] & UINT8_MAX;
            id += steps[row] >> 8;
            rows->places[row] = (uint16_t)place;
            rows->ids[row] = id;
        }
    }
}

bool block_find(const struct block *block, uint16_t place, struct row *found)
{
    if (place < block->first || place > block->last)
        return false;
    const packed_step *steps = block_steps(block);
    uint64_t offset = (uint64_t)(place - block->first);
    /* Rows are spread about evenly, so their lines can be fetched while the anchors are. */
    size_t guess = (uint32_t)(offset * block->count) / (block->last - block->first + 1U);
    size_t from = guess - min_u64(guess, ROW_WINDOW);
    __builtin_prefetch(block->anchors);
    __builtin_prefetch(steps);
    for (size_t row = from; row <= from + 2 * ROW_WINDOW; row += CACHE_LINE / sizeof *steps) {
        __builtin_prefetch(steps + row);
        __builtin_prefetch((const uint16_t *)block->kinds + row);
    }

    uint64_t key = ((offset + 1) << ANCHOR_PLACE_SHIFT) - 1;
    size_t anchor = count_up_to(block->anchors, block->anchor_count, sizeof key, key) - 1;
    size_t row = anchor_row(block->anchors[anchor]), end = anchor_end(block, anchor);
    unsigned reached = anchor_place(block, block->anchors[anchor]);
    uint64_t id = anchor_id(block, block->anchors[anchor]);
    while (reached < place && ++row < end) {
        reached += steps[row] & UINT8_MAX;
        id += steps[row] >> 8;
    }
    if (reached != place)
        return false;
    found->id = id;
    found->kind = block_kind(block, row);
    return true;
}

void packer_init(struct packer *packer, struct table_memory memory, loose_list *packed)
{
    *packer = (struct packer){.memory = memory, .packed = packed};
}

void packer_adopt(struct packer *packer, struct loose_block loose)
{
    if (loose.block.anchors && loose.block.kinds &&
        vec_push(packer->memory.identity, packer->packed, loose))
        return;
    block_free(&loose.block, packer->memory);
    packer->failed = true;
}

static void fill_block(const struct packer *packer, const struct block *block)
{
    memcpy(block->anchors, packer->anchors, block->anchor_count * sizeof *block->anchors);
    memcpy(block->anchors + block->anchor_count, packer->steps, block->count * sizeof(packed_step));
    if (block->wide) {
        memcpy(block->kinds, packer->kinds, kinds_size(block));
        return;
    }
    uint16_t *narrow = block->kinds;
    for (size_t row = 0, count = block->count; row < count; row++)
        narrow[row] = (uint16_t)packer->kinds[row];
}

static void seal(struct packer *packer, size_t count, uint64_t last)
{
    uint32_t kind_bits = 0;
    for (size_t row = 0; row < count; row++)
        kind_bits |= packer->kinds[row];
    struct block block = {.first_id = packer->first_id,
                          .first = place_of(packer->start),
                          .last = place_of(last),
                          .count = (uint16_t)count,
                          .anchor_count = packer->anchor_count & (2 * MAX_ROWS - 1),
                          .wide = kind_bits > UINT16_MAX};
    block.anchors = memory_take(packer->memory.identity, identity_size(&block));
    block.kinds = memory_take(packer->memory.kinds, kinds_size(&block));
    if (block.anchors && block.kinds)
        fill_block(packer, &block);
    packer_adopt(packer, (struct loose_block){packer->start, block});
    packer->rows_written += count;
    packer->anchor_count = packer->anchor_due = 0;
}

void packer_flush(struct packer *packer, struct pen *pen)
{
    if (pen->count > 0)
        seal(packer, pen->count, pen->address);
    pen->count = 0;
}

size_t packer_anchor(struct packer *packer, size_t count, uint64_t previous, uint64_t address,
                     uint64_t id)
{
    bool fits = count < MAX_ROWS && address >= previous && address <= packer->tile_last &&
                id - packer->first_id + ANCHOR_ID_BIAS < 2 * ANCHOR_ID_BIAS;
    if (count > 0 && !fits) {
        seal(packer, count, previous);
        count = 0;
    }
    if (count == 0) {
        packer->start = address;
        packer->first_id = id;
        packer->tile_last = tile_of(address) + TILE_BYTES - 1;
    }
    packer->anchors[packer->anchor_count++] =
        (address - packer->start) / WORD_BYTES << ANCHOR_PLACE_SHIFT | count << ANCHOR_ID_BITS |
        (id - packer->first_id + ANCHOR_ID_BIAS);
    packer->anchor_due = min_u64(count + ROW_WINDOW, MAX_ROWS);
    return count;
}
