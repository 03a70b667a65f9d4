#include "profilers/side_table/collections.h"

static void report_deaths(void *user, const uint64_t *ids, size_t count)
{
    struct hl_env *env = user;
    env->host->died(env, ids, count);
}

static void apply(struct hl_env *env, hl_status (*step)(struct id_table *, struct table_report *))
{
    struct side_table *self = env->profiler;
    struct table_report report = {.died = report_deaths, .user = env};
    if (step(&self->table, &report) != HL_OK)
        out_of_memory(env);
    env->touched += report.touched;
}

void side_table_started(struct hl_env *env, const bool collected[HL_CLR_GENERATIONS], bool induced)
{
    (void)induced;
    struct side_table *self = env->profiler;
    if (self->table.may_hold_swept)
        apply(env, id_table_evict_overwritten);
    bound_list bounds = {0};
    if (read_bounds(env, &bounds) == HL_OK) {
        struct journal *journal = id_table_begin_collection(&self->table);
        for (size_t i = 0; i < bounds.count; i++)
            if (is_collected(&bounds.items[i], collected))
                journal_add_bound(journal, bounds.items[i].start, bounds.items[i].length);
    }
    vec_free(env->host->memory, &bounds);
}

/* A young collection often runs in a background collection's first pause. It has no
 * GarbageCollectionStarted of its own, and only its GCStart says what it collects. */
void side_table_numbered(struct hl_env *env, uint32_t number, uint32_t generation, uint32_t reason,
                         uint32_t type)
{
    (void)number, (void)reason;
    struct side_table *self = env->profiler;
    if (self->background_announced) {
        const bool collected[HL_CLR_GENERATIONS] = {true, generation >= HL_CLR_GEN1};
        side_table_started(env, collected, false);
        self->table.may_hold_swept = true;
    }
    self->background_announced = type == HL_CLR_GC_BACKGROUND;
}

void side_table_ranges(struct hl_env *env, struct range_columns ranges)
{
    struct side_table *self = env->profiler;
    if (self->in_later_pause)
        self->has_late_ranges = true;
    id_table_add_ranges(&self->table, ranges);
    env->touched += ranges.count;
}

/* A background collection's own call comes after its late ranges, and finds nothing to do. */
void side_table_finished(struct hl_env *env)
{
    struct side_table *self = env->profiler;
    if (!self->table.collecting)
        return;
    self->background_announced = false;
    apply(env, id_table_finish_collection);
}

void side_table_suspending(struct hl_env *env, uint32_t reason)
{
    struct side_table *self = env->profiler;
    self->in_later_pause = self->table.may_hold_swept && reason == HL_CLR_SUSPEND_FOR_GC_PREP;
}

/* Each later pause is treated as a collection with no bounds, which moves the nurseries' objects
 * into blocks. Those that this pause finds dead can then be evicted like any others. */
void side_table_suspended(struct hl_env *env)
{
    struct side_table *self = env->profiler;
    if (!self->in_later_pause)
        return;
    apply(env, id_table_evict_overwritten);
    id_table_begin_collection(&self->table);
}

/* The generation bounds are out of date in this pause, so the table's own tiles stand in for them.
 * Frozen objects lie too far from the others to share a tile with them. */
static void condemn_all_but_frozen(struct hl_env *env)
{
    struct side_table *self = env->profiler;
    const struct directory *directory = &self->table.directory;
    for (size_t at = 0; at < directory->capacity; at++) {
        const struct block *block = &directory->slots[at];
        bool frozen;
        if (block->count == 0)
            continue;
        if (require(env, env->clr->IsFrozenObject(env, block->start, &frozen),
                    "tell frozen objects from others") != HL_OK)
            return;
        if (!frozen)
            journal_add_bound(&self->table.journal, tile_of(block->start), TILE_BYTES);
    }
}

void side_table_resuming(struct hl_env *env)
{
    struct side_table *self = env->profiler;
    if (self->background_announced) {
        id_table_cancel_collection(&self->table);
        self->background_announced = false;
        self->table.may_hold_swept = true;
    }
    if (!self->in_later_pause)
        return;
    if (atomic_exchange(&self->has_late_ranges, false)) {
        condemn_all_but_frozen(env);
        self->table.may_hold_swept = false;
    }
    apply(env, id_table_finish_collection);
    self->in_later_pause = false;
}
