/* Counts each sample once, although a large object is far more likely to be one. */
#include "sampler.h"

static void sampled(struct hl_env *env, const struct hl_jvmti_sample *sample)
{
    sampler_tag(env, sample, fixed(env) ? 1 / sampler_chance(sample->bytes, sample->interval) : 1);
}

JVMTI_SAMPLER_PLUGIN("unweighted", 0, .SampledObjectAlloc = sampled);
