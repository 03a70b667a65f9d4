#include "profilers/side_table/nursery.h"

static bool add_page(struct nursery *nursery, const struct hl_allocator *allocator,
                     _Atomic hl_id *ids_taken)
{
    struct page *page = memory_take(allocator, sizeof *page);
    if (!page)
        return false;
    page->newer = NULL;
    page->first_id = 1 + atomic_fetch_add(ids_taken, PAGE_WORDS);
    if (nursery->newest) {
        nursery->newest->newer = page;
        nursery->newest->end = nursery->free_word;
    } else {
        nursery->oldest = page;
    }
    nursery->newest = page;
    nursery->free_word = page->words;
    nursery->limit = page->words + PAGE_WORDS;
    return true;
}

bool nursery_add_long(struct nursery *nursery, const struct hl_allocator *allocator,
                      _Atomic hl_id *ids_taken, hl_address object, hl_class_id type, uint64_t bytes)
{
    bool fits = nursery->newest && nursery->limit - nursery->free_word >= LONG_WORDS;
    if (!fits && !add_page(nursery, allocator, ids_taken))
        return false;
    uint64_t *entry = nursery->free_word;
    entry[LONG_MARK] = 0;
    entry[LONG_ADDRESS] = object;
    entry[LONG_TYPE] = type;
    entry[LONG_BYTES] = bytes;
    nursery->last_long = entry;
    nursery->free_word += LONG_WORDS;
    nursery->expected = end_of(object, bytes);
    return true;
}

bool nursery_newest(const struct nursery *nursery, struct birth *birth)
{
    if (!nursery->newest)
        return false;
    bool is_long = nursery->last_long + LONG_WORDS == nursery->free_word;
    const uint64_t *entry = is_long ? nursery->last_long : nursery->free_word - 1;
    struct page_reader reader = {entry, nursery->free_word,
                                 nursery->newest->first_id +
                                     (size_t)(entry - nursery->newest->words)};
    if (!next_birth(&reader, birth))
        return false;
    birth->address = nursery->expected - end_of(0, birth->bytes);
    return true;
}

void nursery_drop_oldest_page(struct nursery *nursery, const struct hl_allocator *allocator)
{
    struct page *page = nursery->oldest;
    nursery->oldest = page->newer;
    if (!page->newer)
        *nursery = (struct nursery){.next = nursery->next};
    memory_free(allocator, page, sizeof *page);
}
