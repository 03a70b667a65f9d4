/* A plug-in that forces a collection at each sample, which no built-in strategy does. */
#include <heaplab/plugin.h>

static hl_status load(struct hl_env *env)
{
    env->jvmti->AddCapabilities(env, HL_JVMTI_CAN_GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS);
    return env->jvmti->SetEventNotificationMode(env, true, HL_JVMTI_SAMPLED_OBJECT_ALLOC);
}

static void sampled(struct hl_env *env, const struct hl_jvmti_sample *sample)
{
    (void)sample;
    env->jvmti->ForceGarbageCollection(env);
}

static const struct hl_jvmti_callbacks callbacks = {
    .size = sizeof callbacks, .OnLoad = load, .SampledObjectAlloc = sampled};

static const struct hl_strategy forcer = {sizeof forcer, "forcer", .jvmti = &callbacks};

HL_PLUGIN(forcer);
