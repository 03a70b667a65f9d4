#include "profilers/side_table/table.h"

void id_table_init(struct id_table *table, struct table_memory memory)
{
    *table = (struct id_table){
        .memory = memory, .kernels = best_kernels(), .journal.allocator = memory.identity};
    kinds_init(&table->kinds, memory.kinds);
    pthread_mutex_init(&table->journal_lock, NULL);
}

void id_table_destroy(struct id_table *table)
{
    directory_free(&table->directory, table->memory);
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
    struct nursery *nursery = memory_zeroed(table->memory.identity, sizeof *nursery);
    if (nursery) {
        nursery->table = table;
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

void id_table_cancel_collection(struct id_table *table)
{
    journal_clear(&table->journal);
    table->collecting = false;
}

bool id_table_add_ranges(struct id_table *table, struct range_columns ranges)
{
    pthread_mutex_lock(&table->journal_lock);
    bool collecting = table->collecting;
    if (collecting)
        journal_add_ranges(&table->journal, ranges);
    for (size_t row = 0; collecting && table->may_hold_swept && row < ranges.count; row++) {
        size_t at = row * ranges.stride;
        if (ranges.to[at] != ranges.from[at])
            journal_add_bound(&table->journal, ranges.to[at], ranges.length[at]);
    }
    pthread_mutex_unlock(&table->journal_lock);
    return collecting;
}

static hl_status apply_journal(struct id_table *table, bool with_nurseries,
                               struct table_report *report)
{
    block_list loose = {0};
    bool ok =
        journal_close(&table->journal) && sift_survivors(table, with_nurseries, &loose, report);
    id_table_cancel_collection(table);
    for (struct nursery *each = table->nurseries; each && with_nurseries; each = each->next)
        nursery_clear(each);
    kinds_tidy(&table->kinds);
    ok = ok && settle_blocks(table, &loose, report);
    for (size_t i = 0; i < loose.count; i++)
        block_free(&loose.items[i], table->memory);
    vec_free(table->memory.identity, &loose);
    return ok ? HL_OK : HL_NO_MEMORY;
}

hl_status id_table_finish_collection(struct id_table *table, struct table_report *report)
{
    return table->collecting ? apply_journal(table, true, report) : HL_OK;
}

hl_status id_table_evict_overwritten(struct id_table *table, struct table_report *report)
{
    struct journal *journal = id_table_begin_collection(table);
    for (struct nursery *nursery = table->nurseries; nursery; nursery = nursery->next)
        if (!nursery_list_extents(nursery, journal))
            return HL_NO_MEMORY;
    return apply_journal(table, false, report);
}

bool id_table_find_young(const struct id_table *table, uint64_t address, struct table_object *found)
{
    for (const struct nursery *nursery = table->nurseries; nursery; nursery = nursery->next)
        if (nursery_find(nursery, address, found))
            return true;
    return false;
}

/* A block keeps a swept object until the next pause, though a newer one has its address. */
bool id_table_was_overwritten(const struct id_table *table, uint64_t address)
{
    for (const struct nursery *nursery = table->nurseries; nursery; nursery = nursery->next)
        if (nursery_took(nursery, address))
            return true;
    return false;
}

static void each_in_block(const struct id_table *table, const struct block *block,
                          table_visitor *visit, void *user)
{
    for (size_t anchor = 0; anchor < block->anchor_count;) {
        struct batch batch;
        anchor = table->kernels->unpack(block, anchor, &batch);
        for (size_t row = 0; row < batch.count; row++)
            visit(user, &(struct table_object){batch.ids[row],
                                               kind_numbered(&table->kinds, batch.kinds[row])});
    }
}

void id_table_each(const struct id_table *table, table_visitor *visit, void *user)
{
    for (size_t at = 0; at < table->directory.capacity; at++)
        each_in_block(table, &table->directory.slots[at], visit, user);
    for (const struct nursery *nursery = table->nurseries; nursery; nursery = nursery->next)
        nursery_each(nursery, visit, user);
}
