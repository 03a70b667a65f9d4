/* A compact map from address to id, type and size, kept right by a collector's ranges. It needs
 * only libc, and knows nothing of the surface that feeds it.
 *
 * New objects wait in per-thread nurseries. Those that have seen a collection are in blocks, one
 * for each tile, under a directory. A collection reads only the nurseries and the
 * tiles that it collected or that survivors land in, so its cost follows the young objects. */
#ifndef PROFILERS_SIDE_TABLE_TABLE_H
#define PROFILERS_SIDE_TABLE_TABLE_H

#include "profilers/side_table/directory.h"
#include "profilers/side_table/kernels.h"

struct id_table {
    struct table_memory memory;
    const struct kernels *kernels;
    struct directory directory;
    struct kinds kinds;
    _Atomic(struct nursery *) nurseries;
    _Atomic uint64_t ids_taken;
    pthread_mutex_t journal_lock;
    bool collecting;
    /* Set while the collector may have reused the memory of objects that are still in blocks. An
     * object in a block is then also dead if a range lands on it. */
    bool may_hold_swept;
    struct journal journal;
};

/* What a collection tells its caller. */
struct table_report {
    void (*died)(void *user, const uint64_t *ids, size_t count);
    void *user;
    uint64_t touched; /* gains the rows and blocks read and the rows written */
};

/* The table must not move afterwards. */
void id_table_init(struct id_table *table, struct table_memory memory);
void id_table_destroy(struct id_table *table);

/* One for each allocating thread, which adds its objects there. NULL if memory ran out. */
struct nursery *id_table_add_nursery(struct id_table *table);

/* Starts a collection, forgetting one that never finished. Give the journal that this returns the
 * bounds of the collected generations. */
struct journal *id_table_begin_collection(struct id_table *table);

void id_table_cancel_collection(struct id_table *table);

/* Any thread may call this. False, and nothing is done, outside a collection. */
bool id_table_add_ranges(struct id_table *table, struct range_columns ranges);

/* An object in a range moves with it; any other in a collected bound is dead. No thread may be
 * adding objects. Does nothing if no collection began. After HL_NO_MEMORY the table is fit only to
 * destroy. */
hl_status id_table_finish_collection(struct id_table *table, struct table_report *report);

/* Reports as dead each object in a block whose address a newer object has taken. Call it between
 * collections, with no thread adding objects. It fails as id_table_finish_collection does. */
hl_status id_table_evict_overwritten(struct id_table *table, struct table_report *report);

/* The two halves of a collection. Ranges land on each other's sources, so all survivors are lifted
 * out before any is put back. Both return false if memory ran out, and leave every block either in
 * the directory or in `loose`. */

/* Empties the collected tiles, reads the nurseries if asked to, reports the dead, and packs the
 * others into loose blocks at their new addresses. */
bool sift_survivors(struct id_table *table, bool with_nurseries, block_list *loose,
                    struct table_report *report);

/* Adds a block to `loose` for a draft whose places ascend, unless it is empty, and empties it. */
bool pack_loose(struct id_table *table, struct draft *draft, block_list *loose,
                struct table_report *report);

/* Moves the loose blocks into the directory, merging those that share a tile. */
bool settle_blocks(struct id_table *table, block_list *loose, struct table_report *report);

/* The slow paths of id_table_find. */
bool id_table_find_young(const struct id_table *table, uint64_t address,
                         struct table_object *found);
bool id_table_was_overwritten(const struct id_table *table, uint64_t address);

/* No other thread may be changing the table, unless the object is the newest in `own`, which is the
 * caller's nursery or NULL. */
static inline bool id_table_find(const struct id_table *table, const struct nursery *own,
                                 uint64_t address, struct table_object *found)
{
    if (address % WORD_BYTES)
        return false;
    if (own && nursery_ends_with(own, address))
        return nursery_find(own, address, found);
    const struct block *block = directory_find(&table->directory, tile_of(address));
    struct found_row row =
        block ? table->kernels->find(block, place_of(address)) : (struct found_row){0};
    if (!row.id || (table->may_hold_swept && id_table_was_overwritten(table, address)))
        return id_table_find_young(table, address, found);
    *found = (struct table_object){row.id, kind_numbered(&table->kinds, row.kind)};
    return true;
}

void id_table_each(const struct id_table *table, table_visitor *visit, void *user);

#endif
