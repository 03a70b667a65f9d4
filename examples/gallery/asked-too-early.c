/* Asks for a sample's size inside AllocationSampled, when the object has no type yet. The real
 * runtime crashes on that.
 *
 * Remedy: use the type and size that come with the event. */
#include "sampler.h"

static void sampled(struct hl_env *env, const struct hl_clr_sample *sample)
{
    struct hl_clr_sample own = *sample;
    if (!fixed(env))
        env->clr->GetObjectSize2(env, sample->object, &own.bytes);
    sampler_clr_sampled(env, &own);
}

CLR_SAMPLER_PLUGIN("asked-too-early", .AllocationSampled = sampled);
