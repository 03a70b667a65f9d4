/* A table from address to id, kept right by the collector's moved and surviving ranges. */
#include "base/sort.h"
#include "profilers/side_table/table.h"
#include "profilers/support.h"

struct block *block_new(struct hl_env *env)
{
    struct block *block = memory_take(env->host->identity, sizeof *block);
    if (!block)
        return NULL;
    block->count = block->readers = 0;
    block->described = memory_take(env->host->memory, sizeof *block->described);
    if (block->described)
        return block;
    block_free(env, block);
    return NULL;
}

void block_free(struct hl_env *env, struct block *block)
{
    memory_free(env->host->memory, block->described, sizeof *block->described);
    memory_free(env->host->identity, block, sizeof *block);
}

static struct nursery *add_nursery(struct side_table *table, struct hl_env *env)
{
    struct nursery *nursery = memory_zeroed(env->host->identity, sizeof *nursery);
    if (nursery) {
        nursery->next = atomic_load(&table->nurseries);
        while (!atomic_compare_exchange_weak(&table->nurseries, &nursery->next, nursery)) {
        }
    }
    return nursery;
}

__attribute__((noinline)) static void add_long(struct hl_env *env, hl_address object,
                                               hl_class_id type, uint64_t bytes)
{
    struct side_table *table = env->profiler;
    struct nursery *nursery = env->slot ? env->slot : (env->slot = add_nursery(table, env));
    if (!nursery ||
        !nursery_add_long(nursery, env->host->identity, &table->ids_taken, object, type, bytes))
        out_of_memory(env);
}

__attribute__((noinline)) static void lack_size(struct hl_env *env, hl_status status)
{
    require(env, status, "read a size");
}

static void object_allocated(struct hl_env *env, hl_address object, hl_class_id type)
{
    if (!follows(env))
        return;
    uint64_t bytes;
    hl_status status = env->clr->GetObjectSize2(env, object, &bytes);
    if (status != HL_OK)
        lack_size(env, status);
    else if (!env->slot || !nursery_add_short(env->slot, object, type, bytes))
        add_long(env, object, type, bytes);
    env->touched++;
}

static void collection_finished(struct hl_env *env)
{
    struct side_table *table = env->profiler;
    if (range_log_close(&table->log, env) && side_table_merge(table, env) != HL_OK)
        out_of_memory(env);
    range_log_discard(&table->log, env);
}

static hl_status describe(struct birth birth, struct hl_tracked *tracked)
{
    tracked->id = birth.id;
    tracked->type = birth.type;
    tracked->bytes = birth.bytes;
    return HL_OK;
}

static hl_status find_address(struct hl_env *env, hl_address object, struct hl_tracked *found)
{
    struct side_table *table = env->profiler;
    found->weight = weight_of_followed(env);
    /* First the one question that can come while other threads are allocating. */
    struct birth birth;
    if (env->slot && nursery_newest(env->slot, &birth) && birth.address == object)
        return describe(birth, found);

    size_t blocks_before = vec_count_up_to(&table->blocks, object);
    if (blocks_before > 0) {
        const struct block *block = table->blocks.items[blocks_before - 1].block;
        size_t row = count_up_to(block->address, block->count, sizeof object, object) - 1;
        if (block->address[row] == object)
            return describe(row_of(block, row), found);
    }
    for (const struct nursery *nursery = table->nurseries; nursery; nursery = nursery->next)
        for (const struct page *page = nursery->oldest; page; page = page->newer)
            for (struct page_reader reader = read_page(nursery, page); next_birth(&reader, &birth);)
                if (birth.address == object)
                    return describe(birth, found);
    return HL_NOT_FOUND;
}

static void show(const struct hl_env *env, struct birth birth, hl_tracked_visitor *visit,
                 void *user)
{
    struct hl_tracked tracked = {.size = sizeof tracked, .weight = weight_of_followed(env)};
    describe(birth, &tracked);
    visit(user, &tracked);
}

static hl_status list(struct hl_env *env, hl_tracked_visitor *visit, void *user)
{
    struct side_table *table = env->profiler;
    for (size_t i = 0; i < table->blocks.count; i++)
        for (size_t row = 0; row < table->blocks.items[i].block->count; row++)
            show(env, row_of(table->blocks.items[i].block, row), visit, user);
    struct birth birth;
    for (const struct nursery *nursery = table->nurseries; nursery; nursery = nursery->next)
        for (const struct page *page = nursery->oldest; page; page = page->newer)
            for (struct page_reader reader = read_page(nursery, page); next_birth(&reader, &birth);)
                show(env, birth, visit, user);
    return HL_OK;
}

static hl_status initialize(struct hl_env *env)
{
    struct side_table *table = env->profiler = memory_zeroed(env->host->memory, sizeof *table);
    if (!table)
        return out_of_memory(env);
    range_log_init(&table->log);
    return subscribe_to_ranges(env);
}

static void destroy(struct hl_env *env)
{
    struct side_table *table = env->profiler;
    for (size_t i = 0; i < table->blocks.count; i++)
        block_free(env, table->blocks.items[i].block);
    vec_free(env->host->identity, &table->blocks);
    for (struct nursery *nursery = table->nurseries, *next; nursery; nursery = next) {
        next = nursery->next;
        while (nursery->oldest)
            nursery_drop_oldest_page(nursery, env->host->identity);
        memory_free(env->host->identity, nursery, sizeof *nursery);
    }
    range_log_destroy(&table->log, env);
    memory_free(env->host->memory, table, sizeof *table);
}

static const struct hl_clr_callbacks callbacks = {
    .size = sizeof callbacks,
    .Initialize = initialize,
    .ObjectAllocated = object_allocated,
    RANGE_LOG_CALLBACKS,
    .GarbageCollectionFinished = collection_finished,
};

const struct hl_strategy side_table_strategy = {
    .size = sizeof side_table_strategy,
    .name = "side-table",
    .summary = "columns in address order, merged with the collector's moved ranges",
    .answers = HL_ANSWERS_EXACT | HL_ANSWERS_IDENTITY | HL_ANSWERS_DEATHS | HL_ANSWERS_SHARE,
    .settings = range_settings,
    .clr = &callbacks,
    .destroy = destroy,
    .list = list,
    .find_address = find_address,
};
