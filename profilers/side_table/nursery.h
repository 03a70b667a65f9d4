/* One thread's objects since the last collection. Most will be dead at the next, so each costs two
 * stores, and nothing is looked up until it has survived.
 *
 * Objects that follow each other closely in one tile form a run, and have consecutive ids. A run
 * takes its ids as it starts. The runtime hands out allocation contexts in address order, so ids
 * rise with addresses in small steps even across threads, which is what keeps blocks small.
 *
 * A nursery is written by its own thread alone, and read by others only while that is stopped. */
#ifndef PROFILERS_SIDE_TABLE_NURSERY_H
#define PROFILERS_SIDE_TABLE_NURSERY_H

#include "base/vec.h"
#include "profilers/kinds.h"
#include "profilers/side_table/tile.h"

#include <heaplab/status.h>

/* A label is a type above a size. If they do not fit, it is OUTSIZED and they follow it. */
enum { LABEL_SIZE_BITS = 16, OUTSIZED = (1 << LABEL_SIZE_BITS) - 1, OUTSIZED_LABELS = 3 };

/* An object that starts further than this after the last is in another allocation context. */
enum { RUN_REACH = 255 * WORD_BYTES };

struct run {
    uint64_t start, first_id;
    const uint16_t *places;
    const uint64_t *labels;
    size_t count; /* 0 while it can still grow */
};

/* What the parts of a table allocate from. */
struct table_memory {
    const struct hl_allocator *identity; /* what maps an address to an id */
    const struct hl_allocator *kinds;    /* types and sizes */
};

struct nursery {
    uint16_t *places; /* of the newest page */
    uint64_t *labels;
    size_t row, row_limit; /* the next row in that page, and where the newest run must end */
    uint64_t last_address;

    VEC(struct run) runs;
    struct page *newest_page;
    uint64_t id_limit; /* of those that the newest run took */
    struct table_memory memory;
    _Atomic uint64_t *ids_taken;
    struct nursery *next;
};

static inline bool fits_label(struct kind kind)
{
    return kind.type >> (64 - LABEL_SIZE_BITS) == 0 && kind.bytes < OUTSIZED;
}

static inline struct kind read_label(const uint64_t *label)
{
    uint64_t bytes = *label & OUTSIZED;
    return bytes == OUTSIZED ? (struct kind){label[1], label[2]}
                             : (struct kind){*label >> LABEL_SIZE_BITS, bytes};
}

static inline void nursery_write(struct nursery *nursery, uint64_t address, struct kind kind)
{
    size_t row = nursery->row;
    uint16_t *place = nursery->places + row;
    uint64_t *label = nursery->labels + row;
    nursery->row = row + 1;
    nursery->last_address = address;
    *place = place_of(address);
    *label = kind.type << LABEL_SIZE_BITS | kind.bytes;
}

/* The fast path. False if the object needs nursery_start_run. */
static inline bool nursery_extend_run(struct nursery *nursery, uint64_t address, struct kind kind)
{
    uint64_t last = nursery->last_address;
    if (address - last - 1 >= RUN_REACH ||
        (address ^ last) & ~(uint64_t)(TILE_BYTES - WORD_BYTES) ||
        nursery->row == nursery->row_limit || !fits_label(kind))
        return false;
    nursery_write(nursery, address, kind);
    return true;
}

/* HL_INVALID if the address is not a multiple of 8. */
hl_status nursery_start_run(struct nursery *nursery, uint64_t address, struct kind kind);

/* A copy with its count filled in. */
struct run nursery_run(const struct nursery *nursery, size_t index);

/* Forgets every object and frees its memory. */
void nursery_clear(struct nursery *nursery);

#endif
