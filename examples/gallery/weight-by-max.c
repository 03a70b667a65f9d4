/* Lets a sample stand for as many bytes as the interval, or for its own size if that is more. That
 * is right for tiny objects and huge ones, and 37% too low for one as big as the interval.
 *
 * Remedy: give each sample the weight 1 / P. At a mean interval of R, an object of s bytes is
 * sampled with the chance P = 1 - exp(-s / R). */
#include "sampler.h"

static void sampled(struct hl_env *env, const struct hl_jvmti_sample *sample)
{
    uint64_t stands_for = sample->bytes > sample->interval ? sample->bytes : sample->interval;
    sampler_tag(env, sample,
                fixed(env) ? 1 / sampler_chance(sample->bytes, sample->interval)
                           : (double)stands_for / (double)sample->bytes);
}

JVMTI_SAMPLER_PLUGIN("weight-by-max", 0, .SampledObjectAlloc = sampled);
