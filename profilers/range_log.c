#include "profilers/range_log.h"

#include "base/sort.h"
#include "profilers/support.h"

enum { FROM_EVENTS, FROM_CALLBACKS };
static const char *const sources[] = {
    [FROM_EVENTS] = "events", [FROM_CALLBACKS] = "callbacks", NULL};

const struct hl_setting range_source_setting =
    HL_SETTING(CHOICE, "side.ranges", "EventPipe events, or classic callbacks with their heap walk",
               .choices = sources);

hl_status range_log_subscribe(struct hl_env *env)
{
    static const char purpose[] = "have every allocation and the moved ranges";
    uint32_t allocations = HL_CLR_ENABLE_OBJECT_ALLOCATED | HL_CLR_MONITOR_OBJECT_ALLOCATED;
    if (env->host->setting(env, &range_source_setting) == FROM_CALLBACKS)
        return require(env, env->clr->SetEventMask2(env, allocations | HL_CLR_MONITOR_GC, 0),
                       purpose);
    uint32_t high = HL_CLR_HIGH_BASIC_GC | HL_CLR_HIGH_MONITOR_EVENT_PIPE;
    TRY(require(env, env->clr->SetEventMask2(env, allocations, high), purpose));
    return require(env, env->clr->EventPipeStartSession(env, HL_CLR_KEYWORD_GC_RANGES, 0), purpose);
}

static hl_status save_bounds(struct range_log *log, struct hl_env *env,
                             const bool collected[HL_CLR_GENERATIONS])
{
    VEC(struct hl_clr_bound) bounds = {0};
    uint32_t count = 64;
    hl_status status = HL_OK;
    while (status == HL_OK && count > bounds.capacity)
        status = vec_reserve(env->host->memory, &bounds, count)
                     ? env->clr->GetGenerationBounds(env, (uint32_t)bounds.capacity, &count,
                                                     bounds.items)
                     : HL_NO_MEMORY;
    for (uint32_t i = 0; status == HL_OK && i < count; i++) {
        const struct hl_clr_bound *bound = &bounds.items[i];
        bool wanted = (uint32_t)bound->generation < HL_CLR_GENERATIONS &&
                      collected[bound->generation] && bound->length > 0;
        struct span span = {bound->start, bound->start + bound->length};
        if (wanted && !vec_push(env->host->identity, &log->collected, span))
            status = HL_NO_MEMORY;
    }
    vec_free(env->host->memory, &bounds);
    return status;
}

void range_log_started(struct hl_env *env, const bool collected[HL_CLR_GENERATIONS], bool induced)
{
    (void)induced;
    struct range_log *log = env->profiler;
    log->collected.count = log->ranges.count = 0;
    log->open =
        require(env, save_bounds(log, env, collected), "read the generation bounds") == HL_OK;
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
