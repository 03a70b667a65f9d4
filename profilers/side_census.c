/* The side table, fed by censuses instead of allocations. An object gets its id when a census first
 * meets it, and ranges carry the id to the next. Between censuses the table only loses objects, so
 * a young collection has next to nothing to merge.
 *
 * An entry must be gone before a new object takes its address, or the new object would inherit its
 * id. A blocking collection sees to that. A background one frees memory long before it sends its
 * ranges, and the program allocates there unannounced. But the program allocates only in gen0 and
 * in the large and pinned heaps, which hold few objects that have been through a census. So each of
 * those gets a weak handle for the length of the pause in which the collector finds the dead. Any
 * other freed memory is filled only by a moved range, which the table sees. */
#include "profilers/side_table/collections.h"

/* An object takes 10 bytes in a nursery and 4 in a block, so a large census settles as it goes. */
enum { MOST_UNSETTLED = 8192 };

struct watched {
    hl_address address;
    hl_clr_handle handle;
};

struct side_census {
    struct side_table side; /* first, as side_table/collections.c expects */
    struct nursery *newcomers;
    size_t unsettled;            /* how many objects that holds */
    VEC(struct watched) watched; /* empty outside a background collection's later pauses */
};

static struct id_table *table_of(const struct hl_env *env)
{
    return &((struct side_census *)env->profiler)->side.table;
}

/* A walk meets each object once, so the nursery need not be searched. */
static bool is_from_earlier_census(const struct id_table *table, hl_address address)
{
    const struct block *block = directory_find(&table->directory, tile_of(address));
    return block && table->kernels->find(block, place_of(address)).id;
}

/* A collection of no generation moves the nursery's objects into blocks. */
static void settle_newcomers(struct hl_env *env)
{
    struct side_census *self = env->profiler;
    self->unsettled = 0;
    id_table_begin_collection(table_of(env));
    side_table_finished(env);
}

static void objects_walked(struct hl_env *env, uint32_t count, const struct hl_clr_node nodes[])
{
    struct side_census *self = env->profiler;
    /* The walk comes before GarbageCollectionFinished, but already has the new addresses. */
    side_table_finished(env);
    env->touched += count;
    for (const struct hl_clr_node *node = nodes; node < nodes + count; node++) {
        if (is_from_earlier_census(table_of(env), node->address))
            continue;
        if (!nursery_admits(self->newcomers, node->address) &&
            require(env, nursery_open_run(self->newcomers, node->address), "add an object") !=
                HL_OK)
            return;
        *nursery_add(self->newcomers, node->address, node->type) = node->bytes;
        self->unsettled++;
    }
    if (self->unsettled >= MOST_UNSETTLED)
        settle_newcomers(env);
}

static void collection_finished(struct hl_env *env)
{
    const struct side_census *self = env->profiler;
    if (self->unsettled)
        settle_newcomers(env);
    else
        side_table_finished(env);
}

static hl_status watch(struct hl_env *env, hl_address address)
{
    struct side_census *self = env->profiler;
    struct watched watched = {address};
    if (!vec_reserve(env->host->memory, &self->watched, self->watched.count + 1))
        return HL_NO_MEMORY;
    TRY(env->clr->CreateHandle(env, address, HL_CLR_HANDLE_WEAK, &watched.handle));
    self->watched.items[self->watched.count++] = watched;
    return HL_OK;
}

static hl_status watch_block(struct hl_env *env, const struct block *block,
                             const struct hl_clr_bound *bound)
{
    for (size_t anchor = 0; anchor < block->anchor_count;) {
        struct batch batch;
        anchor = table_of(env)->kernels->unpack(block, anchor, &batch);
        env->touched += batch.count;
        for (size_t row = 0; row < batch.count; row++) {
            hl_address address = address_at(tile_of(block->start), batch.places[row]);
            if (address - bound->start < bound->length)
                TRY(watch(env, address));
        }
    }
    return HL_OK;
}

static hl_status watch_bound(struct hl_env *env, const struct hl_clr_bound *bound)
{
    const struct directory *directory = &table_of(env)->directory;
    tile_list tiles = {0};
    hl_status status = directory_list(directory, bound->start, bound->start + bound->length - 1,
                                      env->host->memory, &tiles)
                           ? HL_OK
                           : HL_NO_MEMORY;
    for (size_t i = 0; status == HL_OK && i < tiles.count; i++)
        status = watch_block(env, directory_find(directory, tiles.items[i]), bound);
    vec_free(env->host->memory, &tiles);
    return status;
}

/* The bounds are those of the latest blocking collection. No object in the table has changed its
 * generation since then. */
static void suspended(struct hl_env *env)
{
    static const bool allocated_in[HL_CLR_GENERATIONS] = {
        [HL_CLR_GEN0] = true, [HL_CLR_LOH] = true, [HL_CLR_POH] = true};
    const struct side_census *self = env->profiler;
    side_table_suspended(env);
    if (!self->side.in_later_pause)
        return;
    bound_list bounds = {0};
    hl_status status = read_bounds(env, &bounds);
    for (size_t i = 0; status == HL_OK && i < bounds.count; i++)
        if (is_collected(&bounds.items[i], allocated_in))
            status = watch_bound(env, &bounds.items[i]);
    require(env, status, "watch the objects whose memory may be reused");
    vec_free(env->host->memory, &bounds);
}

static void stop_watching(struct hl_env *env)
{
    struct side_census *self = env->profiler;
    for (size_t i = 0; i < self->watched.count; i++)
        env->clr->DestroyHandle(env, self->watched.items[i].handle);
    vec_free(env->host->memory, &self->watched);
}

/* The table treats the pause as a collection, so a bound with no range in it is a death. */
static void resuming(struct hl_env *env)
{
    const struct side_census *self = env->profiler;
    for (size_t i = 0; i < self->watched.count; i++) {
        struct watched each = self->watched.items[i];
        hl_address now;
        hl_status status = env->clr->GetObjectIDFromHandle(env, each.handle, &now);
        if (require(env, status, "read a weak handle") == HL_OK && !now)
            journal_add_bound(&table_of(env)->journal, each.address, WORD_BYTES);
    }
    stop_watching(env);
    side_table_resuming(env);
}

static hl_status initialize(struct hl_env *env)
{
    static const char purpose[] = "get the moved ranges and a heap walk at each census";
    struct side_census *self = env->profiler = memory_zeroed(env->host->memory, sizeof *self);
    if (!self)
        return out_of_memory(env);
    id_table_init(table_of(env), (struct table_memory){env->host->identity, env->host->memory});
    if (!(self->newcomers = id_table_add_nursery(table_of(env))))
        return out_of_memory(env);
    uint32_t high = HL_CLR_HIGH_BASIC_GC | HL_CLR_HIGH_MONITOR_EVENT_PIPE;
    uint64_t keywords = HL_CLR_KEYWORD_GC | HL_CLR_KEYWORD_GC_RANGES | HL_CLR_KEYWORD_GC_HEAP_DUMP;
    TRY(require(env, env->clr->SetEventMask2(env, HL_CLR_MONITOR_SUSPENDS, high), purpose));
    return require(env, env->clr->EventPipeStartSession(env, keywords, 0), purpose);
}

static void destroy(struct hl_env *env)
{
    stop_watching(env);
    id_table_destroy(table_of(env));
    memory_free(env->host->memory, env->profiler, sizeof(struct side_census));
}

static const struct hl_clr_callbacks callbacks = {
    .size = sizeof callbacks,
    .Initialize = initialize,
    .RuntimeSuspendStarted = side_table_suspending,
    .RuntimeSuspendFinished = suspended,
    .RuntimeResumeStarted = resuming,
    .GarbageCollectionStarted = side_table_started,
    .GCStart = side_table_numbered,
    .GCBulkMovedObjectRanges = side_table_bulk_moved,
    .GCBulkSurvivingObjectRanges = side_table_bulk_surviving,
    .GCBulkNode = objects_walked,
    .GarbageCollectionFinished = collection_finished,
};

const struct hl_strategy side_census_strategy = {
    .size = sizeof side_census_strategy,
    .name = "side-census",
    .summary = "the side table with no allocation callbacks: a census gives ids, ranges carry them",
    .answers = HL_ANSWERS_EXACT | HL_ANSWERS_IDENTITY | HL_ANSWERS_CENSUS,
    .clr = &callbacks,
    .destroy = destroy,
    .list = side_table_list,
    .find_address = side_table_find,
    .flags = HL_HANDLES_LATE_RANGES,
};
