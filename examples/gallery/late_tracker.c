#include "late_tracker.h"

hl_status late_tracker_initialize(struct hl_env *env)
{
    hl_status status = tracker_create(env);
    if (status == HL_OK)
        status = env->clr->SetEventMask2(env,
                                         HL_CLR_MONITOR_SUSPENDS | HL_CLR_MONITOR_OBJECT_ALLOCATED |
                                             HL_CLR_ENABLE_OBJECT_ALLOCATED,
                                         HL_CLR_HIGH_BASIC_GC | HL_CLR_HIGH_MONITOR_EVENT_PIPE);
    if (status == HL_OK)
        status =
            env->clr->EventPipeStartSession(env, HL_CLR_KEYWORD_GC | HL_CLR_KEYWORD_GC_RANGES, 0);
    return status;
}

static void evict(struct hl_env *env, hl_address start, uint64_t length)
{
    struct tracker *self = env->profiler;
    pthread_mutex_lock(&self->lock);
    for (size_t i = self->entries.count; i-- > 0;) {
        if (self->entries.items[i].address - start < length) {
            env->host->died(env, &self->entries.items[i].id, 1);
            self->entries.items[i] = self->entries.items[--self->entries.count];
        }
    }
    pthread_mutex_unlock(&self->lock);
}

void late_tracker_allocated(struct hl_env *env, hl_address object, hl_class_id type)
{
    const struct tracker *self = env->profiler;
    uint64_t bytes;
    if (self->in_background && env->clr->GetObjectSize2(env, object, &bytes) == HL_OK)
        evict(env, object, bytes);
    tracker_allocated(env, object, type);
}

void late_tracker_started(struct hl_env *env, const bool collected[HL_CLR_GENERATIONS],
                          bool induced)
{
    struct tracker *self = env->profiler;
    self->collecting = true;
    tracker_started(env, collected, induced);
}

/* A young collection in a background one's first pause has no Started of its own. */
void late_tracker_numbered(struct hl_env *env, uint32_t number, uint32_t generation,
                           uint32_t reason, uint32_t type)
{
    (void)number, (void)reason;
    struct tracker *self = env->profiler;
    if (self->announced) {
        const bool collected[HL_CLR_GENERATIONS] = {true, generation >= HL_CLR_GEN1};
        self->in_background = true;
        tracker_started(env, collected, false);
    }
    self->announced = type == HL_CLR_GC_BACKGROUND;
}

void late_tracker_moved(struct hl_env *env, uint32_t count,
                        const struct hl_clr_moved_range ranges[])
{
    for (uint32_t i = 0; i < count; i++)
        tracker_add_range(
            env, (struct range){ranges[i].old_start, ranges[i].new_start, ranges[i].length});
}

void late_tracker_surviving(struct hl_env *env, uint32_t count,
                            const struct hl_clr_surviving_range ranges[])
{
    struct tracker *self = env->profiler;
    self->has_late_ranges = self->in_background && !self->collecting;
    for (uint32_t i = 0; i < count; i++)
        tracker_add_range(env, (struct range){ranges[i].start, ranges[i].start, ranges[i].length});
}

static bool is_landed_on(const struct tracker *self, hl_address address)
{
    for (size_t i = 0; i < self->ranges.count; i++)
        if (address - self->ranges.items[i].to < self->ranges.items[i].length)
            return true;
    return false;
}

bool late_tracker_follow(struct hl_env *env, struct entry *entry)
{
    const struct tracker *self = env->profiler;
    return tracker_move(self, entry) ||
           !(tracker_is_condemned(self, entry->address) ||
             (self->in_background && is_landed_on(self, entry->address)));
}

bool late_tracker_follow_late(struct hl_env *env, struct entry *entry)
{
    bool frozen = false;
    return tracker_move(env->profiler, entry) ||
           (env->clr->IsFrozenObject(env, entry->address, &frozen) == HL_OK && frozen);
}

static void apply_ranges(struct hl_env *env, entry_follower *follow)
{
    struct tracker *self = env->profiler;
    tracker_sort_ranges(self);
    tracker_settle(env, follow);
    self->ranges.count = 0;
}

/* .NET may announce a background collection, and then run it as a blocking one. */
void late_tracker_end_blocking(struct hl_env *env, entry_follower *follow)
{
    struct tracker *self = env->profiler;
    if (self->collecting)
        apply_ranges(env, follow);
    self->collecting = self->announced = false;
}

void late_tracker_end_background(struct hl_env *env, entry_follower *follow)
{
    struct tracker *self = env->profiler;
    if (!self->has_late_ranges)
        return;
    apply_ranges(env, follow);
    self->in_background = false;
    self->has_late_ranges = false;
}

void late_tracker_finished(struct hl_env *env)
{
    late_tracker_end_blocking(env, late_tracker_follow);
}

void late_tracker_resuming(struct hl_env *env)
{
    struct tracker *self = env->profiler;
    self->in_background |= self->announced;
    self->collecting = self->announced = false;
    late_tracker_end_background(env, late_tracker_follow_late);
}
