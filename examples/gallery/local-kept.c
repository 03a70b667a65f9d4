/* Keeps the reference to its first sample, to ask about that object at the end. It is a local
 * reference, which is valid only until its callback returns.
 *
 * Remedy: make a global or weak reference from it. */
#include "sampler.h"

static void sampled(struct hl_env *env, const struct hl_jvmti_sample *sample)
{
    struct sampler *self = env->profiler;
    hl_id id = sampler_tag(env, sample, 1 / sampler_chance(sample->bytes, sample->interval));
    if (id > 1)
        return;
    self->reference = sample->object;
    if (fixed(env))
        env->jvmti->NewGlobalRef(env, sample->object, &self->reference);
}

static void vm_death(struct hl_env *env)
{
    const struct sampler *self = env->profiler;
    uint64_t bytes;
    if (self->reference)
        env->jvmti->GetObjectSize(env, self->reference, &bytes);
    if (fixed(env))
        env->jvmti->DeleteGlobalRef(env, self->reference);
}

JVMTI_SAMPLER_PLUGIN("local-kept", 0, .SampledObjectAlloc = sampled, .VMDeath = vm_death);
