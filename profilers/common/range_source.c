#include "profilers/common/range_source.h"

enum { FROM_EVENTS, FROM_CALLBACKS };
static const char *const sources[] = {
    [FROM_EVENTS] = "events", [FROM_CALLBACKS] = "callbacks", NULL};

static const struct hl_setting range_source_setting =
    HL_SETTING(CHOICE, "side.ranges",
               "where side tables get ranges: from EventPipe events, or from MONITOR_GC callbacks, "
               "which also cost a heap walk",
               .choices = sources);

const struct hl_setting *const range_settings[] = {&range_source_setting, NULL};

static hl_status subscribe(struct hl_env *env, bool late)
{
    static const char purpose[] = "get an event for every allocation, and the moved ranges";
    uint32_t allocations = HL_CLR_ENABLE_OBJECT_ALLOCATED | HL_CLR_MONITOR_OBJECT_ALLOCATED;
    if (env->host->setting(env, &range_source_setting) == FROM_CALLBACKS)
        return require(env, env->clr->SetEventMask2(env, allocations | HL_CLR_MONITOR_GC, 0),
                       purpose);
    uint32_t high = HL_CLR_HIGH_BASIC_GC | HL_CLR_HIGH_MONITOR_EVENT_PIPE;
    uint32_t low = allocations | (late ? HL_CLR_MONITOR_SUSPENDS : 0);
    uint64_t keywords = HL_CLR_KEYWORD_GC_RANGES | (late ? HL_CLR_KEYWORD_GC : 0);
    TRY(require(env, env->clr->SetEventMask2(env, low, high), purpose));
    return require(env, env->clr->EventPipeStartSession(env, keywords, 0), purpose);
}

hl_status subscribe_to_ranges(struct hl_env *env)
{
    return subscribe(env, false);
}

hl_status subscribe_to_late_ranges(struct hl_env *env)
{
    return subscribe(env, true);
}

hl_status read_bounds(struct hl_env *env, bound_list *bounds)
{
    uint32_t count = 64;
    hl_status status = HL_OK;
    while (status == HL_OK && count > bounds->capacity)
        status = vec_reserve(env->host->memory, bounds, count)
                     ? env->clr->GetGenerationBounds(env, (uint32_t)bounds->capacity, &count,
                                                     bounds->items)
                     : HL_NO_MEMORY;
    bounds->count = status == HL_OK ? count : 0;
    return require(env, status, "read the generation bounds");
}

/* Out of line, so that an allocation callback needs no room for the message. */
void stop_unread(struct hl_env *env, hl_status status)
{
    require(env, status, "read a size");
}
