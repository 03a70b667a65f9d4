/* The first half of a collection: a merge of rows against ranges, one batch at a time. Survivors
 * gather in a draft of the tile that they land in, which is packed when one lands elsewhere. A
 * block is freed as soon as it is read, so the table is never held twice.
 *
 * A copying collector sends each survivor somewhere else, which would make a block for every one.
 * So its survivors wait in a draft for each tile (landing.h), and are packed at the end. */
#include "base/sort.h"
#include "profilers/side_table/landing.h"

enum { DEATHS_AT_A_TIME = 256, RUNS_AHEAD = 2, FEW_PIECES = 16, KNOWN_LABEL_BITS = 11 };

/* The catalogue of kinds is copied to the cache unless it has more than this many for each run. */
enum { KINDS_WORTH_LEARNING = 8 };

/* A cache in front of the catalogue of kinds. Inverted, so that zeros match no label. */
struct known_labels {
    uint64_t inverted[1 << KNOWN_LABEL_BITS];
    uint32_t kinds[1 << KNOWN_LABEL_BITS];
};

struct sieve {
    struct batch batch;
    struct id_table *table;
    struct table_report *report;
    block_list *loose;
    uint64_t tile; /* that the batch and the pieces belong to */
    piece_list pieces;
    const struct piece *resume; /* where the last batch ended, or NULL in a new tile */
    uint16_t last_place;
    bool reorders; /* some of the pieces land out of order */
    bool failed;   /* memory ran out */
    struct draft draft;
    struct draft unmoved; /* one batch's survivors, on their way to the landing */
    struct landing landing;
    struct known_labels known;
    size_t death_count;
    uint64_t deaths[DEATHS_AT_A_TIME + BATCH_ROWS + WINDOW];
};

static void publish_deaths(struct sieve *sieve)
{
    if (sieve->death_count > 0)
        sieve->report->died(sieve->report->user, sieve->deaths, sieve->death_count);
    sieve->death_count = 0;
}

/* Their ids are already in place. */
static void add_deaths(struct sieve *sieve, size_t count)
{
    sieve->death_count += count;
    if (sieve->death_count > DEATHS_AT_A_TIME)
        publish_deaths(sieve);
}

bool pack_loose(struct id_table *table, struct draft *draft, block_list *loose,
                struct table_report *report)
{
    struct block block;
    bool ok = draft->count == 0 || (table->kernels->pack(draft, table->memory, &block) &&
                                    block_hand_over(block, loose, table->memory));
    report->touched += draft->count;
    draft->count = 0;
    return ok;
}

static void seal_draft(struct sieve *sieve)
{
    sieve->failed |= !pack_loose(sieve->table, &sieve->draft, sieve->loose, sieve->report);
}

static void enter_tile(struct sieve *sieve, uint64_t tile)
{
    if (sieve->tile == tile)
        return;
    sieve->failed |=
        !journal_pieces(&sieve->table->journal, tile, &sieve->pieces, &sieve->reorders);
    sieve->resume = NULL;
    sieve->tile = tile;
}

static size_t slot_of(uint64_t label)
{
    return label * UINT64_C(0x9E3779B97F4A7C15) >> (64 - KNOWN_LABEL_BITS);
}

/* One pass in order costs less than the misses that it saves. Of kinds that share a slot, the one
 * that was met first stays, since it is likely to be the commoner. */
static void learn_labels(struct sieve *sieve, size_t most)
{
    const struct kinds *kinds = &sieve->table->kinds;
    uint32_t count = kinds_count(kinds);
    for (uint32_t number = count <= most ? count : 0; number-- > 0;) {
        struct kind kind = kind_numbered(kinds, number);
        if (!has_label(kind))
            continue;
        uint64_t label = kind.type << LABEL_TYPE_SHIFT | kind.bytes;
        sieve->known.inverted[slot_of(label)] = ~label;
        sieve->known.kinds[slot_of(label)] = number;
    }
}

static uint32_t look_up_kind(struct sieve *sieve, const struct run *run, size_t row)
{
    uint32_t kind = kind_number(&sieve->table->kinds, run_kind(run, row));
    sieve->failed |= kind == NO_KIND;
    return kind;
}

/* Gives kinds to the draft's rows from `first` on, which came from this run. */
static void number_kinds(struct sieve *sieve, const struct run *run, const struct draft *draft,
                         size_t first)
{
    const uint64_t *ids = draft->ids, *labels = run->labels;
    uint64_t first_id = run->first_id;
    uint32_t *kinds = draft->kinds;
    size_t at = first, end = draft->count;
    for (; run->outsized && at < end; at++)
        kinds[at] = look_up_kind(sieve, run, ids[at] - first_id);
    for (struct known_labels *known = &sieve->known; at < end; at++) {
        uint64_t label = labels[ids[at] - first_id];
        size_t slot = slot_of(label);
        if (__builtin_expect(known->inverted[slot] != ~label, 0)) {
            known->inverted[slot] = ~label;
            known->kinds[slot] = look_up_kind(sieve, run, ids[at] - first_id);
        }
        kinds[at] = known->kinds[slot];
    }
}

/* `run` is NULL if the batch is from a block. */
static void sift_batch(struct sieve *sieve, const struct run *run)
{
    const struct batch *batch = &sieve->batch;
    const struct hl_allocator *allocator = sieve->table->memory.identity;
    struct draft *draft = sieve->reorders ? &sieve->unmoved : &sieve->draft;
    sieve->unmoved.tile = sieve->tile;
    sieve->unmoved.count = 0;
    if (!draft_reserve(draft, allocator, batch->count)) {
        sieve->failed = true;
        return;
    }
    bool follows_on = sieve->resume && batch->places[0] > sieve->last_place;
    const struct piece *first_piece =
        follows_on ? sieve->resume : piece_reaching(&sieve->pieces, batch->places[0]);
    struct division division = {sieve->tile, first_piece, 0, sieve->deaths + sieve->death_count,
                                .shift_mask = sieve->reorders ? 0 : UINT64_MAX};
    for (;;) {
        size_t first = draft->count;
        sieve->table->kernels->divide(&division, batch, draft);
        if (run)
            number_kinds(sieve, run, draft, first);
        if (division.row == batch->count)
            break;
        seal_draft(sieve);
        draft->tile =
            tile_of(address_at(sieve->tile, batch->places[division.row]) + division.piece->shift);
    }
    if (sieve->reorders)
        sieve->failed |= !landing_add(&sieve->landing, allocator, draft, first_piece);
    sieve->resume = division.piece - 1;
    sieve->last_place = batch->places[batch->count - 1];
    sieve->report->touched += batch->count;
    add_deaths(sieve, (size_t)(division.dead - sieve->deaths) - sieve->death_count);
}

/* Takes the block over. One whose places all stay the same is not even read. */
static void sift_block(struct sieve *sieve, struct block block)
{
    struct id_table *table = sieve->table;
    const struct piece *piece = piece_reaching(&sieve->pieces, place_of(block.start));
    sieve->report->touched++;
    if (piece_first(*piece) <= place_of(block.start) && piece_last(*piece) >= block.last &&
        piece->shift % TILE_BYTES == 0) {
        block.start += piece->shift;
        sieve->failed |= !block_hand_over(block, sieve->loose, table->memory);
        return;
    }
    for (size_t anchor = 0; anchor < block.anchor_count && !sieve->failed;) {
        anchor = table->kernels->unpack(&block, anchor, &sieve->batch);
        sift_batch(sieve, NULL);
    }
    block_free(&block, table->memory);
}

static bool list_collected_tiles(const struct id_table *table, tile_list *tiles)
{
    const stretch_list *bounds = &table->journal.collected;
    for (size_t i = 0; i < bounds->count; i++)
        if (!directory_list(&table->directory, bounds->items[i].start, bounds->items[i].last,
                            table->memory.identity, tiles))
            return false;
    return vec_sort(table->memory.identity, tiles);
}

static void sift_collected_tiles(struct sieve *sieve)
{
    struct directory *directory = &sieve->table->directory;
    tile_list tiles = {0};
    sieve->failed |= !list_collected_tiles(sieve->table, &tiles);
    for (size_t i = 0; i < tiles.count && !sieve->failed; i++) {
        const struct block *next =
            i + 1 < tiles.count ? directory_find(directory, tiles.items[i + 1]) : NULL;
        if (next) {
            prefetch_bytes(next->identity, block_identity_size(next));
            prefetch_bytes(next->kinds, block_kinds_size(next));
        }
        enter_tile(sieve, tiles.items[i]);
        /* A tile that several bounds reach is listed as often, and found only the first time. */
        if (!sieve->failed && directory_find(directory, sieve->tile))
            sift_block(sieve, directory_take(directory, sieve->tile));
    }
    vec_free(sieve->table->memory.identity, &tiles);
}

typedef VEC(struct run) run_list;

/* The runs of all threads in address order, which is the order that survivors keep. */
static bool list_runs(const struct id_table *table, run_list *runs)
{
    size_t total = 0;
    for (struct nursery *nursery = table->nurseries; nursery; nursery = nursery->next) {
        if (!nursery_close_run(nursery))
            return false;
        total += nursery->runs.count;
    }
    if (!vec_reserve(table->memory.identity, runs, total) || !runs->items)
        return total == 0;
    for (const struct nursery *nursery = table->nurseries; nursery; nursery = nursery->next)
        for (size_t i = 0; i < nursery->runs.count; i++)
            runs->items[runs->count++] = nursery->runs.items[i];
    return vec_sort(table->memory.identity, runs);
}

/* Whether the run is known to have no survivor. Where a tile has many pieces that is unlikely, and
 * not worth a search. */
static bool has_died_whole(const struct sieve *sieve, const struct run *run)
{
    return tile_of(run->start) == sieve->tile && sieve->pieces.count <= FEW_PIECES &&
           piece_first(*piece_reaching(&sieve->pieces, place_of(run->start))) > run->last;
}

/* The batch's ids must already count from 0. */
static void sift_run(struct sieve *sieve, const struct run *run)
{
    struct batch *batch = &sieve->batch;
    enter_tile(sieve, tile_of(run->start));
    if (sieve->failed)
        return;
    if (has_died_whole(sieve, run)) {
        sieve->table->kernels->count_from(run->first_id, run->count,
                                          sieve->deaths + sieve->death_count);
        add_deaths(sieve, run->count);
        sieve->report->touched += run->count;
    } else {
        memcpy(batch->places, run->places, run->count * sizeof *run->places);
        batch->places[run->count] = NO_PLACE;
        batch->count = run->count;
        batch->id_base = run->first_id;
        sift_batch(sieve, run);
    }
}

static void sift_nurseries(struct sieve *sieve)
{
    run_list runs = {0};
    sieve->failed |= !list_runs(sieve->table, &runs);
    for (uint32_t row = 0; row < BATCH_ROWS; row++)
        sieve->batch.ids[row] = row;
    learn_labels(sieve, runs.count * KINDS_WORTH_LEARNING);
    for (size_t i = 0; i < runs.count && !sieve->failed; i++) {
        if (i + RUNS_AHEAD < runs.count && !has_died_whole(sieve, &runs.items[i + RUNS_AHEAD])) {
            struct run coming = runs.items[i + RUNS_AHEAD];
            prefetch_bytes(coming.places, coming.count * sizeof *coming.places);
            prefetch_bytes(coming.labels, coming.count * sizeof *coming.labels);
        }
        sift_run(sieve, &runs.items[i]);
    }
    vec_free(sieve->table->memory.identity, &runs);
}

bool sift_survivors(struct id_table *table, bool with_nurseries, block_list *loose,
                    struct table_report *report)
{
    struct sieve sieve = {.table = table, .report = report, .loose = loose, .tile = UINT64_MAX};
    sift_collected_tiles(&sieve);
    if (with_nurseries)
        sift_nurseries(&sieve);
    seal_draft(&sieve);
    sieve.failed |= !landing_close(&sieve.landing, table, loose, report);
    publish_deaths(&sieve);
    draft_free(&sieve.unmoved, table->memory.identity);
    draft_free(&sieve.draft, table->memory.identity);
    vec_free(table->memory.identity, &sieve.pieces);
    return !sieve.failed;
}
