/* One thread's objects since the last collection, in allocation order. Most will be dead at the
 * next, so they are written as briefly as can be, and only survivors ever get a row.
 *
 * An object that starts where the one before it ended takes one word: its type above its size. Any
 * other takes a long entry, as does the first in a page. An object's id is the place of its entry.
 *
 * A nursery is written by its own thread alone, and read by others only while that is stopped. */
#ifndef PROFILERS_SIDE_TABLE_NURSERY_H
#define PROFILERS_SIDE_TABLE_NURSERY_H

#include "base/memory.h"

#include <heaplab/strategy.h>
#include <stdatomic.h>

enum { PAGE_WORDS = 509, SIZE_BITS = 16, SIZE_MASK = (1 << SIZE_BITS) - 1 };
enum { LONG_MARK, LONG_ADDRESS, LONG_TYPE, LONG_BYTES, LONG_WORDS }; /* the mark is 0 */

struct page {
    struct page *newer;
    hl_id first_id;
    const uint64_t *end; /* set when a newer page is added */
    uint64_t words[PAGE_WORDS];
};

/* All zeros is an empty one. */
struct nursery {
    uint64_t *free_word, *limit; /* in the newest page */
    hl_address expected;
    const uint64_t *last_long;
    struct page *oldest, *newest;
    struct nursery *next;
};

struct birth {
    hl_address address;
    hl_id id;
    hl_class_id type;
    uint64_t bytes;
};

static inline hl_address end_of(hl_address object, uint64_t bytes)
{
    return object + round_up(bytes, 8);
}

/* False if the object needs nursery_add_long. */
static inline bool nursery_add_short(struct nursery *nursery, hl_address object, hl_class_id type,
                                     uint64_t bytes)
{
    if (object != nursery->expected || nursery->free_word == nursery->limit ||
        (type >> (64 - SIZE_BITS) | bytes >> SIZE_BITS))
        return false;
    *nursery->free_word++ = type << SIZE_BITS | bytes;
    nursery->expected = end_of(object, bytes);
    return true;
}

/* A new page takes its ids from `ids_taken`. False if memory ran out. */
bool nursery_add_long(struct nursery *nursery, const struct hl_allocator *allocator,
                      _Atomic hl_id *ids_taken, hl_address object, hl_class_id type,
                      uint64_t bytes);

/* False if the nursery is empty. */
bool nursery_newest(const struct nursery *nursery, struct birth *birth);

void nursery_drop_oldest_page(struct nursery *nursery, const struct hl_allocator *allocator);

struct page_reader {
    const uint64_t *word, *end;
    hl_id id;
    hl_address expected;
};

static inline struct page_reader read_page(const struct nursery *nursery, const struct page *page)
{
    return (struct page_reader){page->words, page->newer ? page->end : nursery->free_word,
                                page->first_id, 0};
}

/* False at the end of the page. */
static inline bool next_birth(struct page_reader *reader, struct birth *birth)
{
    const uint64_t *entry = reader->word;
    if (entry == reader->end)
        return false;
    size_t words = 1;
    if (*entry) {
        *birth =
            (struct birth){reader->expected, reader->id, *entry >> SIZE_BITS, *entry & SIZE_MASK};
    } else {
        *birth =
            (struct birth){entry[LONG_ADDRESS], reader->id, entry[LONG_TYPE], entry[LONG_BYTES]};
        words = LONG_WORDS;
    }
    reader->word += words;
    reader->id += words;
    reader->expected = end_of(birth->address, birth->bytes);
    return true;
}

/* Passes over short entries for as long as they start below `limit`, and returns how many. */
static inline size_t skip_births_below(struct page_reader *reader, hl_address limit)
{
    const uint64_t *word = reader->word;
    hl_address address = reader->expected;
    while (word < reader->end && *word && address < limit)
        address = end_of(address, *word++ & SIZE_MASK);
    size_t count = (size_t)(word - reader->word);
    reader->word = word;
    reader->id += count;
    reader->expected = address;
    return count;
}

#endif
