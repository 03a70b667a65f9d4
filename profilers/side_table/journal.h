/* The ranges of one collection, kept until it finishes. With short ranges there are nearly as many
 * as objects, so at 24 bytes each they would outweigh the table; here most take 4.
 *
 * A chain is a series of ranges that ascend in one tile and either all stay where they are, or are
 * packed one against the next. That is what sweeping and sliding produce, so only their old places
 * need keeping, and only chains need sorting. A copying collector sends each range somewhere else,
 * so in a chain of those each link has its own shift. Any other order is still right: it makes more
 * chains.
 */
#ifndef PROFILERS_SIDE_TABLE_JOURNAL_H
#define PROFILERS_SIDE_TABLE_JOURNAL_H

#include "base/sort.h"
#include "base/vec.h"
#include "profilers/side_table/tile.h"

/* Both ends included. */
struct link {
    uint16_t first, last;
};

/* It takes the room of three plain links, and needs no more alignment than they do. */
struct __attribute__((packed, may_alias)) shifted_link {
    struct link link;
    uint64_t shift;
};

struct chain {
    uint64_t start;
    uint64_t shift; /* of its first range, modulo 2^64; if 0, none of them moves */
    const struct link *links;
    uint32_t length; /* in plain links */
    bool reorders;   /* its links are shifted ones, and `shift` is not used */
};

/* A range that crosses tiles, or a collected bound. */
struct stretch {
    uint64_t start, last, shift;
};

typedef VEC(struct stretch) stretch_list;

/* The part of a range that lies in one tile. */
struct piece {
    uint64_t places; /* the first above the last, so that pieces sort by it */
    uint64_t shift;
};

typedef VEC(struct piece) piece_list;

/* All zeros but for the allocator is an empty one. One thread at a time. */
struct journal {
    const struct hl_allocator *allocator;
    struct link *free_link, *link_limit;
    uint64_t source_end, target_end; /* of the newest chain; the second is 0 if it stays */
    unsigned jumps; /* how many chains in a row have ended after one range, at a jump */
    VEC(struct chain) chains;
    stretch_list long_ranges, collected;
    struct link_page *newest_page;
    bool failed; /* memory ran out, and something is missing */
};

static inline int piece_first(struct piece piece)
{
    return (int)(piece.places >> 16);
}

static inline int piece_last(struct piece piece)
{
    return (uint16_t)piece.places;
}

/* In a list from journal_pieces, the first that does not end before this place. */
static inline const struct piece *piece_reaching(const piece_list *pieces, uint16_t place)
{
    size_t after = vec_count_up_to(pieces, (uint64_t)place << 16 | UINT16_MAX);
    return pieces->items + after - (after > 0 && piece_last(pieces->items[after - 1]) >= place);
}

/* Bounds may come in any order, and may overlap. */
void journal_add_bound(struct journal *journal, uint64_t start, uint64_t length);

/* Three columns of numbers, each `stride` words after the last, so that arrays of numbers and
 * arrays of structs are read alike. */
struct range_columns {
    const uint64_t *from, *to, *length;
    size_t stride, count;
};

void journal_add_ranges(struct journal *journal, struct range_columns ranges);

/* Sorts it for the questions below. False if memory ran out, now or earlier. */
bool journal_close(struct journal *journal);

/* Replaces the list with all of the tile that survives, in order: its ranges, and whatever else
 * lies outside the collected bounds. A piece beyond every place ends it. `reorders` tells whether
 * the tile has a chain that does. False if memory ran out.
 */
bool journal_pieces(const struct journal *journal, uint64_t tile, piece_list *pieces,
                    bool *reorders);

/* Leaves it empty. */
void journal_clear(struct journal *journal);

#endif
