#include "base/sort.h"
#include "profilers/side_table/table.h"

/* Pages double, and after a collection start again from a little below the size that they reached.
 * So a thread that allocates little holds little, and one that allocates much seldom asks. */
enum { LARGEST_PAGE = 64 * KIB };

/* An object this many words after a run's first is in another allocation context. */
enum { RUN_REACH = 1024 };

/* After a run this short, the next uses its spare ids, so scattered objects do not waste them. */
enum { SHORT_RUN = 16 };

struct page {
    struct page *older;
    size_t size; /* with this header */
};

/* Returns at least `size` free bytes without taking them, or NULL. */
static void *pages_peek(struct pages *pages, const struct hl_allocator *allocator, size_t size)
{
    if (size <= pages->room)
        return pages->free;
    struct page header = {pages->newest, max_u64(pages->next_size, sizeof header + size)};
    struct page *page = memory_take(allocator, header.size);
    if (!page)
        return NULL;
    *page = header;
    *pages = (struct pages){page, (char *)(page + 1), header.size - sizeof header,
                            min_u64(2 * header.size, LARGEST_PAGE)};
    return pages->free;
}

static void pages_take(struct pages *pages, size_t size)
{
    pages->free += size;
    pages->room -= size;
}

static void pages_free(struct pages *pages, const struct hl_allocator *allocator)
{
    for (struct page *page = pages->newest, *older; page; page = older) {
        older = page->older;
        memory_free(allocator, page, page->size);
    }
    *pages = (struct pages){.next_size = pages->next_size / 4};
}

/* Then zeroes them, or their remains would make later runs seem outsized too. */
static const uint64_t *keep_outsized(struct nursery *nursery)
{
    struct open_run *open = &nursery->open;
    size_t size = open->count * sizeof *open->types;
    uint64_t *labels = pages_peek(&nursery->labels, nursery->table->memory.kinds, 2 * size);
    if (labels) {
        memcpy(labels, open->types, size);
        memcpy(labels + open->count, open->sizes, size);
        memset(open->types, 0, sizeof open->types);
        memset(open->sizes, 0, sizeof open->sizes);
    }
    return labels;
}

static bool keep_rows(struct nursery *nursery, struct run *run)
{
    struct table_memory memory = nursery->table->memory;
    size_t count = run->count, written = round_up(count, WINDOW);
    uint16_t *places = pages_peek(&nursery->places, memory.identity, written * sizeof *places);
    uint64_t *labels =
        places ? pages_peek(&nursery->labels, memory.kinds, written * sizeof *labels) : NULL;
    if (!labels)
        return false;
    run->places = places;
    run->outsized = !nursery->table->kernels->copy_run(&nursery->open, places, labels);
    run->labels = run->outsized ? keep_outsized(nursery) : labels;
    if (!run->labels)
        return false;
    pages_take(&nursery->places, count * sizeof *places);
    pages_take(&nursery->labels, (run->outsized ? 2 * count : count) * sizeof *labels);
    return true;
}

static uint32_t ascent_of(const struct nursery *nursery)
{
    size_t count = nursery->runs.count;
    uint64_t start = address_at(nursery->open.tile, nursery->open.places[1]);
    return count > 0 && start > nursery->closed_last ? nursery->runs.items[count - 1].ascent
                                                     : (uint32_t)count;
}

bool nursery_close_run(struct nursery *nursery)
{
    struct open_run *open = &nursery->open;
    if (open->count == 0)
        return true;
    if (!vec_reserve(nursery->table->memory.identity, &nursery->runs, nursery->runs.count + 1))
        return false;
    struct run *run = &nursery->runs.items[nursery->runs.count];
    *run = (struct run){.start = address_at(open->tile, open->places[1]),
                        .first_id = open->first_id,
                        .ascent = ascent_of(nursery),
                        .count = (uint16_t)open->count,
                        .last = open->places[open->count] % TILE_PLACES};
    if (!keep_rows(nursery, run))
        return false;
    nursery->runs.count++;
    nursery->closed_last = address_at(open->tile, open->places[open->count]);
    __builtin_prefetch(run + 2);
    open->first_id += open->count;
    open->count_limit = open->count < SHORT_RUN ? open->count_limit - open->count : 0;
    open->count = open->place_limit = 0;
    return true;
}

hl_status nursery_open_run(struct nursery *nursery, uint64_t address)
{
    if (address % WORD_BYTES)
        return HL_INVALID;
    /* An atomic addition waits for earlier stores, so it comes before the run is written out. */
    struct open_run *open = &nursery->open;
    bool needs_ids = open->count >= SHORT_RUN || open->count == open->count_limit;
    uint64_t taken = needs_ids ? atomic_fetch_add_explicit(&nursery->table->ids_taken, BATCH_ROWS,
                                                           memory_order_relaxed)
                               : 0;
    if (!nursery_close_run(nursery))
        return HL_NO_MEMORY;
    if (needs_ids) {
        open->first_id = taken + 1;
        open->count_limit = BATCH_ROWS;
    }
    open->tile = tile_of(address);
    open->place_limit = min_u64(place_of(address) + RUN_REACH, TILE_PLACES);
    return HL_OK;
}

static struct table_object open_object(const struct open_run *open, size_t row)
{
    return (struct table_object){open->first_id + row, {open->types[row], open->sizes[row]}};
}

static struct table_object run_object(const struct run *run, size_t row)
{
    return (struct table_object){run->first_id + row, run_kind(run, row)};
}

static bool find_row(uint64_t tile, const uint16_t *places, size_t count, uint64_t address,
                     size_t *row)
{
    if (count == 0 || tile != tile_of(address))
        return false;
    *row = 0;
    for (size_t half; (half = count / 2) > 0; count -= half)
        *row += places[*row + half] <= place_of(address) ? half : 0;
    return places[*row] == place_of(address);
}

bool nursery_find(const struct nursery *nursery, uint64_t address, struct table_object *found)
{
    const struct open_run *open = &nursery->open;
    size_t row;
    if (find_row(open->tile, open->places + 1, open->count, address, &row)) {
        *found = open_object(open, row);
        return true;
    }
    const struct run *runs = nursery->runs.items;
    for (size_t end = nursery->runs.count, first; end > 0; end = first) {
        first = runs[end - 1].ascent;
        size_t below = count_up_to(runs + first, end - first, sizeof *runs, address);
        const struct run *run = &runs[first + below - (below > 0)];
        if (find_row(tile_of(run->start), run->places, run->count, address, &row)) {
            *found = run_object(run, row);
            return true;
        }
    }
    return false;
}

void nursery_each(const struct nursery *nursery, table_visitor *visit, void *user)
{
    for (size_t i = 0; i < nursery->runs.count; i++)
        for (size_t row = 0; row < nursery->runs.items[i].count; row++) {
            struct table_object object = run_object(&nursery->runs.items[i], row);
            visit(user, &object);
        }
    for (size_t row = 0; row < nursery->open.count; row++) {
        struct table_object object = open_object(&nursery->open, row);
        visit(user, &object);
    }
}

bool nursery_note_untracked(struct nursery *nursery, uint64_t address, uint64_t bytes)
{
    stretch_list *list = &nursery->untracked;
    struct stretch taken = {address, address + round_up(bytes, WORD_BYTES) - 1, 0};
    if (list->count == 0 || list->items[list->count - 1].last + 1 != address)
        return vec_push(nursery->table->memory.identity, list, taken);
    list->items[list->count - 1].last = taken.last;
    return true;
}

bool nursery_took(const struct nursery *nursery, uint64_t address)
{
    const stretch_list *list = &nursery->untracked;
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].start <= address && address <= list->items[i].last)
            return true;
    return nursery_find(nursery, address, &(struct table_object){0});
}

bool nursery_list_extents(struct nursery *nursery, struct journal *journal)
{
    if (!nursery_close_run(nursery))
        return false;
    for (size_t i = 0; i < nursery->runs.count; i++) {
        const struct run *run = &nursery->runs.items[i];
        for (size_t row = 0; row < run->count; row++)
            journal_add_bound(journal, address_at(tile_of(run->start), run->places[row]),
                              round_up(run_kind(run, row).bytes, WORD_BYTES));
    }
    for (size_t i = 0; i < nursery->untracked.count; i++) {
        struct stretch taken = nursery->untracked.items[i];
        journal_add_bound(journal, taken.start, taken.last - taken.start + 1);
    }
    return true;
}

void nursery_clear(struct nursery *nursery)
{
    struct table_memory memory = nursery->table->memory;
    pages_free(&nursery->places, memory.identity);
    pages_free(&nursery->labels, memory.kinds);
    vec_free(memory.identity, &nursery->runs);
    vec_free(memory.identity, &nursery->untracked);
    nursery->open.count = nursery->open.count_limit = 0;
}
