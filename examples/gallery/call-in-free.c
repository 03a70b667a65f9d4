/* Asks for the class's name when an object dies. JVMTI allows almost no call from ObjectFree.
 *
 * Remedy: save what you will need when you take the sample. */
#include "sampler.h"

static void sampled(struct hl_env *env, const struct hl_jvmti_sample *sample)
{
    const char *name;
    if (fixed(env))
        env->jvmti->GetClassName(env, sample->type, &name);
    sampler_jvmti_sampled(env, sample);
}

static void freed(struct hl_env *env, uint64_t tag)
{
    struct sample sample;
    const char *name;
    if (!fixed(env) && sampler_get(env->profiler, tag, &sample))
        env->jvmti->GetClassName(env, sample.type, &name);
    sampler_freed(env, tag);
}

JVMTI_SAMPLER_PLUGIN("call-in-free", 0, .SampledObjectAlloc = sampled, .ObjectFree = freed);
