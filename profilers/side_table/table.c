#include "base/sort.h"
#include "profilers/side_table/phases.h"

void id_table_init(struct id_table *table, struct table_memory memory)
{
    *table = (struct id_table){.memory = memory, .journal.allocator = memory.identity};
    kinds_init(&table->kinds, memory.kinds);
    pthread_mutex_init(&table->journal_lock, NULL);
}

void id_table_destroy(struct id_table *table)
{
    for (size_t i = 0; i < table->tiles.count; i++) {
        struct tile *tile = &table->tiles.items[i];
        for (size_t block = 0; block < tile->count; block++)
            block_free(&tile->blocks[block], table->memory);
        tile_vacate(tile, table->memory);
    }
    vec_free(table->memory.identity, &table->tiles);
    for (struct nursery *nursery = table->nurseries, *next; nursery; nursery = next) {
        next = nursery->next;
        nursery_clear(nursery);
        memory_free(table->memory.identity, nursery, sizeof *nursery);
    }
    journal_clear(&table->journal);
    pthread_mutex_destroy(&table->journal_lock);
    kinds_destroy(&table->kinds);
}

struct nursery *id_table_add_nursery(struct id_table *table)
{
    struct nursery *nursery = memory_take(table->memory.identity, sizeof *nursery);
    if (nursery) {
        *nursery = (struct nursery){.memory = table->memory, .ids_taken = &table->ids_taken};
        nursery->next = atomic_exchange(&table->nurseries, nursery);
    }
    return nursery;
}

struct journal *id_table_begin_collection(struct id_table *table)
{
    journal_clear(&table->journal);
    table->collecting = true;
    return &table->journal;
}

struct journal *id_table_lock_journal(struct id_table *table)
{
    pthread_mutex_lock(&table->journal_lock);
    return table->collecting ? &table->journal : NULL;
}

void id_table_unlock_journal(struct id_table *table)
{
    pthread_mutex_unlock(&table->journal_lock);
}

hl_status id_table_finish_collection(struct id_table *table, struct table_report *report)
{
    if (!table->collecting)
        return HL_OK;
    table->collecting = false;
    loose_list loose = {0};
    bool ok = journal_close(&table->journal) && sift_survivors(table, &loose, report);
    journal_clear(&table->journal);
    for (struct nursery *nursery = table->nurseries; nursery; nursery = nursery->next)
        nursery_clear(nursery);
    kinds_tidy(&table->kinds);
    ok = ok && settle_blocks(table, &loose, report);
    for (size_t i = 0; i < loose.count; i++)
        block_free(&loose.items[i].block, table->memory);
    vec_free(table->memory.identity, &loose);
    return ok ? HL_OK : HL_NO_MEMORY;
}

static struct table_object young_object(struct run run, size_t row)
{
    return (struct table_object){run.first_id + row, read_label(&run.labels[row])};
}

static bool find_young(const struct nursery *nursery, uint64_t address, struct table_object *found)
{
    for (size_t i = nursery->runs.count; i-- > 0;) {
        struct run run = nursery_run(nursery, i);
        if (tile_of(run.start) != tile_of(address) || place_of(address) > run.places[run.count - 1])
            continue;
        size_t row = first_row_above(run.places, 0, place_of(address) - 1);
        if (run.places[row] == place_of(address)) {
            *found = young_object(run, row);
            return true;
        }
    }
    return false;
}

static bool find_old(const struct id_table *table, uint64_t address, struct table_object *found)
{
    size_t after = vec_count_up_to(&table->tiles, address);
    if (after == 0 || table->tiles.items[after - 1].start != tile_of(address))
        return false;
    const struct tile *tile = &table->tiles.items[after - 1];
    uint16_t place = place_of(address);
    size_t block = 0;
    for (size_t i = 1; i < tile->count; i++)
        block += tile->blocks[i].first <= place;
    struct row row;
    if (!block_find(&tile->blocks[block], place, &row))
        return false;
    *found = (struct table_object){row.id, kind_numbered(&table->kinds, row.kind)};
    return true;
}

bool id_table_find(const struct id_table *table, const struct nursery *own, uint64_t address,
                   struct table_object *found)
{
    if (address % WORD_BYTES)
        return false;
    if (own && own->runs.count > 0 && own->last_address == address)
        return find_young(own, address, found);
    if (find_old(table, address, found))
        return true;
    for (const struct nursery *nursery = table->nurseries; nursery; nursery = nursery->next)
        if (find_young(nursery, address, found))
            return true;
    return false;
}

static void each_in_block(const struct id_table *table, const struct block *block,
                          table_visitor *visit, void *user)
{
    struct rows rows;
    block_unpack(block, &rows);
    for (size_t row = 0; row < block->count; row++)
        visit(user, &(struct table_object){rows.ids[row],
                                           kind_numbered(&table->kinds, block_kind(block, row))});
}

void id_table_each(const struct id_table *table, table_visitor *visit, void *user)
{
    for (size_t i = 0; i < table->tiles.count; i++)
        for (size_t block = 0; block < table->tiles.items[i].count; block++)
            each_in_block(table, &table->tiles.items[i].blocks[block], visit, user);
    for (const struct nursery *nursery = table->nurseries; nursery; nursery = nursery->next)
        for (size_t i = 0; i < nursery->runs.count; i++) {
            struct run run = nursery_run(nursery, i);
            for (size_t row = 0; row < run.count; row++) {
                struct table_object object = young_object(run, row);
                visit(user, &object);
            }
        }
}
