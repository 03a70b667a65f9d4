#include "sampler.h"

#include <math.h>

const struct hl_setting interval_setting =
    HL_SETTING(BYTES, "gallery.interval", "gallery: mean bytes between samples", .initial = 1024,
               .min = 1, .max = INT32_MAX);

static hl_status start_on_clr(struct hl_env *env, uint64_t interval)
{
    hl_status status =
        env->clr->SetEventMask2(env, 0, HL_CLR_HIGH_BASIC_GC | HL_CLR_HIGH_MONITOR_EVENT_PIPE);
    return status != HL_OK
               ? status
               : env->clr->EventPipeStartSession(env, HL_CLR_KEYWORD_ALLOCATION_SAMPLING, interval);
}

static hl_status start_on_jvmti(struct hl_env *env, uint64_t interval)
{
    static const enum hl_jvmti_event events[] = {
        HL_JVMTI_SAMPLED_OBJECT_ALLOC, HL_JVMTI_OBJECT_FREE, HL_JVMTI_GARBAGE_COLLECTION_START,
        HL_JVMTI_GARBAGE_COLLECTION_FINISH, HL_JVMTI_VM_DEATH};
    hl_status status = env->jvmti->AddCapabilities(
        env, HL_JVMTI_CAN_TAG_OBJECTS | HL_JVMTI_CAN_GENERATE_OBJECT_FREE_EVENTS |
                 HL_JVMTI_CAN_GENERATE_GARBAGE_COLLECTION_EVENTS |
                 HL_JVMTI_CAN_GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS);
    for (size_t i = 0; status == HL_OK && i < sizeof events / sizeof *events; i++)
        status = env->jvmti->SetEventNotificationMode(env, true, events[i]);
    return status != HL_OK ? status : env->jvmti->SetHeapSamplingInterval(env, (int32_t)interval);
}

hl_status sampler_start(struct hl_env *env)
{
    struct sampler *self = env->profiler = gallery_resize(env, NULL, 0, sizeof *self);
    if (!self)
        return HL_NO_MEMORY;
    *self = (struct sampler){.lock = PTHREAD_MUTEX_INITIALIZER};
    return (env->clr ? start_on_clr : start_on_jvmti)(env,
                                                      env->host->setting(env, &interval_setting));
}

void sampler_destroy(struct hl_env *env)
{
    struct sampler *self = env->profiler;
    for (size_t i = 0; i < self->samples.count; i++) {
        const struct sample *sample = &self->samples.items[i];
        if (env->jvmti)
            env->jvmti->DeleteWeakGlobalRef(env, sample->reference);
        else if (!sample->dead)
            env->clr->DestroyHandle(env, sample->handle);
    }
    RELEASE(env, &self->samples);
    RELEASE(env, &self->ids);
    gallery_resize(env, self, sizeof *self, 0);
}

double sampler_chance(uint64_t bytes, uint64_t interval)
{
    return -expm1(-(double)bytes / (double)interval);
}

hl_id sampler_add(struct hl_env *env, struct sample sample)
{
    struct sampler *self = env->profiler;
    pthread_mutex_lock(&self->lock);
    PUSH(env, &self->samples, sample);
    hl_id id = self->samples.count;
    pthread_mutex_unlock(&self->lock);
    return id;
}

bool sampler_get(struct sampler *self, hl_id id, struct sample *sample)
{
    pthread_mutex_lock(&self->lock);
    bool exists = id - 1 < self->samples.count;
    if (exists)
        *sample = self->samples.items[id - 1];
    pthread_mutex_unlock(&self->lock);
    return exists;
}

void sampler_forget(struct sampler *self, hl_id id)
{
    pthread_mutex_lock(&self->lock);
    self->samples.items[id - 1].dead = true;
    pthread_mutex_unlock(&self->lock);
}

hl_id sampler_tag(struct hl_env *env, const struct hl_jvmti_sample *sample, double weight)
{
    hl_id id = sampler_add(env, (struct sample){sample->type, sample->bytes, weight});
    env->jvmti->SetTag(env, sample->object, id);
    return id;
}

void sampler_jvmti_sampled(struct hl_env *env, const struct hl_jvmti_sample *sample)
{
    sampler_tag(env, sample, 1 / sampler_chance(sample->bytes, sample->interval));
}

void sampler_freed(struct hl_env *env, uint64_t tag)
{
    sampler_forget(env->profiler, tag);
    env->host->died(env, &tag, 1);
}

void sampler_clr_sampled(struct hl_env *env, const struct hl_clr_sample *sample)
{
    struct sample kept = {sample->type, sample->bytes,
                          1 / sampler_chance(sample->bytes, sample->interval)};
    if (env->clr->CreateHandle(env, sample->object, HL_CLR_HANDLE_WEAK, &kept.handle) == HL_OK)
        sampler_add(env, kept);
}

static hl_address address_of(struct hl_env *env, const struct sample *sample)
{
    hl_address address = 0;
    env->clr->GetObjectIDFromHandle(env, sample->handle, &address);
    return address;
}

void sampler_read_handles(struct hl_env *env)
{
    struct sample sample;
    for (hl_id id = 1; sampler_get(env->profiler, id, &sample); id++) {
        if (!sample.dead && !address_of(env, &sample)) {
            env->clr->DestroyHandle(env, sample.handle);
            sampler_freed(env, id);
        }
    }
}

static hl_status describe(hl_id id, const struct sample *sample, struct hl_tracked *tracked)
{
    tracked->id = id;
    tracked->type = sample->type;
    tracked->bytes = sample->bytes;
    tracked->weight = sample->weight;
    return sample->dead ? HL_NOT_FOUND : HL_OK;
}

hl_status sampler_list(struct hl_env *env, hl_tracked_visitor *visit, void *user)
{
    struct sample sample;
    for (hl_id id = 1; sampler_get(env->profiler, id, &sample); id++) {
        struct hl_tracked tracked = {.size = sizeof tracked};
        if (describe(id, &sample, &tracked) == HL_OK)
            visit(user, &tracked);
    }
    return HL_OK;
}

hl_status sampler_find_address(struct hl_env *env, hl_address object, struct hl_tracked *found)
{
    struct sample sample;
    for (hl_id id = 1; sampler_get(env->profiler, id, &sample); id++)
        if (!sample.dead && address_of(env, &sample) == object)
            return describe(id, &sample, found);
    return HL_NOT_FOUND;
}

hl_status sampler_find_handle(struct hl_env *env, hl_jobject object, struct hl_tracked *found)
{
    struct sample sample;
    hl_id id = 0;
    env->jvmti->GetTag(env, object, &id);
    return sampler_get(env->profiler, id, &sample) ? describe(id, &sample, found) : HL_NOT_FOUND;
}
