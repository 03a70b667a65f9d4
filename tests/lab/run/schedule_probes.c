#include "tests/lab/run/schedule_probes.h"

#include "base/error.h"
#include "base/memory.h"

#include <stdlib.h>

enum { MOST_BOUNDS = 256, MOST_CLASSES = 16, MOST_DESTINATIONS = 64, NEAR = 4096 };

struct probe {
    uint64_t seen[SIGHTS];
    bool collecting, in_callback, has_allocation, has_free;
    const char *class_names[MOST_CLASSES];
    struct hl_clr_bound bounds[MOST_BOUNDS];
    uint32_t bound_count;
    struct {
        bool swept, compacted;
        const struct hl_env *thread;
        hl_address last_start, last_end, last_shift;
        hl_address from_gen2[MOST_DESTINATIONS];
        size_t from_gen2_count;
    } now;
};

uint64_t probe_saw(const struct hl_profiler *probe, enum sight sight)
{
    return ((const struct probe *)probe->state)->seen[sight];
}

static struct probe *read_bounds(struct hl_env *env)
{
    struct probe *self = env->profiler;
    env->clr->GetGenerationBounds(env, MOST_BOUNDS, &self->bound_count, self->bounds);
    self->bound_count = (uint32_t)min_u64(self->bound_count, MOST_BOUNDS);
    return self;
}

static int generation_at(const struct probe *self, hl_address address)
{
    for (uint32_t i = 0; i < self->bound_count; i++)
        if (address - self->bounds[i].start < self->bounds[i].length)
            return self->bounds[i].generation;
    return -1;
}

static void allocated(struct hl_env *env, hl_address object, hl_class_id type)
{
    (void)type;
    struct probe *self = read_bounds(env);
    bool frozen;
    env->clr->IsFrozenObject(env, object, &frozen);
    self->seen[FROZEN_OBJECT_IN_NO_BOUND] += frozen && generation_at(self, object) < 0;
    self->seen[PINNED_HEAP_OBJECT] += generation_at(self, object) == HL_CLR_POH;
    self->seen[HEAP_NOT_EMPTY_AT_FIRST] += !self->has_allocation && object != self->bounds[0].start;
    self->has_allocation = true;
}

static void class_loaded(struct hl_env *env, hl_class_id type)
{
    struct probe *self = env->profiler;
    const char *before = self->class_names[type];
    env->clr->GetClassName(env, type, &self->class_names[type]);
    self->seen[CLASS_ID_RENAMED] += before && before != self->class_names[type];
}

static void thread_ended(struct hl_env *env, uint64_t thread)
{
    (void)thread;
    ((struct probe *)env->profiler)->seen[THREAD_ENDED]++;
}

static void started(struct hl_env *env, const bool collected[HL_CLR_GENERATIONS], bool induced)
{
    (void)collected;
    (void)induced;
    struct probe *self = read_bounds(env);
    memset(&self->now, 0, sizeof self->now);
    self->collecting = true;
    unsigned young = 0;
    for (uint32_t i = 0; i < self->bound_count; i++) {
        young += self->bounds[i].generation == HL_CLR_GEN0 && self->bounds[i].length > 0;
        self->seen[BOUND_PAST_ONE_REGION] +=
            self->bounds[i].generation == HL_CLR_GEN0 && self->bounds[i].length > MIB;
    }
    self->seen[MANY_GEN0_BOUNDS] += young >= 3;
}

static void moved(struct hl_env *env, uint32_t count, const hl_address from[],
                  const hl_address to[], const uint64_t lengths[])
{
    struct probe *self = env->profiler;
    self->seen[RANGES_FROM_TWO_THREADS] += self->now.thread && self->now.thread != env;
    self->seen[RANGE_CONTINUED_IN_NEXT_CALL] +=
        from[0] == self->now.last_end && to[0] - from[0] == self->now.last_shift;
    self->now.thread = env;
    for (uint32_t i = 0; i < count; i++) {
        int generation = generation_at(self, from[i]);
        *(from == to ? &self->now.swept : &self->now.compacted) |= generation < HL_CLR_LOH;
        self->seen[MOVED_UPWARD] += to[i] > from[i];
        self->seen[RANGE_PAST_4_GIB] += lengths[i] > UINT32_MAX;
        self->seen[NEIGHBOURS_OUT_OF_ORDER] += self->now.last_start - from[i] < NEAR;
        if (generation == HL_CLR_GEN2 && self->now.from_gen2_count < MOST_DESTINATIONS)
            self->now.from_gen2[self->now.from_gen2_count++] = to[i];
        self->now.last_start = from[i];
        self->now.last_end = from[i] + lengths[i];
        self->now.last_shift = to[i] - from[i];
    }
}

static void surviving(struct hl_env *env, uint32_t count, const hl_address starts[],
                      const uint64_t lengths[])
{
    moved(env, count, starts, starts, lengths);
}

static void roots(struct hl_env *env, uint32_t count, const hl_address objects[],
                  const uint32_t kinds[], const uint32_t flags[], const uint64_t ids[])
{
    (void)flags;
    (void)ids;
    struct probe *self = env->profiler;
    hl_class_id type;
    for (uint32_t i = 0; i < count; i++)
        if (kinds[i] == HL_CLR_ROOT_FINALIZER &&
            env->clr->GetClassFromObject(env, objects[i], &type) == HL_OK &&
            self->class_names[type])
            self->seen[PLAIN_OBJECT_QUEUED] += strstr(self->class_names[type], "Node") != NULL;
}

static void finished(struct hl_env *env)
{
    struct probe *self = read_bounds(env);
    self->seen[FINISHED_WITHOUT_STARTED] += !self->collecting;
    self->seen[SMALL_OBJECTS_SWEPT] += self->now.swept;
    self->seen[SWEPT_AND_COMPACTED] += self->now.swept && self->now.compacted;
    for (size_t i = 0; i < self->now.from_gen2_count; i++)
        self->seen[DEMOTION] += generation_at(self, self->now.from_gen2[i]) < HL_CLR_GEN2;
    self->collecting = false;
}

static hl_status start_with(struct hl_env *env, uint32_t low, uint32_t high)
{
    env->profiler = calloc(1, sizeof(struct probe));
    return env->clr->SetEventMask2(env, low, high);
}

static hl_status start_ranges(struct hl_env *env)
{
    return start_with(env,
                      HL_CLR_MONITOR_GC | HL_CLR_MONITOR_CLASS_LOADS | HL_CLR_MONITOR_THREADS |
                          HL_CLR_ENABLE_OBJECT_ALLOCATED | HL_CLR_MONITOR_OBJECT_ALLOCATED,
                      0);
}

static hl_status start_basic(struct hl_env *env)
{
    return start_with(env, 0, HL_CLR_HIGH_BASIC_GC);
}

static void sampled(struct hl_env *env, const struct hl_jvmti_sample *sample)
{
    struct probe *self = env->profiler;
    self->in_callback = true;
    env->jvmti->SetTag(env, sample->object, 1);
    self->in_callback = false;
}

static void pause_started(struct hl_env *env)
{
    struct probe *self = env->profiler;
    self->collecting = true;
    self->seen[COLLECTION_IN_CALLBACK] += self->in_callback;
    self->seen[ALL_FREES_AT_DEATH] = 0;
}

static void pause_finished(struct hl_env *env)
{
    ((struct probe *)env->profiler)->collecting = false;
}

static void freed(struct hl_env *env, uint64_t tag)
{
    (void)tag;
    struct probe *self = env->profiler;
    self->seen[FREE_DURING_COLLECTION] += self->collecting;
    self->seen[ALL_FREES_AT_DEATH] += !self->has_free;
    self->has_free = true;
}

static hl_status start_jvmti(struct hl_env *env)
{
    static const enum hl_jvmti_event events[] = {
        HL_JVMTI_SAMPLED_OBJECT_ALLOC, HL_JVMTI_OBJECT_FREE, HL_JVMTI_GARBAGE_COLLECTION_START,
        HL_JVMTI_GARBAGE_COLLECTION_FINISH};
    env->profiler = calloc(1, sizeof(struct probe));
    env->jvmti->AddCapabilities(env, 2 * HL_JVMTI_CAN_GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS - 1);
    for (size_t i = 0; i < COUNT_OF(events); i++)
        env->jvmti->SetEventNotificationMode(env, true, events[i]);
    return env->jvmti->SetHeapSamplingInterval(env, 0);
}

static void destroy(struct hl_env *env)
{
    free(env->profiler);
}

static const struct hl_clr_callbacks with_ranges = {.size = sizeof with_ranges,
                                                    .Initialize = start_ranges,
                                                    .ClassLoadFinished = class_loaded,
                                                    .ThreadDestroyed = thread_ended,
                                                    .ObjectAllocated = allocated,
                                                    .GarbageCollectionStarted = started,
                                                    .MovedReferences2 = moved,
                                                    .SurvivingReferences2 = surviving,
                                                    .RootReferences2 = roots,
                                                    .GarbageCollectionFinished = finished};
static const struct hl_clr_callbacks basic = {.size = sizeof basic,
                                              .Initialize = start_basic,
                                              .GarbageCollectionStarted = started,
                                              .GarbageCollectionFinished = finished};
static const struct hl_jvmti_callbacks on_jvmti = {.size = sizeof on_jvmti,
                                                   .OnLoad = start_jvmti,
                                                   .SampledObjectAlloc = sampled,
                                                   .GarbageCollectionStart = pause_started,
                                                   .GarbageCollectionFinish = pause_finished,
                                                   .ObjectFree = freed};

const struct hl_strategy range_probe = {sizeof range_probe, "probe", .clr = &with_ranges,
                                        .destroy = destroy};
const struct hl_strategy basic_probe = {sizeof basic_probe, "probe", .clr = &basic,
                                        .destroy = destroy};
const struct hl_strategy jvmti_probe = {sizeof jvmti_probe, "probe", .jvmti = &on_jvmti,
                                        .destroy = destroy};
