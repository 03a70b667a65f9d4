/* Two strategies that keep a counter in each object's tag word, and nothing else. The tag moves
 * with the object, and they walk the heap when asked. header-id hears of no deaths, so a collection
 * costs it nothing. header-free has the runtime hand it the tag of each object that dies.
 *
 * A thread takes ids a block at a time, so threads seldom write to the shared counter. Its slot
 * holds the last id that it gave out, which is a multiple of BLOCK_IDS when it has none left. */
#include "base/memory.h"
#include "profilers/common/header_word.h"
#include "profilers/common/support.h"

#include <heaplab/clr.h>
#include <stdatomic.h>

enum { BLOCK_IDS = 1024 };

struct header_id {
    _Atomic hl_id ids_taken;
};

static void object_allocated(struct hl_env *env, hl_address object, hl_class_id type)
{
    (void)type;
    if (!follows(env))
        return;
    struct header_id *self = env->profiler;
    hl_id last = (uintptr_t)env->slot;
    if (last % BLOCK_IDS == 0)
        last = atomic_fetch_add_explicit(&self->ids_taken, BLOCK_IDS, memory_order_relaxed);
    env->slot = (void *)(uintptr_t)(last + 1); /* NOLINT(performance-no-int-to-ptr) */
    require(env, env->clr->SetObjectTag(env, object, last + 1), "tag an object");
}

static void object_freed(struct hl_env *env, uint64_t tag)
{
    env->host->died(env, &tag, 1);
}

static hl_status start(struct hl_env *env, uint32_t high_events, const char *purpose)
{
    env->profiler = memory_zeroed(env->host->memory, sizeof(struct header_id));
    if (!env->profiler)
        return out_of_memory(env);
    uint32_t events = HL_CLR_ENABLE_OBJECT_ALLOCATED | HL_CLR_MONITOR_OBJECT_ALLOCATED;
    return require(env, env->clr->SetEventMask2(env, events, high_events), purpose);
}

static hl_status start_without_deaths(struct hl_env *env)
{
    return start(env, HL_CLR_HIGH_OBJECT_TAG,
                 "get an event for every allocation, and a tag word in each object");
}

static hl_status start_with_deaths(struct hl_env *env)
{
    return start(env, HL_CLR_HIGH_OBJECT_TAG | HL_CLR_HIGH_MONITOR_TAG_FREE,
                 "get an event for every allocation, a tag word in each object and a callback for "
                 "each death");
}

static void destroy(struct hl_env *env)
{
    memory_free(env->host->memory, env->profiler, sizeof(struct header_id));
}

static const struct hl_clr_callbacks without_deaths = {
    .size = sizeof without_deaths,
    .Initialize = start_without_deaths,
    .ObjectAllocated = object_allocated,
};

const struct hl_strategy header_id_strategy = {
    .size = sizeof header_id_strategy,
    .name = "header-id",
    .summary = "an id in a tag word in every object, and nothing else; it hears of no deaths",
    .answers = HL_ANSWERS_EXACT | HL_ANSWERS_IDENTITY | HL_ANSWERS_SHARE,
    .clr = &without_deaths,
    .destroy = destroy,
    .list = header_word_list,
    .find_address = header_word_find,
    .flags = HL_NEEDS_HEADER_TAG,
};

static const struct hl_clr_callbacks with_deaths = {
    .size = sizeof with_deaths,
    .Initialize = start_with_deaths,
    .ObjectAllocated = object_allocated,
    .TaggedObjectFreed = object_freed,
};

const struct hl_strategy header_free_strategy = {
    .size = sizeof header_free_strategy,
    .name = "header-free",
    .summary = "an id in a tag word in every object; the runtime calls back for each that dies",
    .answers = HL_ANSWERS_EXACT | HL_ANSWERS_IDENTITY | HL_ANSWERS_DEATHS | HL_ANSWERS_SHARE,
    .clr = &with_deaths,
    .destroy = destroy,
    .list = header_word_list,
    .find_address = header_word_find,
    .flags = HL_NEEDS_HEADER_TAG | HL_NEEDS_TAG_FREE,
};
