/* Counts each sample once, although a large object is far more likely to be sampled than a small
 * one.
 *
 * Remedy: give each sample the weight 1 / P. At a mean interval of R, an object of s bytes is
 * sampled with the chance P = 1 - exp(-s / R). */
#include "sampler.h"

static void sampled(struct hl_env *env, const struct hl_jvmti_sample *sample)
{
    sampler_tag(env, sample, fixed(env) ? 1 / sampler_chance(sample->bytes, sample->interval) : 1);
}

JVMTI_SAMPLER_PLUGIN("unweighted", 0, .SampledObjectAlloc = sampled);
