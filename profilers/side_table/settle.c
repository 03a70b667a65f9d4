/* The second half of a collection. Sliding fills one tile after another, so nearly every loose
 * block has its tile to itself and is entered as it is. The others are merged, so one survivor that
 * lands among old objects has their whole block rewritten. */
#include "base/sort.h"
#include "profilers/side_table/table.h"

struct merger {
    struct id_table *table;
    struct table_report *report;
    struct draft draft;
    bool in_order;
};

static bool put_in_order(struct merger *merger)
{
    merger->in_order =
        merger->in_order || draft_sort(&merger->draft, merger->table->memory.identity);
    return merger->in_order;
}

static bool add_block(struct merger *merger, const struct block *block)
{
    struct draft *draft = &merger->draft;
    if (draft->count > 0 && block->count > 0 &&
        place_of(block->start) <= draft->places[draft->count - 1])
        merger->in_order = false;
    merger->report->touched += block->count;
    for (size_t anchor = 0; anchor < block->anchor_count;) {
        struct batch batch;
        anchor = merger->table->kernels->unpack(block, anchor, &batch);
        if (!draft_append(draft, merger->table->memory.identity, &batch))
            return false;
    }
    /* Only ranges that land on each other can overfill a tile, and sorting drops the excess. */
    return draft->count <= TILE_PLACES || put_in_order(merger);
}

/* Frees none of the blocks that it is given. */
static bool merge(struct merger *merger, const struct block *resident, const struct block *arrivals,
                  size_t count, struct block *merged)
{
    merger->draft.tile = tile_of(arrivals->start);
    merger->draft.count = 0;
    merger->in_order = true;
    bool ok = add_block(merger, resident);
    for (size_t i = 0; ok && i < count; i++)
        ok = add_block(merger, &arrivals[i]);
    merger->report->touched += merger->draft.count;
    return ok && put_in_order(merger) &&
           merger->table->kernels->pack(&merger->draft, merger->table->memory, merged);
}

/* Takes the arrivals over, and leaves empty blocks in their place. */
static bool settle_tile(struct merger *merger, struct block *arrivals, size_t count)
{
    struct id_table *table = merger->table;
    struct block resident = directory_take(&table->directory, tile_of(arrivals->start));
    struct block settled = *arrivals;
    bool alone = count == 1 && resident.count == 0;
    bool ok = alone || merge(merger, &resident, arrivals, count, &settled);
    if (ok)
        directory_put(&table->directory, settled);
    block_free(&resident, table->memory);
    for (size_t i = 0; !alone && i < count; i++)
        block_free(&arrivals[i], table->memory);
    memset(arrivals, 0, count * sizeof *arrivals);
    merger->report->touched += count;
    return ok;
}

static size_t end_of_tile(const block_list *loose, size_t at)
{
    uint64_t tile = tile_of(loose->items[at].start);
    while (at < loose->count && tile_of(loose->items[at].start) == tile)
        at++;
    return at;
}

bool settle_blocks(struct id_table *table, block_list *loose, struct table_report *report)
{
    const struct hl_allocator *allocator = table->memory.identity;
    if (!vec_sort(allocator, loose))
        return false;
    size_t new_tiles = 0;
    for (size_t at = 0; at < loose->count; at = end_of_tile(loose, at))
        new_tiles += !directory_find(&table->directory, tile_of(loose->items[at].start));
    bool ok = directory_fit(&table->directory, allocator, new_tiles);
    struct merger merger = {table, report};
    for (size_t at = 0, end; ok && at < loose->count; at = end) {
        end = end_of_tile(loose, at);
        ok = settle_tile(&merger, loose->items + at, end - at);
    }
    draft_free(&merger.draft, allocator);
    return ok;
}
