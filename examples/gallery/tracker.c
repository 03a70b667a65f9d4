#include "tracker.h"

#include <stdlib.h>

hl_status tracker_create(struct hl_env *env)
{
    struct tracker *self = env->profiler = gallery_resize(env, NULL, 0, sizeof *self);
    if (!self)
        return HL_NO_MEMORY;
    *self = (struct tracker){.lock = PTHREAD_MUTEX_INITIALIZER};
    return HL_OK;
}

hl_status tracker_initialize(struct hl_env *env)
{
    if (tracker_create(env) != HL_OK)
        return HL_NO_MEMORY;
    return env->clr->SetEventMask2(env,
                                   HL_CLR_MONITOR_GC | HL_CLR_MONITOR_CLASS_LOADS |
                                       HL_CLR_MONITOR_OBJECT_ALLOCATED |
                                       HL_CLR_ENABLE_OBJECT_ALLOCATED,
                                   0);
}

void tracker_destroy(struct hl_env *env)
{
    struct tracker *self = env->profiler;
    RELEASE(env, &self->entries);
    RELEASE(env, &self->ranges);
    RELEASE(env, &self->condemned);
    RELEASE(env, &self->notes);
    gallery_resize(env, self, sizeof *self, 0);
}

void tracker_allocated(struct hl_env *env, hl_address object, hl_class_id type)
{
    struct tracker *self = env->profiler;
    struct entry entry = {.address = object, .type = type};
    env->clr->GetObjectSize2(env, object, &entry.bytes);
    pthread_mutex_lock(&self->lock);
    entry.id = ++self->last_id;
    PUSH(env, &self->entries, entry);
    pthread_mutex_unlock(&self->lock);
}

void tracker_started(struct hl_env *env, const bool collected[HL_CLR_GENERATIONS], bool induced)
{
    (void)induced;
    struct tracker *self = env->profiler;
    uint32_t count = 0;
    self->oldest = collected[HL_CLR_GEN1] + collected[HL_CLR_GEN2];
    self->ranges.count = self->condemned.count = 0;
    env->clr->GetGenerationBounds(env, 0, &count, NULL);
    if (!RESERVE(env, &self->condemned, count))
        return;
    struct hl_clr_bound *bounds = self->condemned.items;
    env->clr->GetGenerationBounds(env, count, &count, bounds);
    for (uint32_t i = 0; i < count; i++)
        if (collected[bounds[i].generation])
            bounds[self->condemned.count++] = bounds[i];
}

void tracker_add_range(struct hl_env *env, struct range range)
{
    struct tracker *self = env->profiler;
    pthread_mutex_lock(&self->lock);
    PUSH(env, &self->ranges, range);
    pthread_mutex_unlock(&self->lock);
}

void tracker_moved(struct hl_env *env, uint32_t count, const hl_address old_starts[],
                   const hl_address new_starts[], const uint64_t lengths[])
{
    for (uint32_t i = 0; i < count; i++)
        tracker_add_range(env, (struct range){old_starts[i], new_starts[i], lengths[i]});
}

void tracker_surviving(struct hl_env *env, uint32_t count, const hl_address starts[],
                       const uint64_t lengths[])
{
    tracker_moved(env, count, starts, starts, lengths);
}

static int by_old_address(const void *one, const void *other)
{
    const struct range *a = one, *b = other;
    return (a->from > b->from) - (a->from < b->from);
}

void tracker_sort_ranges(struct tracker *self)
{
    if (self->ranges.count)
        qsort(self->ranges.items, self->ranges.count, sizeof(struct range), by_old_address);
}

const struct range *tracker_range_before(const struct tracker *self, hl_address address)
{
    size_t low = 0, high = self->ranges.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (self->ranges.items[middle].from <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &self->ranges.items[low - 1] : NULL;
}

bool tracker_is_condemned(const struct tracker *self, hl_address address)
{
    for (size_t i = 0; i < self->condemned.count; i++)
        if (address - self->condemned.items[i].start < self->condemned.items[i].length)
            return true;
    return false;
}

bool tracker_move(const struct tracker *self, struct entry *entry)
{
    const struct range *range = tracker_range_before(self, entry->address);
    if (!range || entry->address - range->from >= range->length)
        return false;
    entry->address += range->to - range->from;
    return true;
}

bool tracker_follow(struct hl_env *env, struct entry *entry)
{
    return tracker_move(env->profiler, entry) ||
           !tracker_is_condemned(env->profiler, entry->address);
}

void tracker_settle(struct hl_env *env, entry_follower *follow)
{
    struct tracker *self = env->profiler;
    size_t kept = 0;
    for (size_t i = 0; i < self->entries.count; i++) {
        struct entry entry = self->entries.items[i];
        if (follow(env, &entry))
            self->entries.items[kept++] = entry;
        else
            env->host->died(env, &entry.id, 1);
    }
    self->entries.count = kept;
}

void tracker_finished(struct hl_env *env)
{
    tracker_sort_ranges(env->profiler);
    tracker_settle(env, tracker_follow);
}

struct entry *tracker_entry_at(struct tracker *self, hl_address address)
{
    for (size_t i = self->entries.count; i-- > 0;)
        if (self->entries.items[i].address == address)
            return &self->entries.items[i];
    return NULL;
}

static void describe(const struct entry *entry, struct hl_tracked *tracked)
{
    tracked->id = entry->id;
    tracked->type = entry->type;
    tracked->bytes = entry->bytes;
    tracked->weight = 1;
}

hl_status tracker_find(struct hl_env *env, hl_address object, struct hl_tracked *found)
{
    struct tracker *self = env->profiler;
    pthread_mutex_lock(&self->lock);
    const struct entry *entry = tracker_entry_at(self, object);
    if (entry)
        describe(entry, found);
    pthread_mutex_unlock(&self->lock);
    return entry ? HL_OK : HL_NOT_FOUND;
}

hl_status tracker_list(struct hl_env *env, hl_tracked_visitor *visit, void *user)
{
    const struct tracker *self = env->profiler;
    for (size_t i = 0; i < self->entries.count; i++) {
        struct hl_tracked tracked = {.size = sizeof tracked};
        describe(&self->entries.items[i], &tracked);
        visit(user, &tracked);
    }
    return HL_OK;
}
