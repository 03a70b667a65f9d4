/* One profiler's JVMTI tags. As in HotSpot, they are not in the objects: each is a weak handle and
 * a value, found through a hash of the address, and every collection pays for every entry. */
#ifndef TOYVM_TAG_TABLE_H
#define TOYVM_TAG_TABLE_H

#include "base/map.h"
#include "gc/gc.h"

struct tag_table {
    struct handle_table objects; /* a cleared entry is an ObjectFree that is still owed */
    VEC(uint64_t) values;        /* parallel to `objects` */
    struct map index_at;
};

void tag_table_open(struct heap *heap, struct tag_table *table,
                    const struct hl_allocator *allocator);
void tag_table_close(struct heap *heap, struct tag_table *table);

uint64_t tag_get(const struct tag_table *table, const struct hl_object *object);
/* 0 removes the tag. False if memory ran out, and then nothing has changed. */
bool tag_set(const struct heap *heap, struct tag_table *table, struct hl_object *object,
             uint64_t tag);

/* After objects have moved. Needs no memory. Returns whether any tagged object died. */
bool tag_table_rehash(struct tag_table *table);

/* Removes the next dead entry at or after `*index`, and gives its tag. */
bool tag_table_take_dead(struct tag_table *table, size_t *index, uint64_t *tag);

#endif
