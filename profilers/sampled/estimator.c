#include "profilers/sampled/estimator.h"

#include "base/sampling.h"
#include "profilers/support.h"

#include <inttypes.h>

static const struct hl_setting interval_setting =
    HL_SETTING(BYTES, "sample.interval", "mean bytes between samples; 0 samples every object",
               .initial = 512 * KIB, .max = GIB);

hl_status estimator_create(struct hl_env *env)
{
    struct estimator *self = env->profiler = memory_zeroed(env->host->memory, sizeof *self);
    if (!self)
        return out_of_memory(env);
    pthread_mutex_init(&self->lock, NULL);
    self->interval = env->host->setting(env, &interval_setting);
    self->thinning = random_stream(env->host->seed, "thinning");
    return HL_OK;
}

hl_status estimator_refuse_interval(struct hl_env *env, hl_status status)
{
    const struct estimator *self = env->profiler;
    struct hl_error purpose;
    error_set(&purpose, "have samples at sample.interval=%" PRIu64, self->interval);
    return require(env, status, purpose.message);
}

bool estimator_wants(struct hl_env *env, uint64_t bytes, uint64_t in_force)
{
    struct estimator *self = env->profiler;
    if (in_force == self->interval)
        return true;
    if (in_force > self->interval) {
        estimator_refuse_interval(env, HL_UNSUPPORTED);
        return false;
    }
    pthread_mutex_lock(&self->lock);
    double draw = random_unit(&self->thinning);
    pthread_mutex_unlock(&self->lock);
    return draw * sampling_chance(bytes, in_force) <= sampling_chance(bytes, self->interval);
}

bool estimator_add(struct hl_env *env, struct sample sample, size_t *slot)
{
    struct estimator *self = env->profiler;
    if (self->first_free) {
        *slot = self->first_free - 1;
        self->first_free = self->slots.items[*slot].next_free;
    } else {
        *slot = self->slots.count;
        if (!vec_extend(env->host->memory, &self->slots, *slot + 1))
            return false;
    }
    sample.id = ++self->last_id;
    sample.birth = self->collections;
    self->slots.items[*slot] = sample;
    env->touched++;
    return true;
}

hl_id estimator_remove(struct hl_env *env, size_t slot)
{
    struct estimator *self = env->profiler;
    hl_id id = self->slots.items[slot].id;
    self->slots.items[slot] = (struct sample){.next_free = self->first_free};
    self->first_free = slot + 1;
    env->touched++;
    return id;
}

hl_status estimator_describe(const struct estimator *self, size_t slot, struct hl_tracked *tracked)
{
    if (slot >= self->slots.count || self->slots.items[slot].id == 0)
        return HL_NOT_FOUND;
    const struct sample *sample = &self->slots.items[slot];
    tracked->id = sample->id;
    tracked->type = sample->type;
    tracked->bytes = sample->bytes;
    tracked->weight = 1 / sampling_chance(sample->bytes, self->interval);
    tracked->site = sample->site;
    tracked->birth = sample->birth;
    return HL_OK;
}

static hl_status list(struct hl_env *env, hl_tracked_visitor *visit, void *user)
{
    struct estimator *self = env->profiler;
    struct hl_tracked tracked = {.size = sizeof tracked};
    pthread_mutex_lock(&self->lock);
    for (size_t slot = 0; slot < self->slots.count; slot++)
        if (estimator_describe(self, slot, &tracked) == HL_OK)
            visit(user, &tracked);
    pthread_mutex_unlock(&self->lock);
    return HL_OK;
}

static void destroy(struct hl_env *env)
{
    struct estimator *self = env->profiler;
    for (size_t slot = 0; env->clr && slot < self->slots.count; slot++)
        if (self->slots.items[slot].id)
            env->clr->DestroyHandle(env, self->slots.items[slot].handle);
    vec_free(env->host->memory, &self->slots);
    map_free(env->host->identity, &self->slot_at);
    pthread_mutex_destroy(&self->lock);
    memory_free(env->host->memory, self, sizeof *self);
}

static const struct hl_setting *const settings[] = {&interval_setting, NULL};

const struct hl_strategy sampled_strategy = {
    .size = sizeof sampled_strategy,
    .name = "sampled",
    .summary = "tags only sampled objects, and weights each by 1/P",
    .answers = HL_ANSWERS_ESTIMATE | HL_ANSWERS_IDENTITY | HL_ANSWERS_DEATHS | HL_ANSWERS_AGES |
               HL_ANSWERS_SITES,
    .settings = settings,
    .clr = &sampled_clr_callbacks,
    .jvmti = &sampled_jvmti_callbacks,
    .destroy = destroy,
    .list = list,
    .find_address = sampled_find_address,
    .find_handle = sampled_find_handle,
};
