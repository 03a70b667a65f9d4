#include "profilers/side_table/journal.h"

enum { FIRST_PAGE_LINKS = 64, MAX_PAGE_LINKS = 8192, WORDS_AHEAD = 128 };

enum { SHIFTED_LINK_ROOM = sizeof(struct shifted_link) / sizeof(struct link) };

/* A jump is a range that does not land just after the one before it. Sliding makes one at a pin or
 * a full gap, but this many in a row mean that the collector is reordering objects. */
enum { JUMPS_OF_REORDERING = 3 };

struct link_page {
    struct link_page *older;
    size_t capacity;
    struct link links[];
};

static size_t page_size(size_t capacity)
{
    return sizeof(struct link_page) + capacity * sizeof(struct link);
}

static bool add_page(struct journal *journal)
{
    struct link_page *older = journal->newest_page;
    size_t capacity = older ? min_u64(2 * older->capacity, MAX_PAGE_LINKS) : FIRST_PAGE_LINKS;
    struct link_page *page = memory_take(journal->allocator, page_size(capacity));
    if (!page)
        return false;
    *page = (struct link_page){older, capacity};
    journal->newest_page = page;
    journal->free_link = page->links;
    journal->link_limit = page->links + capacity;
    return true;
}

static void add_stretch(struct journal *journal, stretch_list *list, struct stretch stretch)
{
    if (!vec_push(journal->allocator, list, stretch))
        journal->failed = true;
}

void journal_add_bound(struct journal *journal, uint64_t start, uint64_t length)
{
    stretch_list *bounds = &journal->collected;
    if (length == 0)
        return;
    if (bounds->count > 0 && start > 0 && bounds->items[bounds->count - 1].last == start - 1)
        bounds->items[bounds->count - 1].last += length;
    else
        add_stretch(journal, bounds, (struct stretch){start, start + length - 1, 0});
}

/* The list must be sorted. Searches rely on no bound lying inside another. */
static void merge_overlapping(stretch_list *bounds)
{
    size_t kept = 0;
    for (size_t i = 0; i < bounds->count; i++) {
        struct stretch bound = bounds->items[i];
        if (kept > 0 && bound.start <= bounds->items[kept - 1].last)
            bounds->items[kept - 1].last = max_u64(bounds->items[kept - 1].last, bound.last);
        else
            bounds->items[kept++] = bound;
    }
    bounds->count = kept;
}

/* The journal must have one. */
static struct chain *newest_chain(const struct journal *journal)
{
    return &journal->chains.items[journal->chains.count - 1];
}

static void end_chain(struct journal *journal)
{
    if (journal->chains.count > 0)
        newest_chain(journal)->length =
            (uint32_t)(journal->free_link - newest_chain(journal)->links);
}

/* Whether the newest chain is ending after one range, although the range at `from` follows that
 * one in the same tile. The cause is then a jump. */
static bool jumps_again(const struct journal *journal, uint64_t from)
{
    return journal->chains.count > 0 && newest_chain(journal)->length == 1 &&
           from >= journal->source_end && tile_of(from) == tile_of(journal->source_end - 1);
}

static void start_chain(struct journal *journal, uint64_t from, uint64_t to, uint64_t length)
{
    uint64_t last = from + length - 1;
    if (length == 0 || journal->failed)
        return;
    if (tile_of(from) != tile_of(last)) {
        add_stretch(journal, &journal->long_ranges, (struct stretch){from, last, to - from});
        return;
    }
    end_chain(journal);
    journal->jumps = jumps_again(journal, from) ? journal->jumps + 1 : 0;
    bool reorders = journal->jumps >= JUMPS_OF_REORDERING;
    ptrdiff_t room = reorders ? SHIFTED_LINK_ROOM : 1;
    bool has_room = journal->free_link && journal->link_limit - journal->free_link >= room;
    if ((!has_room && !add_page(journal)) ||
        !vec_push(journal->allocator, &journal->chains,
                  ((struct chain){from, to - from, journal->free_link, 0, reorders}))) {
        journal->failed = true;
        return;
    }
    *journal->free_link = (struct link){place_of(from), place_of(last)};
    if (reorders)
        ((struct shifted_link *)journal->free_link)->shift = to - from;
    journal->free_link += room;
    journal->source_end = from + length;
    journal->target_end = to == from ? 0 : to + round_up(length, WORD_BYTES);
}

static size_t extend_reordering_chain(struct journal *journal, struct range_columns ranges,
                                      size_t at)
{
    struct link *link = journal->free_link;
    uint64_t source = journal->source_end, tile_last = (source - 1) | (TILE_BYTES - 1);
    size_t room = (size_t)(journal->link_limit - link) / SHIFTED_LINK_ROOM;
    for (size_t end = min_u64(ranges.count * ranges.stride, at + room * ranges.stride); at < end;
         at += ranges.stride) {
        uint64_t from = ranges.from[at], last = from + ranges.length[at] - 1;
        __builtin_prefetch(ranges.from + at + WORDS_AHEAD);
        if (from < source || last < from || last > tile_last)
            break;
        *(struct shifted_link *)link =
            (struct shifted_link){{place_of(from), place_of(last)}, ranges.to[at] - from};
        link += SHIFTED_LINK_ROOM;
        source = last + 1;
    }
    journal->free_link = link;
    journal->source_end = source;
    return at;
}

/* Adds the ranges that continue the newest chain, from word `at` on. Returns where it stopped. */
static size_t extend_chain(struct journal *journal, struct range_columns ranges, size_t at)
{
    struct link *link = journal->free_link;
    if (journal->chains.count == 0)
        return at;
    if (newest_chain(journal)->reorders)
        return extend_reordering_chain(journal, ranges, at);
    uint64_t source = journal->source_end, target = journal->target_end;
    uint64_t tile_last = (source - 1) | (TILE_BYTES - 1);
    size_t room = (size_t)(journal->link_limit - link);
    for (size_t end = min_u64(ranges.count * ranges.stride, at + room * ranges.stride); at < end;
         at += ranges.stride) {
        uint64_t from = ranges.from[at], length = ranges.length[at], last = from + length - 1;
        __builtin_prefetch(ranges.from + at + WORDS_AHEAD);
        if (from < source || last < from || last > tile_last ||
            ranges.to[at] != (target ? target : from))
            break;
        *link++ = (struct link){place_of(from), place_of(last)};
        source = from + length;
        if (target)
            target += round_up(length, WORD_BYTES);
    }
    journal->free_link = link;
    journal->source_end = source;
    journal->target_end = target;
    return at;
}

void journal_add_ranges(struct journal *journal, struct range_columns ranges)
{
    for (size_t at = 0; (at = extend_chain(journal, ranges, at)) < ranges.count * ranges.stride;
         at += ranges.stride)
        start_chain(journal, ranges.from[at], ranges.to[at], ranges.length[at]);
}

bool journal_close(struct journal *journal)
{
    end_chain(journal);
    bool sorted = !journal->failed && vec_sort(journal->allocator, &journal->chains) &&
                  vec_sort(journal->allocator, &journal->long_ranges) &&
                  vec_sort(journal->allocator, &journal->collected);
    if (sorted)
        merge_overlapping(&journal->collected);
    return sorted;
}

static struct piece make_piece(uint64_t first, uint64_t last, uint64_t shift)
{
    return (struct piece){first << 16 | last, shift};
}

static bool unfold_chain(const struct journal *journal, struct chain chain, piece_list *pieces)
{
    const struct link *beyond = chain.links + chain.length;
    size_t count = chain.reorders ? chain.length / SHIFTED_LINK_ROOM : chain.length;
    if (!vec_reserve(journal->allocator, pieces, pieces->count + count))
        return false;
    prefetch_bytes(beyond, chain.length * sizeof *chain.links);
    struct piece *piece = pieces->items + pieces->count;
    pieces->count += count;
    if (chain.reorders) {
        const struct shifted_link *links = (const struct shifted_link *)chain.links;
        for (size_t i = 0; i < count; i++)
            piece[i] = make_piece(links[i].link.first, links[i].link.last, links[i].shift);
        return true;
    }
    uint64_t shift = chain.shift, slide = shift ? WORD_BYTES : 0, end = chain.links->first;
    for (const struct link *link = chain.links; link < beyond; link++) {
        shift -= (link->first - end) * slide;
        end = link->last + UINT64_C(1);
        *piece++ = make_piece(link->first, link->last, shift);
    }
    return true;
}

/* Adds the tile's part of the long range that holds `address`, if one does. */
static bool add_long_piece(const struct journal *journal, uint64_t address, piece_list *pieces)
{
    size_t after = vec_count_up_to(&journal->long_ranges, address);
    if (after == 0 || journal->long_ranges.items[after - 1].last < address)
        return true;
    struct stretch range = journal->long_ranges.items[after - 1];
    uint64_t tile = tile_of(address);
    if (address != tile && range.start <= tile)
        return true; /* it holds the tile's start too, and was added for that */
    return vec_push(journal->allocator, pieces,
                    make_piece(place_of(max_u64(range.start, tile)),
                               place_of(min_u64(range.last, tile + TILE_BYTES - 1)), range.shift));
}

static bool list_ranges(const struct journal *journal, uint64_t tile, piece_list *pieces,
                        bool *reorders)
{
    uint64_t last = tile + TILE_BYTES - 1;
    bool ok = add_long_piece(journal, tile, pieces), in_order = true;
    size_t at = tile ? vec_count_up_to(&journal->chains, tile - 1) : 0;
    for (; ok && at < journal->chains.count && journal->chains.items[at].start <= last; at++) {
        struct chain chain = journal->chains.items[at];
        in_order &=
            !pieces->count || piece_last(pieces->items[pieces->count - 1]) < chain.links->first;
        *reorders |= chain.reorders;
        ok = unfold_chain(journal, chain, pieces);
    }
    return ok && (in_order || vec_sort(journal->allocator, pieces)) &&
           add_long_piece(journal, last, pieces);
}

/* Adds the places from `first` up to `end`, unmoved, but for those in the first `ranges` pieces. */
static bool spare(const struct journal *journal, int first, int end, size_t ranges,
                  piece_list *pieces)
{
    if (first >= end)
        return true;
    piece_list sorted = {pieces->items, ranges};
    for (size_t at = (size_t)(piece_reaching(&sorted, (uint16_t)first) - sorted.items); first < end;
         at++) {
        struct piece range = pieces->items[at];
        int stop = piece_first(range) < end ? piece_first(range) : end;
        if (first < stop && !vec_push(journal->allocator, pieces,
                                      make_piece((uint64_t)first, (uint64_t)stop - 1, 0)))
            return false;
        first = piece_last(range) < first ? first : piece_last(range) + 1;
    }
    return true;
}

static bool spare_uncollected(const struct journal *journal, uint64_t tile, piece_list *pieces)
{
    const stretch_list *bounds = &journal->collected;
    uint64_t last = tile + TILE_BYTES - 1;
    size_t ranges = pieces->count, at = vec_count_up_to(bounds, tile);
    int next = 0; /* the first place that no bound so far has reached */
    for (at -= at > 0; at < bounds->count && bounds->items[at].start <= last; at++) {
        struct stretch bound = bounds->items[at];
        if (bound.last < tile)
            continue;
        if (!spare(journal, next, place_of(max_u64(bound.start, tile)), ranges, pieces))
            return false;
        next = (int)max_u64((uint64_t)next, place_of(min_u64(bound.last, last)) + 1U);
    }
    return spare(journal, next, TILE_PLACES, ranges, pieces) &&
           (pieces->count == ranges || vec_sort(journal->allocator, pieces));
}

bool journal_pieces(const struct journal *journal, uint64_t tile, piece_list *pieces,
                    bool *reorders)
{
    pieces->count = 0;
    *reorders = false;
    return list_ranges(journal, tile, pieces, reorders) &&
           vec_push(journal->allocator, pieces, make_piece(TILE_PLACES, TILE_PLACES, 0)) &&
           spare_uncollected(journal, tile, pieces);
}

void journal_clear(struct journal *journal)
{
    const struct hl_allocator *allocator = journal->allocator;
    for (struct link_page *page = journal->newest_page, *older; page; page = older) {
        older = page->older;
        memory_free(allocator, page, page_size(page->capacity));
    }
    vec_free(allocator, &journal->chains);
    vec_free(allocator, &journal->long_ranges);
    vec_free(allocator, &journal->collected);
    *journal = (struct journal){.allocator = allocator};
}
