/* Makes a weak reference for a sample, finds its table full, and drops the sample but not the
 * reference.
 *
 * Remedy: delete the reference on every path. */
#include "sampler.h"

enum { CAPACITY = 4 };

static void sampled(struct hl_env *env, const struct hl_jvmti_sample *sample)
{
    struct sampler *self = env->profiler;
    struct sample kept = {sample->type, sample->bytes,
                          1 / sampler_chance(sample->bytes, sample->interval)};
    env->jvmti->NewWeakGlobalRef(env, sample->object, &kept.reference);
    pthread_mutex_lock(&self->lock);
    bool full = self->number++ >= CAPACITY;
    pthread_mutex_unlock(&self->lock);
    if (!full)
        env->jvmti->SetTag(env, sample->object, sampler_add(env, kept));
    else if (fixed(env))
        env->jvmti->DeleteWeakGlobalRef(env, kept.reference);
}

JVMTI_SAMPLER_PLUGIN("reference-leaked", HL_ANSWERS_BOUNDED, .SampledObjectAlloc = sampled);
