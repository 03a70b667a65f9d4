#include "profilers/side_table/nursery.h"

/* Pages double, so that a thread that allocates little holds little. */
enum { FIRST_PAGE_ROWS = 64, MAX_PAGE_ROWS = 4096 };

/* After a run this short, the next uses its spare ids, so scattered objects do not waste them. */
enum { SHORT_RUN = 16 };

struct page {
    struct page *older;
    size_t rows;
    uint64_t *labels;
    uint16_t places[];
};

static size_t page_size(size_t rows)
{
    return sizeof(struct page) + (rows + ROW_WINDOW) * sizeof(uint16_t);
}

static bool add_page(struct nursery *nursery)
{
    struct page *older = nursery->newest_page;
    size_t rows = older ? min_u64(2 * older->rows, MAX_PAGE_ROWS) : FIRST_PAGE_ROWS;
    struct page *page = memory_take(nursery->memory.identity, page_size(rows));
    uint64_t *labels = page ? memory_take(nursery->memory.kinds, rows * sizeof *labels) : NULL;
    if (!labels) {
        memory_free(nursery->memory.identity, page, page_size(rows));
        return false;
    }
    *page = (struct page){older, rows, labels};
    nursery->newest_page = page;
    nursery->places = page->places;
    nursery->labels = labels;
    nursery->row = nursery->row_limit = 0;
    return true;
}

struct run nursery_run(const struct nursery *nursery, size_t index)
{
    struct run run = nursery->runs.items[index];
    if (run.count == 0)
        run.count = (size_t)(nursery->places + nursery->row - run.places);
    return run;
}

/* Ends the newest run, and returns the first id for the next. */
static uint64_t end_run(struct nursery *nursery)
{
    nursery->row_limit = nursery->row;
    if (nursery->runs.count > 0) {
        size_t newest = nursery->runs.count - 1;
        struct run run = nursery->runs.items[newest] = nursery_run(nursery, newest);
        if (run.count < SHORT_RUN && run.first_id + run.count < nursery->id_limit)
            return run.first_id + run.count;
    }
    uint64_t first =
        1 + atomic_fetch_add_explicit(nursery->ids_taken, MAX_ROWS, memory_order_relaxed);
    nursery->id_limit = first + MAX_ROWS;
    return first;
}

hl_status nursery_start_run(struct nursery *nursery, uint64_t address, struct kind kind)
{
    if (address % WORD_BYTES)
        return HL_INVALID;
    uint64_t first_id = end_run(nursery);
    bool has_room =
        nursery->newest_page && nursery->row + OUTSIZED_LABELS <= nursery->newest_page->rows;
    if (!has_room && !add_page(nursery))
        return HL_NO_MEMORY;
    size_t row = nursery->row;
    struct run run = {address, first_id, nursery->places + row, nursery->labels + row,
                      fits_label(kind) ? 0 : 1};
    if (!vec_push(nursery->memory.identity, &nursery->runs, run))
        return HL_NO_MEMORY;
    nursery_write(nursery, address, kind);
    if (fits_label(kind)) {
        nursery->row_limit =
            min_u64(row + nursery->id_limit - first_id, nursery->newest_page->rows);
    } else {
        const uint64_t labels[OUTSIZED_LABELS] = {OUTSIZED, kind.type, kind.bytes};
        memcpy(nursery->labels + row, labels, sizeof labels);
        nursery->row = nursery->row_limit = row + OUTSIZED_LABELS;
    }
    return HL_OK;
}

void nursery_clear(struct nursery *nursery)
{
    for (struct page *page = nursery->newest_page, *older; page; page = older) {
        older = page->older;
        memory_free(nursery->memory.kinds, page->labels, page->rows * sizeof *page->labels);
        memory_free(nursery->memory.identity, page, page_size(page->rows));
    }
    vec_free(nursery->memory.identity, &nursery->runs);
    nursery->newest_page = NULL;
    nursery->row = nursery->row_limit = 0;
}
