#include "profilers/common/range_log.h"

#include "base/sort.h"

void range_log_started(struct hl_env *env, const bool collected[HL_CLR_GENERATIONS], bool induced)
{
    (void)induced;
    struct range_log *log = env->profiler;
    log->collected.count = log->ranges.count = 0;
    for (unsigned generation = 0; generation < HL_CLR_GENERATIONS; generation++)
        if (collected[generation])
            log->oldest_collected = generation;
    bound_list bounds = {0};
    hl_status status = read_bounds(env, &bounds);
    for (size_t i = 0; status == HL_OK && i < bounds.count; i++) {
        const struct hl_clr_bound *bound = &bounds.items[i];
        struct span span = {bound->start, bound->start + bound->length};
        if (is_collected(bound, collected) && !vec_push(env->host->identity, &log->collected, span))
            status = out_of_memory(env);
    }
    vec_free(env->host->memory, &bounds);
    log->open = status == HL_OK;
}

/* Takes the lock and returns room for the batch, or NULL if the batch is to be dropped. */
static struct shifted_span *begin_batch(struct hl_env *env, uint32_t count)
{
    struct range_log *log = env->profiler;
    pthread_mutex_lock(&log->lock);
    if (!log->open || count == 0)
        return NULL;
    if (!vec_reserve(env->host->identity, &log->ranges, log->ranges.count + count)) {
        out_of_memory(env);
        return NULL;
    }
    env->touched += count;
    log->ranges.count += count;
    return log->ranges.items + log->ranges.count - count;
}

static void end_batch(struct hl_env *env)
{
    struct range_log *log = env->profiler;
    pthread_mutex_unlock(&log->lock);
}

static struct shifted_span shifted(hl_address from, hl_address to, uint64_t length)
{
    return (struct shifted_span){from, from + length, to - from};
}

void range_log_moved(struct hl_env *env, uint32_t count, const hl_address old_starts[],
                     const hl_address new_starts[], const uint64_t lengths[])
{
    struct shifted_span *room = begin_batch(env, count);
    for (uint32_t i = 0; room && i < count; i++)
        room[i] = shifted(old_starts[i], new_starts[i], lengths[i]);
    end_batch(env);
}

void range_log_surviving(struct hl_env *env, uint32_t count, const hl_address starts[],
                         const uint64_t lengths[])
{
    range_log_moved(env, count, starts, starts, lengths);
}

void range_log_bulk_moved(struct hl_env *env, uint32_t count,
                          const struct hl_clr_moved_range ranges[])
{
    struct shifted_span *room = begin_batch(env, count);
    for (uint32_t i = 0; room && i < count; i++)
        room[i] = shifted(ranges[i].old_start, ranges[i].new_start, ranges[i].length);
    end_batch(env);
}

void range_log_bulk_surviving(struct hl_env *env, uint32_t count,
                              const struct hl_clr_surviving_range ranges[])
{
    struct shifted_span *room = begin_batch(env, count);
    for (uint32_t i = 0; room && i < count; i++)
        room[i] = shifted(ranges[i].start, ranges[i].start, ranges[i].length);
    end_batch(env);
}

bool range_log_close(struct range_log *log, struct hl_env *env)
{
    if (!log->open)
        return false;
    log->open = false;
    if (vec_sort(env->host->identity, &log->collected) &&
        vec_sort(env->host->identity, &log->ranges))
        return true;
    out_of_memory(env);
    return false;
}

void range_log_discard(struct range_log *log, struct hl_env *env)
{
    vec_free(env->host->identity, &log->collected);
    vec_free(env->host->identity, &log->ranges);
}

void range_log_init(struct range_log *log)
{
    *log = (struct range_log){0};
    pthread_mutex_init(&log->lock, NULL);
}

void range_log_destroy(struct range_log *log, struct hl_env *env)
{
    range_log_discard(log, env);
    pthread_mutex_destroy(&log->lock);
}
