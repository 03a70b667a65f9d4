#include "base/sort.h"
#include "profilers/baselines/sorted.h"

static void object_allocated(struct hl_env *env, hl_address object, hl_class_id type)
{
    struct nursery *nursery = baseline_admit(env, object, type);
    if (!nursery)
        return;
    struct block *block = nursery->newest;
    if (!block || block->count == BLOCK_ROWS) {
        block = block_new(env);
        if (!block) {
            out_of_memory(env);
            return;
        }
        block->older = nursery->newest;
        nursery->newest = block;
    }
    block->rows[block->count++] = (struct entry){object, nursery->base.newborn.id};
    env->touched++;
}

static bool apply(struct hl_env *env)
{
    return sorted_merge(env);
}

static struct block *newest_of(const struct baseline_thread *thread)
{
    return ((const struct nursery *)thread)->newest;
}

static hl_id id_at(struct hl_env *env, hl_address object)
{
    const struct side_sorted *table = env->profiler;
    size_t blocks_before = vec_count_up_to(&table->blocks, object);
    if (blocks_before > 0) {
        const struct block *block = table->blocks.items[blocks_before - 1].block;
        /* Two passes whose cache misses overlap beat a binary search, whose misses cannot. */
        size_t row = 0;
        for (size_t stride = 16; stride > 0; stride /= 16) {
            size_t from = row, end = min_u64(from + 16 * stride, block->count);
            for (size_t at = from + stride; at < end; at += stride)
                row += block->rows[at].address <= object ? stride : 0;
        }
        if (block->rows[row].address == object)
            return block->rows[row].id;
    }
    for (const struct baseline_thread *thread = table->base.threads; thread; thread = thread->next)
        for (const struct block *block = newest_of(thread); block; block = block->older)
            for (size_t row = 0; row < block->count; row++)
                if (block->rows[row].address == object)
                    return block->rows[row].id;
    return 0;
}

static hl_status list(struct hl_env *env, hl_tracked_visitor *visit, void *user)
{
    const struct side_sorted *table = env->profiler;
    for (size_t i = 0; i < table->blocks.count; i++) {
        const struct block *block = table->blocks.items[i].block;
        baseline_visit(env, block->rows, block->count, visit, user);
    }
    for (const struct baseline_thread *thread = table->base.threads; thread; thread = thread->next)
        for (const struct block *block = newest_of(thread); block; block = block->older)
            baseline_visit(env, block->rows, block->count, visit, user);
    return HL_OK;
}

static hl_status initialize(struct hl_env *env)
{
    return baseline_initialize(env, sizeof(struct side_sorted), sizeof(struct nursery));
}

static void destroy(struct hl_env *env)
{
    struct side_sorted *table = env->profiler;
    for (size_t i = 0; i < table->blocks.count; i++)
        block_free(env, table->blocks.items[i].block);
    vec_free(env->host->identity, &table->blocks);
    for (const struct baseline_thread *thread = table->base.threads; thread; thread = thread->next)
        for (struct block *block = newest_of(thread), *older; block; block = older) {
            older = block->older;
            block_free(env, block);
        }
    baseline_destroy(env);
}

BASELINE_STRATEGY(side_sorted_strategy, "side-sorted",
                  "plain arrays in address order, merged with the moved ranges");
