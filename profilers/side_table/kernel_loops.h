/* The kernels' one source. A file that includes this first defines KERNEL, the attributes of every
 * function; LANE_BYTES, the size of a vector register; and four questions about a window:
 *
 *     count_not_above(places, limit)   how many come before the first above the limit
 *     count_before(bytes, value)       how many come before the first with that value
 *     sum_through(steps, last)         the sum of the steps up to and including that one
 *     accumulate(steps, first, ids)    writes `first` plus each such sum
 *
 * Ranges are often two or three objects long, and a loop over their rows would mispredict its end.
 * So rows are copied several at a time, past the end, and the next copy overwrites the excess. */
#include "profilers/side_table/kernels.h"

/* The young die in longer stretches than the old. */
enum { SURVIVORS_AT_A_TIME = 8, OLD_DEAD_AT_A_TIME = 8, YOUNG_DEAD_AT_A_TIME = 24 };
enum { LABELS_AT_A_TIME = 16 };
enum { LANE_WORDS = LANE_BYTES / sizeof(uint64_t) };

typedef uint64_t lane __attribute__((vector_size(LANE_BYTES), aligned(1), may_alias));
typedef uint16_t place_lane
    __attribute__((vector_size(SURVIVORS_AT_A_TIME * sizeof(uint16_t)), aligned(1), may_alias));

KERNEL static inline void copy_lanes(void *to, const void *from, size_t size, uint64_t addend)
{
    for (size_t i = 0; i < size / sizeof(lane); i++)
        ((lane *)to)[i] = ((const lane *)from)[i] + addend;
}

/* The first row from `row` on whose place is above `limit`. */
KERNEL static inline size_t first_above(const uint16_t *places, size_t row, int limit)
{
    size_t passed;
    while (__builtin_expect((passed = count_not_above(places + row, limit)) == WINDOW, 0))
        row += WINDOW;
    return row + passed;
}

KERNEL static bool copy_run(const struct open_run *run, uint16_t *places, uint64_t *labels)
{
    size_t count = run->count;
    lane type_bits = {0}, size_bits = {0};
    for (size_t row = 0; row < count; row += LABELS_AT_A_TIME) {
        /* The next run is written after this one, and its lines can arrive while it fills. */
        __builtin_prefetch(places + row + BATCH_ROWS);
        prefetch_bytes(labels + row + BATCH_ROWS, LABELS_AT_A_TIME * sizeof *labels);
        copy_lanes(places + row, run->places + 1 + row, LABELS_AT_A_TIME * sizeof *places, 0);
        for (size_t i = 0; i < LABELS_AT_A_TIME / LANE_WORDS; i++) {
            lane types = ((const lane *)(run->types + row))[i];
            lane sizes = ((const lane *)(run->sizes + row))[i];
            ((lane *)(labels + row))[i] = types << LABEL_TYPE_SHIFT | sizes;
            type_bits |= types;
            size_bits |= sizes;
        }
    }
    struct kind all = {0};
    for (size_t i = 0; i < LANE_WORDS; i++)
        all = (struct kind){all.type | type_bits[i], all.bytes | size_bits[i]};
    return has_label(all);
}

KERNEL static inline void widen_places(const uint8_t *restrict low_places, uint16_t first,
                                       uint16_t *restrict places)
{
    for (size_t i = 0; i < WINDOW; i++)
        places[i] = (uint16_t)(first + (uint8_t)(low_places[i] - first));
}

KERNEL static inline void widen_kinds(const struct block *block, size_t first, size_t count,
                                      uint32_t *restrict kinds)
{
    if (block->wide) {
        memcpy(kinds, (const uint32_t *)block->kinds + first, count * sizeof *kinds);
        return;
    }
    const uint16_t *narrow = (const uint16_t *)block->kinds + first;
    for (size_t row = 0; row < count; row++)
        kinds[row] = narrow[row];
}

KERNEL static size_t unpack(const struct block *block, size_t anchor, struct batch *restrict batch)
{
    struct columns columns = block_columns(block);
    size_t first = columns.anchor_rows[anchor], row = first, anchors = block->anchor_count;
    for (; anchor < anchors && row - first <= BATCH_ROWS - WINDOW;
         row = columns.anchor_rows[++anchor]) {
        /* Where a collector has reordered objects, nearly every row has an anchor of its own. */
        if (columns.anchor_rows[anchor + 1] == row + 1) {
            batch->places[row - first] = columns.anchor_places[anchor];
            batch->ids[row - first] = columns.anchor_ids[anchor];
            continue;
        }
        widen_places(columns.low_places + row, columns.anchor_places[anchor],
                     batch->places + (row - first));
        accumulate(columns.id_steps + row, columns.anchor_ids[anchor], batch->ids + (row - first));
    }
    batch->count = row - first;
    batch->id_base = 0;
    batch->places[batch->count] = NO_PLACE;
    widen_kinds(block, first, batch->count, batch->kinds);
    return anchor;
}

KERNEL static inline uint64_t *copy_dead(uint64_t *dead, const uint64_t *ids, size_t count,
                                         uint64_t id_base, size_t at_a_time)
{
    copy_lanes(dead, ids, at_a_time * sizeof *ids, id_base);
    for (size_t done = at_a_time; __builtin_expect(done < count, 0); done += at_a_time)
        copy_lanes(dead + done, ids + done, at_a_time * sizeof *ids, id_base);
    return dead + count;
}

KERNEL static void count_from(uint64_t first, size_t count, uint64_t *ids)
{
    lane next;
    for (size_t i = 0; i < LANE_WORDS; i++)
        next[i] = first + i;
    for (size_t row = 0; row < count; row += WINDOW)
        for (size_t i = 0; i < WINDOW / LANE_WORDS; i++, next += (uint64_t)LANE_WORDS)
            ((lane *)(ids + row))[i] = next;
}

KERNEL static inline void copy_some_survivors(const struct draft *draft, size_t to,
                                              const struct batch *batch, size_t row, uint16_t slide,
                                              uint64_t id_base)
{
    *(place_lane *)(draft->places + to) = *(const place_lane *)(batch->places + row) + slide;
    copy_lanes(draft->ids + to, batch->ids + row, SURVIVORS_AT_A_TIME * sizeof *draft->ids,
               id_base);
    if (!id_base)
        copy_lanes(draft->kinds + to, batch->kinds + row,
                   SURVIVORS_AT_A_TIME * sizeof *draft->kinds, 0);
}

KERNEL static inline void copy_survivors(struct draft *draft, const struct batch *batch, size_t row,
                                         size_t end, uint16_t slide, uint64_t id_base)
{
    size_t count = end - row;
    copy_some_survivors(draft, draft->count, batch, row, slide, id_base);
    for (size_t done = SURVIVORS_AT_A_TIME; __builtin_expect(done < count, 0);
         done += SURVIVORS_AT_A_TIME)
        copy_some_survivors(draft, draft->count + done, batch, row + done, slide, id_base);
    draft->count += count;
}

__attribute__((always_inline)) KERNEL static inline void
divide_rows(struct division *division, const struct batch *batch, struct draft *draft,
            uint64_t id_base, size_t dead_at_a_time)
{
    struct division at = *division;
    struct draft to = *draft;
    const uint16_t *places = batch->places;
    size_t count = batch->count;
    int64_t taken = to.count ? to.places[to.count - 1] : -1;
    while (at.row < count) {
        size_t begin = at.row + count_not_above(places + at.row, piece_first(*at.piece) - 1);
        size_t end = at.row + count_not_above(places + at.row, piece_last(*at.piece));
        if (__builtin_expect(end - at.row == WINDOW, 0)) {
            begin = first_above(places, begin, piece_first(*at.piece) - 1);
            end = places[count - 1] <= piece_last(*at.piece)
                      ? count
                      : first_above(places, begin, piece_last(*at.piece));
        }
        int64_t slide = (int64_t)(at.tile - to.tile + (at.piece->shift & at.shift_mask)) >> 3;
        at.dead = copy_dead(at.dead, batch->ids + at.row, begin - at.row, id_base, dead_at_a_time);
        at.row = begin;
        if (begin < end) {
            if (places[begin] + slide <= taken)
                break;
            if (__builtin_expect(places[end - 1] + slide >= TILE_PLACES, 0)) {
                if (places[begin] + slide < TILE_PLACES) {
                    at.row = first_above(places, begin, (int)(TILE_PLACES - 1 - slide));
                    copy_survivors(&to, batch, begin, at.row, (uint16_t)slide, id_base);
                }
                break;
            }
            taken = places[end - 1] + slide;
            copy_survivors(&to, batch, begin, end, (uint16_t)slide, id_base);
            at.row = end;
        }
        at.piece++;
    }
    *division = at;
    draft->count = to.count;
}

KERNEL static void divide(struct division *division, const struct batch *batch, struct draft *draft)
{
    if (batch->id_base)
        divide_rows(division, batch, draft, batch->id_base, YOUNG_DEAD_AT_A_TIME);
    else
        divide_rows(division, batch, draft, 0, OLD_DEAD_AT_A_TIME);
}

/* Where a draft's anchors go. */
struct plan {
    uint8_t id_steps[TILE_PLACES + 1 + WINDOW];
    uint16_t anchor_rows[TILE_PLACES + 1];
};

/* Returns how many there are. Ids differ, so a step of 0 is free to mark one that does not fit. */
KERNEL static inline size_t plan_anchors(const struct draft *draft, struct plan *restrict plan)
{
    size_t count = draft->count, anchors = 0;
    const uint64_t *ids = draft->ids;
    for (size_t row = 1; row < count; row++) {
        uint64_t step = ids[row] - ids[row - 1];
        plan->id_steps[row] = (uint8_t)(step >> 8 ? 0 : step);
    }
    plan->id_steps[count] = 0;
    draft->places[count] = NO_PLACE;
    for (size_t row = 0; row < count;) {
        plan->anchor_rows[anchors++] = (uint16_t)row;
        if (plan->id_steps[row + 1] == 0)
            row++;
        else
            row += min_u64(1 + count_before(plan->id_steps + row + 1, 0),
                           count_not_above(draft->places + row, draft->places[row] + UINT8_MAX));
    }
    plan->anchor_rows[anchors] = (uint16_t)count;
    return anchors;
}

KERNEL static inline void fill_identity(const struct block *block, struct draft draft,
                                        const struct plan *plan)
{
    struct columns columns = block_columns(block);
    size_t anchors = block->anchor_count;
    for (size_t row = 0; row < draft.count; row++)
        columns.low_places[row] = (uint8_t)draft.places[row];
    memcpy(columns.id_steps, plan->id_steps, draft.count);
    /* A search ignores the padding that its window takes in, but Valgrind cannot tell. */
    memset(columns.anchor_rows, 0, WINDOW * sizeof *columns.anchor_rows);
    memcpy(columns.anchor_rows, plan->anchor_rows, (anchors + 1) * sizeof *plan->anchor_rows);
    for (size_t anchor = 0; anchor < anchors; anchor++) {
        size_t row = plan->anchor_rows[anchor];
        columns.anchor_ids[anchor] = draft.ids[row];
        columns.anchor_places[anchor] = draft.places[row];
        columns.id_steps[row] = 0;
    }
    columns.anchor_places[anchors] = NO_PLACE;
}

KERNEL static inline void fill_kinds(const struct block *block, struct draft draft)
{
    if (block->wide) {
        memcpy(block->kinds, draft.kinds, block_kinds_size(block));
        return;
    }
    uint16_t *narrow = block->kinds;
    for (size_t row = 0; row < draft.count; row++)
        narrow[row] = (uint16_t)draft.kinds[row];
}

KERNEL static bool pack(struct draft *draft, struct table_memory memory, struct block *block)
{
    struct plan plan;
    uint32_t kind_bits = 0;
    for (size_t row = 0; row < draft->count; row++)
        kind_bits |= draft->kinds[row];
    *block = (struct block){.start = address_at(draft->tile, draft->places[0]),
                            .last = draft->places[draft->count - 1],
                            .count = (uint16_t)draft->count,
                            .anchor_count = (uint16_t)plan_anchors(draft, &plan),
                            .wide = kind_bits > UINT16_MAX};
    block->identity = memory_take(memory.identity, block_identity_size(block));
    block->kinds = memory_take(memory.kinds, block_kinds_size(block));
    if (!block->identity || !block->kinds) {
        block_free(block, memory);
        return false;
    }
    fill_identity(block, *draft, &plan);
    fill_kinds(block, *draft);
    return true;
}

/* Each column's index comes from the one before, which would make three cache misses in a row. But
 * objects are spread about evenly, so all the lines can be guessed and fetched at once. */
KERNEL static struct found_row find(const struct block *block, unsigned place)
{
    struct columns columns = block_columns(block);
    size_t likely_row = (size_t)place * block->count / TILE_PLACES;
    size_t likely_anchor = (size_t)place * block->anchor_count / TILE_PLACES;
    __builtin_prefetch(columns.anchor_rows + likely_anchor);
    __builtin_prefetch(columns.anchor_ids + likely_anchor);
    prefetch_around(columns.low_places + likely_row, 2);
    prefetch_around(columns.id_steps + likely_row, 2);
    prefetch_around((const uint16_t *)block->kinds + likely_row, 3);

    size_t from = likely_anchor - min_u64(likely_anchor, WINDOW / 2);
    size_t after = first_above(columns.anchor_places, from, (int)place);
    if (after == from && (after = first_above(columns.anchor_places, 0, (int)place)) == 0)
        return (struct found_row){0};
    size_t anchor = after - 1, first = columns.anchor_rows[anchor];
    prefetch_around((const uint16_t *)block->kinds + first + WINDOW / 2, 2);
    size_t passed = count_before(columns.low_places + first, (uint8_t)place), row = first + passed;
    if (place - columns.anchor_places[anchor] > UINT8_MAX || row >= columns.anchor_rows[after])
        return (struct found_row){0};
    return (struct found_row){columns.anchor_ids[anchor] +
                                  sum_through(columns.id_steps + first, passed),
                              block->wide ? ((const uint32_t *)block->kinds)[row]
                                          : ((const uint16_t *)block->kinds)[row]};
}

#define KERNELS(name)                                          \
    {                                                          \
        name, copy_run, unpack, count_from, divide, pack, find \
    }
