/* Keeps only a share of the runtime's samples. Its weights make up for its own filter, but not for
 * the runtime's sampling.
 *
 * Remedy: divide by both chances: that of being sampled, and that of being kept. */
#include "sampler.h"

static const double kept_share = 0.18;

/* Uniform in [0, 1), from SplitMix64. */
static double draw(struct hl_env *env)
{
    struct sampler *self = env->profiler;
    pthread_mutex_lock(&self->lock);
    uint64_t bits = env->host->seed + ++self->number * UINT64_C(0x9E3779B97F4A7C15);
    pthread_mutex_unlock(&self->lock);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return (double)(bits >> 11) * 0x1p-53;
}

static void sampled(struct hl_env *env, const struct hl_jvmti_sample *sample)
{
    double chance = kept_share * (fixed(env) ? sampler_chance(sample->bytes, sample->interval) : 1);
    if (draw(env) < kept_share)
        sampler_tag(env, sample, 1 / chance);
}

JVMTI_SAMPLER_PLUGIN("second-filter", HL_ANSWERS_BOUNDED, .SampledObjectAlloc = sampled);
