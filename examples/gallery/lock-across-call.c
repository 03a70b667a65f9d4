/* Holds its lock while it calls SetTag. That call may stop for a collection, whose callback wants
 * the same lock, and the two deadlock.
 *
 * Remedy: unlock before any call into the runtime. */
#include "sampler.h"

static void sampled(struct hl_env *env, const struct hl_jvmti_sample *sample)
{
    struct sampler *self = env->profiler;
    struct sample kept = {sample->type, sample->bytes,
                          1 / sampler_chance(sample->bytes, sample->interval)};
    pthread_mutex_lock(&self->lock);
    PUSH(env, &self->samples, kept);
    hl_id id = self->samples.count;
    if (fixed(env))
        pthread_mutex_unlock(&self->lock);
    env->jvmti->SetTag(env, sample->object, id);
    if (!fixed(env))
        pthread_mutex_unlock(&self->lock);
}

static void count_pause(struct hl_env *env)
{
    struct sampler *self = env->profiler;
    pthread_mutex_lock(&self->lock);
    self->number++;
    pthread_mutex_unlock(&self->lock);
}

JVMTI_SAMPLER_PLUGIN("lock-across-call", 0, .SampledObjectAlloc = sampled,
                     .GarbageCollectionFinish = count_pause);
