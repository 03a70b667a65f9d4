/* Binds the compact table to the CLR surface. */
#include "profilers/side_table/collections.h"

static struct id_table *table_of(const struct hl_env *env)
{
    return &((struct side_table *)env->profiler)->table;
}

static inline hl_status add_object(struct hl_env *env, hl_address object, hl_class_id type)
{
    uint64_t *bytes = nursery_add(env->slot, object, type);
    env->touched++;
    return env->clr->GetObjectSize2(env, object, bytes);
}

static struct nursery *own_nursery(struct hl_env *env)
{
    struct nursery *nursery = env->slot;
    if (!nursery && (nursery = env->slot = id_table_add_nursery(table_of(env))))
        nursery->takes_all = env->host->share >= 1;
    return nursery;
}

static void pass_over(struct hl_env *env, hl_address object)
{
    uint64_t bytes;
    if (table_of(env)->may_hold_swept && read_size(env, object, &bytes) &&
        !(own_nursery(env) && nursery_note_untracked(env->slot, object, bytes)))
        out_of_memory(env);
}

/* Out of line, so that the usual allocation saves no registers for it. */
__attribute__((noinline)) static void consider_object(struct hl_env *env, hl_address object,
                                                      hl_class_id type)
{
    if (!follows(env)) {
        pass_over(env, object);
        return;
    }
    hl_status status = own_nursery(env) ? HL_OK : HL_NO_MEMORY;
    if (env->slot && !nursery_admits(env->slot, object))
        status = nursery_open_run(env->slot, object);
    if (status == HL_INVALID)
        env->host->stop(env, status, "it needs object addresses that are multiples of 8");
    else if (status != HL_OK)
        out_of_memory(env);
    else if ((status = add_object(env, object, type)) != HL_OK)
        stop_unread(env, status);
}

/* The usual allocation ends by jumping to GetObjectSize2, which saves a call and a return but
 * leaves its status unread. If it failed the size stays 0, and `describe` stops the profiler before
 * it answers for the object. */
PER_OBJECT static void object_allocated(struct hl_env *env, hl_address object, hl_class_id type)
{
    const struct nursery *nursery = env->slot;
    if (__builtin_expect(nursery && nursery->takes_all, 1) && nursery_admits(nursery, object))
        add_object(env, object, type);
    else
        consider_object(env, object, type);
}

static void moved(struct hl_env *env, uint32_t count, const hl_address old_starts[],
                  const hl_address new_starts[], const uint64_t lengths[])
{
    side_table_ranges(env, (struct range_columns){old_starts, new_starts, lengths, 1, count});
}

static void surviving(struct hl_env *env, uint32_t count, const hl_address starts[],
                      const uint64_t lengths[])
{
    moved(env, count, starts, starts, lengths);
}

void side_table_bulk_moved(struct hl_env *env, uint32_t count,
                           const struct hl_clr_moved_range ranges[])
{
    if (count > 0)
        side_table_ranges(env, (struct range_columns){&ranges->old_start, &ranges->new_start,
                                                      &ranges->length,
                                                      sizeof *ranges / sizeof(uint64_t), count});
}

void side_table_bulk_surviving(struct hl_env *env, uint32_t count,
                               const struct hl_clr_surviving_range ranges[])
{
    struct range_columns columns = {0};
    if (count > 0)
        columns = (struct range_columns){&ranges->start, &ranges->start, &ranges->length,
                                         sizeof *ranges / sizeof(uint64_t), count};
    side_table_ranges(env, columns);
}

static hl_status describe(struct hl_env *env, const struct table_object *object,
                          struct hl_tracked *tracked)
{
    if (object->kind.bytes == 0) {
        stop_unread(env, HL_INVALID);
        return HL_INVALID;
    }
    tracked->id = object->id;
    tracked->type = object->kind.type;
    tracked->bytes = object->kind.bytes;
    tracked->weight = weight_of_followed(env);
    return HL_OK;
}

hl_status side_table_find(struct hl_env *env, hl_address address, struct hl_tracked *found)
{
    struct table_object object;
    if (!id_table_find(table_of(env), env->slot, address, &object))
        return HL_NOT_FOUND;
    return describe(env, &object, found);
}

struct listing {
    struct hl_env *env;
    hl_tracked_visitor *visit;
    void *user;
    hl_status status;
};

static void list_object(void *user, const struct table_object *object)
{
    struct listing *listing = user;
    struct hl_tracked tracked = {.size = sizeof tracked};
    if (listing->status == HL_OK &&
        (listing->status = describe(listing->env, object, &tracked)) == HL_OK)
        listing->visit(listing->user, &tracked);
}

hl_status side_table_list(struct hl_env *env, hl_tracked_visitor *visit, void *user)
{
    struct listing listing = {env, visit, user, HL_OK};
    id_table_each(table_of(env), list_object, &listing);
    return listing.status;
}

static hl_status initialize(struct hl_env *env)
{
    env->profiler = memory_zeroed(env->host->memory, sizeof(struct side_table));
    if (!env->profiler)
        return out_of_memory(env);
    id_table_init(table_of(env), (struct table_memory){env->host->identity, env->host->memory});
    return subscribe_to_late_ranges(env);
}

static void destroy(struct hl_env *env)
{
    id_table_destroy(table_of(env));
    memory_free(env->host->memory, env->profiler, sizeof(struct side_table));
}

static const struct hl_clr_callbacks callbacks = {
    .size = sizeof callbacks,
    .Initialize = initialize,
    .ObjectAllocated = object_allocated,
    .RuntimeSuspendStarted = side_table_suspending,
    .RuntimeSuspendFinished = side_table_suspended,
    .RuntimeResumeStarted = side_table_resuming,
    .GarbageCollectionStarted = side_table_started,
    .GCStart = side_table_numbered,
    .MovedReferences2 = moved,
    .SurvivingReferences2 = surviving,
    .GCBulkMovedObjectRanges = side_table_bulk_moved,
    .GCBulkSurvivingObjectRanges = side_table_bulk_surviving,
    .GarbageCollectionFinished = side_table_finished,
};

const struct hl_strategy side_table_strategy = {
    .size = sizeof side_table_strategy,
    .name = "side-table",
    .summary = "delta-packed blocks in address order, merged with the moved ranges",
    .answers = HL_ANSWERS_EXACT | HL_ANSWERS_IDENTITY | HL_ANSWERS_DEATHS | HL_ANSWERS_SHARE,
    .settings = range_settings,
    .clr = &callbacks,
    .destroy = destroy,
    .list = side_table_list,
    .find_address = side_table_find,
    .flags = HL_HANDLES_LATE_RANGES,
};
