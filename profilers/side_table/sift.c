/* The first half of a collection: a merge of rows against ranges, one block or run at a time.
 *
 * Ranges are often two or three objects long, and a loop over each would mispredict its end. So the
 * loop over ranges only lists row numbers, a window at a time and without a branch, and two long
 * loops then deal with the dead and the living. A block is freed as soon as it is read. */
#include "base/sort.h"
#include "profilers/side_table/phases.h"

/* A block in the middle of a range is moved whole only if the range goes on for this many times its
 * length, because doing so cuts short the block being packed. */
enum { WORTH_MOVING_WHOLE = 2 };

enum { DEATHS_AT_A_TIME = 512, RUNS_AHEAD = 2, KNOWN_LABEL_BITS = 9 };

/* Which rows of a block or run died, and how far each of the others moved. */
struct fates {
    size_t dead_count, living_count;
    uint8_t dead[MAX_ROWS + ROW_WINDOW], living[MAX_ROWS + ROW_WINDOW];
    uint8_t shift_of_living[MAX_ROWS + ROW_WINDOW]; /* an index into `shifts` */
    uint64_t shifts[MAX_ROWS + 1];
};

/* A cache in front of the catalogue of kinds. Inverted, so that zeros match no label. */
struct known_label {
    uint64_t inverted;
    uint32_t kind;
};

struct sieve {
    struct id_table *table;
    struct table_report *report;
    uint64_t tile; /* that the pieces belong to */
    piece_list pieces;
    bool failed;
    struct pen pen;
    struct packer packer;
    struct fates fates;
    struct rows rows;
    struct known_label known_labels[1 << KNOWN_LABEL_BITS];
    size_t death_count;
    uint64_t deaths[DEATHS_AT_A_TIME + MAX_ROWS];
};

typedef uint8_t byte_vector __attribute__((vector_size(16)));

/* Writes `first`, `first + rise` and so on: at least `count` of them, in whole windows. */
static inline void write_series(uint8_t *to, size_t first, uint8_t rise, size_t count)
{
    const byte_vector lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    byte_vector next = lanes * rise + (uint8_t)first;
    const uint8_t *end = to + count;
    do {
        for (size_t i = 0; i < ROW_WINDOW / sizeof next; i++, to += sizeof next) {
            memcpy(to, &next, sizeof next);
            next += (uint8_t)(rise * sizeof next);
        }
    } while (to < end);
}

/* The first piece that does not end before this place. */
static size_t piece_reaching(const piece_list *pieces, uint16_t place)
{
    size_t after = vec_count_up_to(pieces, (uint64_t)place << 16 | UINT16_MAX);
    return after - (after > 0 && piece_last(pieces->items[after - 1]) >= place);
}

/* Calls dead whatever is in no piece. */
static void decide_fates(struct fates *fates, const piece_list *pieces, const uint16_t *places,
                         size_t count)
{
    const struct piece *items = pieces->items;
    size_t row = 0, living = 0, shifts = 0, piece_count = pieces->count;
    int last_place = places[count - 1];
    for (size_t at = piece_reaching(pieces, places[0]); at < piece_count && row < count; at++) {
        struct piece piece = items[at];
        if (piece_first(piece) > last_place)
            break;
        size_t begin = first_row_above(places, row, piece_first(piece) - 1);
        size_t end = piece_last(piece) < last_place
                         ? first_row_above(places, row, piece_last(piece))
                         : count;
        write_series(fates->dead + (row - living), row, 1, begin - row);
        write_series(fates->living + living, begin, 1, end - begin);
        write_series(fates->shift_of_living + living, shifts, 0, end - begin);
        fates->shifts[shifts] = piece.shift;
        shifts += end > begin;
        living += end - begin;
        row = end;
    }
    write_series(fates->dead + (row - living), row, 1, count - row);
    fates->living_count = living;
    fates->dead_count = count - living;
}

/* Brings back the rows that were called dead but lie outside every collected bound. They follow the
 * other survivors out of order, which the packer allows. */
static void spare_uncollected(struct sieve *sieve, const uint16_t *places)
{
    struct fates *fates = &sieve->fates;
    size_t dead = 0, living = fates->living_count;
    uint8_t unmoved = living ? (uint8_t)(fates->shift_of_living[living - 1] + 1) : 0;
    for (size_t i = 0; i < fates->dead_count; i++) {
        uint8_t row = fates->dead[i];
        uint64_t address = address_at(sieve->tile, places[row]);
        if (journal_coverage(&sieve->table->journal, address, address) != COLLECTED_NOWHERE) {
            fates->dead[dead++] = row;
        } else {
            fates->shifts[unmoved] = 0;
            fates->shift_of_living[living] = unmoved;
            fates->living[living++] = row;
        }
    }
    fates->dead_count = dead;
    fates->living_count = living;
}

static void publish_deaths(struct sieve *sieve)
{
    if (sieve->death_count > 0)
        sieve->report->died(sieve->report->user, sieve->deaths, sieve->death_count);
    sieve->death_count = 0;
}

/* Decides the fates of some rows, and returns where the caller is to write the ids of the dead. */
static uint64_t *judge_rows(struct sieve *sieve, const uint16_t *places, size_t count,
                            enum coverage coverage)
{
    decide_fates(&sieve->fates, &sieve->pieces, places, count);
    if (coverage != COLLECTED_THROUGHOUT)
        spare_uncollected(sieve, places);
    sieve->report->touched += count;
    if (sieve->death_count > DEATHS_AT_A_TIME)
        publish_deaths(sieve);
    sieve->death_count += sieve->fates.dead_count;
    return sieve->deaths + sieve->death_count - sieve->fates.dead_count;
}

static inline uint64_t new_address(const struct sieve *sieve, size_t survivor, uint16_t place)
{
    const struct fates *fates = &sieve->fates;
    return address_at(sieve->tile, place) + fates->shifts[fates->shift_of_living[survivor]];
}

static enum coverage coverage_of(const struct sieve *sieve, uint16_t first, uint16_t last)
{
    return journal_coverage(&sieve->table->journal, address_at(sieve->tile, first),
                            address_at(sieve->tile, last));
}

static void enter_tile(struct sieve *sieve, uint64_t tile)
{
    if (sieve->tile != tile && !journal_pieces(&sieve->table->journal, tile, &sieve->pieces)) {
        sieve->failed = true;
        sieve->pieces.count = 0;
    }
    sieve->tile = tile;
}

static bool has_failed(const struct sieve *sieve)
{
    return sieve->failed || sieve->packer.failed;
}

static void learn_label(struct sieve *sieve, const uint64_t *label, struct known_label *known)
{
    known->kind = kind_number(&sieve->table->kinds, read_label(label));
    known->inverted = *label == OUTSIZED ? 0 : ~*label;
    sieve->failed |= known->kind == NO_KIND;
}

/* Gives the kind of each survivor in turn. */
static void number_kinds(struct sieve *sieve, const uint64_t *labels, uint32_t kinds[])
{
    const struct fates *fates = &sieve->fates;
    for (size_t i = 0, count = fates->living_count; i < count; i++) {
        const uint64_t *label = &labels[fates->living[i]];
        struct known_label *known = &sieve->known_labels[scatter_bits(*label, KNOWN_LABEL_BITS)];
        if (__builtin_expect(known->inverted != ~*label, 0))
            learn_label(sieve, label, known);
        kinds[i] = known->kind;
    }
}

static void sift_run(struct sieve *sieve, struct run run)
{
    const struct fates *fates = &sieve->fates;
    uint64_t *restrict deaths = judge_rows(
        sieve, run.places, run.count, coverage_of(sieve, run.places[0], run.places[run.count - 1]));
    for (size_t i = 0, count = fates->dead_count; i < count; i++)
        deaths[i] = run.first_id + fates->dead[i];
    uint32_t kinds[MAX_ROWS];
    number_kinds(sieve, run.labels, kinds);
    struct pen pen = sieve->pen;
    for (size_t i = 0, count = fates->living_count; i < count; i++) {
        size_t row = fates->living[i];
        pack_row(
            &sieve->packer, &pen,
            (struct row){new_address(sieve, i, run.places[row]), run.first_id + row, kinds[i]});
    }
    sieve->pen = pen;
}

static bool move_whole(struct sieve *sieve, struct block block)
{
    size_t at = piece_reaching(&sieve->pieces, block.first);
    if (at == sieve->pieces.count)
        return false;
    struct piece piece = sieve->pieces.items[at];
    int margin = sieve->pen.count ? WORTH_MOVING_WHOLE * (block.last - block.first) : 0;
    uint64_t first = address_at(sieve->tile, block.first) + piece.shift;
    uint64_t last = address_at(sieve->tile, block.last) + piece.shift;
    if (piece_first(piece) > block.first || piece_last(piece) < block.last + margin ||
        tile_of(first) != tile_of(last))
        return false;
    block.first = place_of(first);
    block.last = place_of(last);
    packer_flush(&sieve->packer, &sieve->pen);
    packer_adopt(&sieve->packer, (struct loose_block){first, block});
    return true;
}

/* Takes the block over. */
static void sift_block(struct sieve *sieve, struct block block)
{
    sieve->report->touched++;
    enum coverage coverage = coverage_of(sieve, block.first, block.last);
    if (coverage == COLLECTED_NOWHERE || has_failed(sieve)) {
        packer_adopt(&sieve->packer, loosen(sieve->tile, block));
        return;
    }
    if (move_whole(sieve, block))
        return;
    const struct fates *fates = &sieve->fates;
    const struct rows *rows = &sieve->rows;
    block_unpack(&block, &sieve->rows);
    uint64_t *deaths = judge_rows(sieve, rows->places, block.count, coverage);
    for (size_t i = 0, count = fates->dead_count; i < count; i++)
        deaths[i] = rows->ids[fates->dead[i]];
    struct pen pen = sieve->pen;
    for (size_t i = 0, count = fates->living_count; i < count; i++) {
        size_t row = fates->living[i];
        pack_row(&sieve->packer, &pen,
                 (struct row){new_address(sieve, i, rows->places[row]), rows->ids[row],
                              block_kind(&block, row)});
    }
    sieve->pen = pen;
    block_free(&block, sieve->table->memory);
}

static void sift_collected_tiles(struct sieve *sieve)
{
    struct id_table *table = sieve->table;
    for (size_t i = 0; i < table->journal.collected.count; i++) {
        struct stretch bound = table->journal.collected.items[i];
        size_t at =
            tile_of(bound.start) ? vec_count_up_to(&table->tiles, tile_of(bound.start) - 1) : 0;
        for (; at < table->tiles.count && table->tiles.items[at].start <= bound.last; at++) {
            struct tile *tile = &table->tiles.items[at];
            enter_tile(sieve, tile->start);
            for (size_t block = 0; block < tile->count; block++) {
                if (block + 1 < tile->count)
                    block_prefetch(&tile->blocks[block + 1]);
                sift_block(sieve, tile->blocks[block]);
            }
            tile_vacate(tile, table->memory);
        }
    }
}

/* Takes the runs of all threads in address order, which is the order that survivors keep. */
static void sift_nurseries(struct sieve *sieve)
{
    const struct hl_allocator *allocator = sieve->table->memory.identity;
    VEC(struct run) runs = {0};
    bool ok = true;
    for (const struct nursery *nursery = sieve->table->nurseries; nursery;
         nursery = nursery->next) {
        ok = ok && vec_reserve(allocator, &runs, runs.count + nursery->runs.count);
        for (size_t i = 0; ok && i < nursery->runs.count; i++)
            runs.items[runs.count++] = nursery_run(nursery, i);
    }
    sieve->failed |= !ok || !vec_sort(allocator, &runs);
    for (size_t i = 0; i < runs.count && !has_failed(sieve); i++) {
        if (i + RUNS_AHEAD < runs.count) {
            struct run coming = runs.items[i + RUNS_AHEAD];
            prefetch_bytes(coming.places, coming.count * sizeof *coming.places);
            prefetch_bytes(coming.labels, coming.count * sizeof *coming.labels);
        }
        enter_tile(sieve, tile_of(runs.items[i].start));
        if (!has_failed(sieve))
            sift_run(sieve, runs.items[i]);
    }
    vec_free(allocator, &runs);
}

bool sift_survivors(struct id_table *table, loose_list *loose, struct table_report *report)
{
    struct sieve sieve = {.table = table, .report = report, .tile = UINT64_MAX};
    packer_init(&sieve.packer, table->memory, loose);
    sift_collected_tiles(&sieve);
    sift_nurseries(&sieve);
    packer_flush(&sieve.packer, &sieve.pen);
    publish_deaths(&sieve);
    vec_free(table->memory.identity, &sieve.pieces);
    report->touched += sieve.packer.rows_written;
    return !has_failed(&sieve);
}
