/* Binds the compact table to the CLR surface. */
#include "profilers/range_source.h"
#include "profilers/side_table/table.h"

static inline void add_object(struct hl_env *env, hl_address object, hl_class_id type)
{
    env->touched++;
    read_size(env, object, nursery_add(env->slot, object, type));
}

/* Out of line, so that the usual allocation saves no registers for it. */
__attribute__((noinline)) static void consider_object(struct hl_env *env, hl_address object,
                                                      hl_class_id type)
{
    if (!follows(env))
        return;
    if (!env->slot)
        env->slot = id_table_add_nursery(env->profiler);
    hl_status status = env->slot ? HL_OK : HL_NO_MEMORY;
    if (env->slot && !nursery_admits(env->slot, object))
        status = nursery_open_run(env->slot, object);
    if (status == HL_OK)
        add_object(env, object, type);
    else if (status == HL_INVALID)
        env->host->stop(env, status, "it needs object addresses that are multiples of 8");
    else
        out_of_memory(env);
}

static void object_allocated(struct hl_env *env, hl_address object, hl_class_id type)
{
    if (__builtin_expect(env->host->share >= 1 && env->slot && nursery_admits(env->slot, object),
                         1))
        add_object(env, object, type);
    else
        consider_object(env, object, type);
}

static void collection_started(struct hl_env *env, const bool collected[HL_CLR_GENERATIONS],
                               bool induced)
{
    (void)induced;
    bound_list bounds = {0};
    if (read_bounds(env, &bounds) == HL_OK) {
        struct journal *journal = id_table_begin_collection(env->profiler);
        for (size_t i = 0; i < bounds.count; i++)
            if (is_collected(&bounds.items[i], collected))
                journal_add_bound(journal, bounds.items[i].start, bounds.items[i].length);
    }
    vec_free(env->host->memory, &bounds);
}

static void add_ranges(struct hl_env *env, struct range_columns ranges)
{
    id_table_add_ranges(env->profiler, ranges);
    env->touched += ranges.count;
}

static void moved(struct hl_env *env, uint32_t count, const hl_address old_starts[],
                  const hl_address new_starts[], const uint64_t lengths[])
{
    add_ranges(env, (struct range_columns){old_starts, new_starts, lengths, 1, count});
}

static void surviving(struct hl_env *env, uint32_t count, const hl_address starts[],
                      const uint64_t lengths[])
{
    moved(env, count, starts, starts, lengths);
}

static void bulk_moved(struct hl_env *env, uint32_t count, const struct hl_clr_moved_range ranges[])
{
    if (count > 0)
        add_ranges(env,
                   (struct range_columns){&ranges->old_start, &ranges->new_start, &ranges->length,
                                          sizeof *ranges / sizeof(uint64_t), count});
}

static void bulk_surviving(struct hl_env *env, uint32_t count,
                           const struct hl_clr_surviving_range ranges[])
{
    if (count > 0)
        add_ranges(env, (struct range_columns){&ranges->start, &ranges->start, &ranges->length,
                                               sizeof *ranges / sizeof(uint64_t), count});
}

static void report_deaths(void *user, const uint64_t *ids, size_t count)
{
    struct hl_env *env = user;
    env->host->died(env, ids, count);
}

static void collection_finished(struct hl_env *env)
{
    struct table_report report = {.died = report_deaths, .user = env};
    if (id_table_finish_collection(env->profiler, &report) != HL_OK)
        out_of_memory(env);
    env->touched += report.touched;
}

static void describe(const struct hl_env *env, const struct table_object *object,
                     struct hl_tracked *tracked)
{
    tracked->id = object->id;
    tracked->type = object->kind.type;
    tracked->bytes = object->kind.bytes;
    tracked->weight = weight_of_followed(env);
}

static hl_status find_address(struct hl_env *env, hl_address address, struct hl_tracked *found)
{
    struct table_object object;
    if (!id_table_find(env->profiler, env->slot, address, &object))
        return HL_NOT_FOUND;
    describe(env, &object, found);
    return HL_OK;
}

struct listing {
    const struct hl_env *env;
    hl_tracked_visitor *visit;
    void *user;
};

static void list_object(void *user, const struct table_object *object)
{
    const struct listing *listing = user;
    struct hl_tracked tracked = {.size = sizeof tracked};
    describe(listing->env, object, &tracked);
    listing->visit(listing->user, &tracked);
}

static hl_status list(struct hl_env *env, hl_tracked_visitor *visit, void *user)
{
    id_table_each(env->profiler, list_object, &(struct listing){env, visit, user});
    return HL_OK;
}

static hl_status initialize(struct hl_env *env)
{
    struct id_table *table = env->profiler = memory_take(env->host->memory, sizeof *table);
    if (!table)
        return out_of_memory(env);
    id_table_init(table, (struct table_memory){env->host->identity, env->host->memory});
    return subscribe_to_ranges(env);
}

static void destroy(struct hl_env *env)
{
    id_table_destroy(env->profiler);
    memory_free(env->host->memory, env->profiler, sizeof(struct id_table));
}

static const struct hl_clr_callbacks callbacks = {
    .size = sizeof callbacks,
    .Initialize = initialize,
    .ObjectAllocated = object_allocated,
    .GarbageCollectionStarted = collection_started,
    .MovedReferences2 = moved,
    .SurvivingReferences2 = surviving,
    .GCBulkMovedObjectRanges = bulk_moved,
    .GCBulkSurvivingObjectRanges = bulk_surviving,
    .GarbageCollectionFinished = collection_finished,
};

const struct hl_strategy side_table_strategy = {
    .size = sizeof side_table_strategy,
    .name = "side-table",
    .summary = "delta-packed blocks in address order, merged with the moved ranges",
    .answers = HL_ANSWERS_EXACT | HL_ANSWERS_IDENTITY | HL_ANSWERS_DEATHS | HL_ANSWERS_SHARE,
    .settings = range_settings,
    .clr = &callbacks,
    .destroy = destroy,
    .list = list,
    .find_address = find_address,
};
