/* One thread's objects since the last collection. Most will be dead at the next, so each costs only
 * a few stores to a buffer that stays in cache, and nothing is looked up until it has survived.
 *
 * Objects that follow each other closely in one tile form a run, and have consecutive ids. A run
 * takes its ids as it opens. The runtime hands out allocation contexts in address order, so ids
 * rise with addresses in small steps even across threads, which is what keeps blocks small.
 *
 * A nursery is written by its own thread alone, and read by others only while that is stopped. */
#ifndef PROFILERS_SIDE_TABLE_NURSERY_H
#define PROFILERS_SIDE_TABLE_NURSERY_H

#include "base/vec.h"
#include "profilers/common/kinds.h"
#include "profilers/side_table/journal.h"

#include <heaplab/status.h>

/* A label is a type above a size. The bit between them is clear, so no label is all ones. */
enum { LABEL_TYPE_SHIFT = 16, LABEL_SIZE_BITS = LABEL_TYPE_SHIFT - 1 };

static inline bool has_label(struct kind kind)
{
    return !(kind.type >> (64 - LABEL_TYPE_SHIFT) | kind.bytes >> LABEL_SIZE_BITS);
}

/* The run that is still growing. Adding an object is limited by its stores, so nothing is stored
 * that can be read from the last row. */
struct open_run {
    uint64_t tile, place_limit; /* the limit is 0 unless there is a row */
    size_t count, count_limit;
    uint64_t first_id;
    uint16_t places[1 + BATCH_ROWS]; /* from index 1, so that the last can always be read */
    _Alignas(16) uint64_t types[BATCH_ROWS], sizes[BATCH_ROWS];
};

struct run {
    uint64_t start, first_id;
    const uint16_t *places;
    const uint64_t *labels;
    uint32_t
        ascent; /* the number of the first of the runs before it that each lie above the last */
    uint16_t count;
    uint16_t last : 15; /* a place */
    bool outsized : 1;  /* some label would not fit, so `labels` has the types and then the sizes */
};

/* Memory that is handed out in order and freed all at once. */
struct pages {
    struct page *newest;
    char *free;
    size_t room, next_size;
};

struct nursery {
    bool takes_all; /* the owner's own note that it passes no object over */
    struct open_run open;
    VEC(struct run) runs;
    uint64_t closed_last; /* the address of the last object in them */
    struct pages places, labels;
    stretch_list untracked; /* memory taken by objects that were passed over */
    struct id_table *table;
    struct nursery *next;
};

static inline struct kind run_kind(const struct run *run, size_t row)
{
    if (run->outsized)
        return (struct kind){run->labels[row], run->labels[run->count + row]};
    return (struct kind){run->labels[row] >> LABEL_TYPE_SHIFT, (uint16_t)run->labels[row]};
}

/* The fast path: whether the object can join the open run. */
static inline bool nursery_admits(const struct nursery *nursery, uint64_t address)
{
    const struct open_run *open = &nursery->open;
    uint64_t place = place_in(open->tile, address);
    return __builtin_expect(place > open->places[open->count], 1) &&
           __builtin_expect(place < open->place_limit, 1) &&
           __builtin_expect(open->count != open->count_limit, 1);
}

/* Opens a run for an object that was not admitted. HL_INVALID unless the address is a multiple of
 * 8. */
hl_status nursery_open_run(struct nursery *nursery, uint64_t address);

/* After either of those two. Returns where the caller is to put the size, which is 0 until then. A
 * runtime can write it there itself, and nothing need be kept across the call. */
static inline uint64_t *nursery_add(struct nursery *nursery, uint64_t address, uint64_t type)
{
    struct open_run *open = &nursery->open;
    size_t row = open->count++;
    open->places[1 + row] = (uint16_t)place_in(open->tile, address);
    open->types[row] = type;
    open->sizes[row] = 0;
    return &open->sizes[row];
}

static inline bool nursery_ends_with(const struct nursery *nursery, uint64_t address)
{
    const struct open_run *open = &nursery->open;
    return open->count > 0 && address == address_at(open->tile, open->places[open->count]);
}

struct table_object {
    uint64_t id;
    struct kind kind;
};

bool nursery_find(const struct nursery *nursery, uint64_t address, struct table_object *found);

typedef void table_visitor(void *user, const struct table_object *object);
void nursery_each(const struct nursery *nursery, table_visitor *visit, void *user);

/* Moves the open run's objects to `runs`. False if memory ran out, and they are still there. */
bool nursery_close_run(struct nursery *nursery);

/* For an object that is not tracked, but may lie where a tracked one was. False if memory ran out.
 */
bool nursery_note_untracked(struct nursery *nursery, uint64_t address, uint64_t bytes);

/* Whether one of this thread's new objects, tracked or not, is at the address. */
bool nursery_took(const struct nursery *nursery, uint64_t address);

/* Gives the journal a bound for all the memory that this thread's new objects take. False if memory
 * ran out. */
bool nursery_list_extents(struct nursery *nursery, struct journal *journal);

/* Forgets every object and frees its memory. */
void nursery_clear(struct nursery *nursery);

#endif
