/* The second half of a collection: loose blocks join those already in their tile.
 *
 * Nearly always they do not overlap and are kept as they are. Where survivors landed between other
 * objects, the blocks concerned are merged row by row. Neighbours that fit into one block are
 * joined as well, so that a tile's blocks stay at least half full on average. */
#include "base/sort.h"
#include "profilers/side_table/phases.h"

/* A block that is being merged, at its next row. */
struct reader {
    struct block block;
    struct row row;
    uint16_t number, next_anchor;
};

struct settler {
    struct id_table *table;
    uint64_t tile;
    loose_list arrivals;        /* all the blocks of the tile, by address */
    VEC(struct reader) readers; /* a heap, with the lowest address first */
    loose_list settled;
    tile_list new_tiles;
    struct pen pen;
    struct packer packer;
};

static void read_row(struct reader *reader, uint64_t tile)
{
    const struct block *block = &reader->block;
    if (reader->next_anchor < block->anchor_count &&
        anchor_row(block->anchors[reader->next_anchor]) == reader->number) {
        uint64_t anchor = block->anchors[reader->next_anchor++];
        reader->row.address = address_at(tile, anchor_place(block, anchor));
        reader->row.id = anchor_id(block, anchor);
    }
    packed_step step = block_steps(block)[reader->number];
    reader->row.address = address_at(reader->row.address, step & UINT8_MAX);
    reader->row.id += step >> 8;
    reader->row.kind = block_kind(block, reader->number);
}

/* Takes the block over. */
static void start_reading(struct settler *settler, struct block block)
{
    struct reader reader = {.block = block};
    read_row(&reader, settler->tile);
    if (!vec_push(settler->table->memory.identity, &settler->readers, reader)) {
        block_free(&block, settler->table->memory);
        settler->packer.failed = true;
        return;
    }
    struct reader *heap = settler->readers.items;
    size_t at = settler->readers.count - 1;
    for (; at > 0 && heap[(at - 1) / 2].row.address > reader.row.address; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = reader;
}

static void sink_first(struct reader *heap, size_t count)
{
    for (size_t at = 0, child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && heap[child + 1].row.address < heap[child].row.address;
        if (heap[at].row.address <= heap[child].row.address)
            return;
        struct reader lower = heap[child];
        heap[child] = heap[at];
        heap[at] = lower;
    }
}

/* Packs the rows of the blocks being read, in order, as far as `limit`. */
static void merge_up_to(struct settler *settler, uint64_t limit)
{
    struct reader *first = settler->readers.items;
    while (settler->readers.count > 0 && first->row.address <= limit) {
        pack_row(&settler->packer, &settler->pen, first->row);
        if (++first->number < first->block.count) {
            read_row(first, settler->tile);
        } else {
            block_free(&first->block, settler->table->memory);
            *first = settler->readers.items[--settler->readers.count];
        }
        sink_first(first, settler->readers.count);
    }
}

/* `next` is the tile's next block, or NULL. */
static bool can_stay_whole(const struct settler *settler, const struct block *block,
                           const struct block *next)
{
    if ((next && next->first <= block->last) ||
        (settler->readers.count > 0 &&
         place_of(settler->readers.items->row.address) <= block->last))
        return false;
    if (settler->pen.count > 0 && settler->pen.count + block->count <= MAX_ROWS)
        return false;
    return !next || block->count + next->count > MAX_ROWS;
}

/* Takes over all the arrivals. */
static void merge_arrivals(struct settler *settler)
{
    const struct loose_block *arrivals = settler->arrivals.items;
    for (size_t i = 0, count = settler->arrivals.count; i < count; i++) {
        merge_up_to(settler, arrivals[i].start);
        if (can_stay_whole(settler, &arrivals[i].block,
                           i + 1 < count ? &arrivals[i + 1].block : NULL)) {
            packer_flush(&settler->packer, &settler->pen);
            packer_adopt(&settler->packer, arrivals[i]);
        } else {
            start_reading(settler, arrivals[i].block);
        }
    }
    merge_up_to(settler, UINT64_MAX);
    packer_flush(&settler->packer, &settler->pen);
    settler->arrivals.count = 0;
}

/* The tile's entry, in the directory or among the new ones. NULL if memory ran out. */
static struct tile *find_or_add_tile(struct settler *settler)
{
    tile_list *tiles = &settler->table->tiles, *added = &settler->new_tiles;
    size_t after = vec_count_up_to(tiles, settler->tile);
    if (after > 0 && tiles->items[after - 1].start == settler->tile)
        return &tiles->items[after - 1];
    const struct hl_allocator *allocator = settler->table->memory.identity;
    if (vec_reserve(allocator, tiles, tiles->count + added->count + 1) &&
        vec_push(allocator, added, ((struct tile){settler->tile, NULL, 0})))
        return &added->items[added->count - 1];
    return NULL;
}

/* Takes the tile's blocks and the given ones over, unless it fails. */
static bool gather_arrivals(struct settler *settler, struct tile *tile,
                            const struct loose_block *loose, size_t count)
{
    size_t total = tile->count + count;
    if (!vec_reserve(settler->table->memory.identity, &settler->arrivals, total))
        return false;
    for (size_t out = 0, old = 0; out < total; out++) {
        bool from_tile =
            old < tile->count &&
            (out - old == count || tile->blocks[old].first <= loose[out - old].block.first);
        settler->arrivals.items[out] =
            from_tile ? loosen(tile->start, tile->blocks[old]) : loose[out - old];
        old += from_tile;
    }
    settler->arrivals.count = total;
    tile_vacate(tile, settler->table->memory);
    return true;
}

static void house_settled(struct settler *settler, struct tile *tile)
{
    struct table_memory memory = settler->table->memory;
    size_t count = settler->settled.count;
    tile->blocks = count ? memory_take(memory.identity, count * sizeof *tile->blocks) : NULL;
    for (size_t i = 0; i < count; i++) {
        if (tile->blocks)
            tile->blocks[tile->count++] = settler->settled.items[i].block;
        else
            block_free(&settler->settled.items[i].block, memory);
    }
    settler->packer.failed |= !tile->blocks;
    settler->settled.count = 0;
}

/* Drops the empty tiles and merges in the new ones, for which there is room. */
static void update_directory(tile_list *tiles, const tile_list *added)
{
    size_t kept = 0;
    while (kept < tiles->count && tiles->items[kept].count > 0)
        kept++;
    for (size_t i = kept; i < tiles->count; i++)
        if (tiles->items[i].count > 0)
            tiles->items[kept++] = tiles->items[i];
    tiles->count = kept + added->count;
    for (size_t left = added->count; left > 0; left--) {
        struct tile tile = added->items[left - 1];
        size_t below = count_up_to(tiles->items, kept, sizeof tile, tile.start);
        memmove(tiles->items + below + left, tiles->items + below, (kept - below) * sizeof tile);
        tiles->items[below + left - 1] = tile;
        kept = below;
    }
}

bool settle_blocks(struct id_table *table, loose_list *loose, struct table_report *report)
{
    const struct hl_allocator *allocator = table->memory.identity;
    if (!vec_sort(allocator, loose))
        return false;
    struct settler settler = {.table = table};
    packer_init(&settler.packer, table->memory, &settler.settled);
    size_t done = 0;
    for (size_t end = 0; done < loose->count && !settler.packer.failed; done = end) {
        settler.tile = tile_of(loose->items[done].start);
        while (end < loose->count && tile_of(loose->items[end].start) == settler.tile)
            end++;
        struct tile *tile = find_or_add_tile(&settler);
        if (!tile || !gather_arrivals(&settler, tile, loose->items + done, end - done))
            break;
        report->touched += settler.arrivals.count;
        merge_arrivals(&settler);
        house_settled(&settler, tile);
    }
    loose->count -= done;
    if (loose->count > 0)
        memmove(loose->items, loose->items + done, loose->count * sizeof *loose->items);
    update_directory(&table->tiles, &settler.new_tiles);
    vec_free(allocator, &settler.arrivals);
    vec_free(allocator, &settler.readers);
    vec_free(allocator, &settler.settled);
    vec_free(allocator, &settler.new_tiles);
    report->touched += 2 * settler.packer.rows_written; /* each was read as well */
    return loose->count == 0 && !settler.packer.failed;
}
