/* Tables of references held from outside the heap, one table for each kind and owner. A table
 * remembers which entries point into gen0 and gen1, so a young collection visits only those.
 *
 * Any cell may hold an immediate, which never dies. So a weak entry keeps it, and a dependent entry
 * with such a key holds its value strongly. */
#ifndef GC_HANDLES_H
#define GC_HANDLES_H

#include "base/vec.h"
#include "gc/object.h"

struct heap;

enum handle_kind {
    HANDLE_STRONG,
    HANDLE_PINNED,
    HANDLE_WEAK,      /* clears before finalization */
    HANDLE_WEAK_LONG, /* follows resurrection: clears when the memory is reclaimed */
    HANDLE_DEPENDENT, /* a long weak key, and a value that lives as long as the key does */
    HANDLE_FINALIZER, /* the heap's own list of objects that have yet to be finalized */
};

/* The low two bits of a cell are 00 in a reference, and 01 or 11 in an immediate. */
enum { CELL_KIND_BITS = 2, CELL_KIND_MASK = 3, CELL_FREE = 2 };

union handle_cell {
    struct hl_object *object;
    uintptr_t free_link; /* (the next free index + 1) << CELL_KIND_BITS | CELL_FREE */
};

/* Which of 64 entries hold something in gen0, and which hold nothing younger than gen1. */
struct young_entries {
    uint64_t of_age[2];
};

struct handle_table {
    enum handle_kind kind;
    const struct hl_allocator *allocator;
    VEC(union handle_cell) cells; /* a dependent entry has two */
    VEC(struct young_entries) young;
    size_t entries, in_use;
    size_t first_free; /* an index + 1, or 0 */
    uint64_t visited;  /* how often the last collection's marking looked at an entry */
    struct handle_table *next;
};

/* Makes the table known to the collector. It must not move until it is closed. */
void handle_table_open(struct heap *heap, struct handle_table *table, enum handle_kind kind,
                       const struct hl_allocator *allocator);
void handle_table_close(struct heap *heap, struct handle_table *table);

/* `value` is for dependent handles only. False if memory ran out. */
bool handle_add(const struct heap *heap, struct handle_table *table, struct hl_object *object,
                struct hl_object *value, size_t *index);
void handle_set(const struct heap *heap, struct handle_table *table, size_t index,
                struct hl_object *object, struct hl_object *value);
void handle_remove(struct handle_table *table, size_t index);

/* Files an entry under the age of the youngest thing it holds. */
void handle_file(struct handle_table *table, size_t index, unsigned age);

static inline size_t cells_per_entry(const struct handle_table *table)
{
    return table->kind == HANDLE_DEPENDENT ? 2 : 1;
}

/* [0] is the object or key, [1] a dependent entry's value. */
static inline union handle_cell *handle_cells(const struct handle_table *table, size_t index)
{
    return &table->cells.items[index * cells_per_entry(table)];
}

static inline bool handle_exists(const struct handle_table *table, size_t index)
{
    return index < table->entries &&
           (handle_cells(table, index)->free_link & CELL_KIND_MASK) != CELL_FREE;
}

static inline bool handle_holds_object(const struct handle_table *table, size_t index)
{
    const union handle_cell *cells = handle_cells(table, index);
    if (__builtin_expect((cells[0].free_link & CELL_KIND_MASK) == 0, 1))
        return cells[0].object;
    return table->kind == HANDLE_DEPENDENT && is_reference(cells[1].object);
}

/* The first entry from `index` on that holds an object of at most this age, or table->entries. In a
 * dependent entry, that may be only the key or only the value. */
static inline size_t handle_next(const struct handle_table *table, size_t index, unsigned age)
{
    for (; index < table->entries; index++) {
        if (age >= 2) {
            if (handle_holds_object(table, index))
                return index;
            continue;
        }
        const struct young_entries *young = &table->young.items[index / 64];
        uint64_t ahead = (young->of_age[0] | young->of_age[age]) >> index % 64;
        if (ahead)
            return index + (size_t)__builtin_ctzll(ahead);
        index |= 63;
    }
    return table->entries;
}

#endif
