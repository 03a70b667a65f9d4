#include "profilers/roster/bindings.h"

#include <inttypes.h>

void count_pause(struct hl_env *env)
{
    struct roster *roster = env->profiler;
    roster->collections++;
}

hl_status enable_event(struct hl_env *env, uint32_t capabilities, enum hl_jvmti_event event)
{
    static const char purpose[] = "get the JVMTI events that it needs";
    TRY(require(env, env->jvmti->AddCapabilities(env, capabilities), purpose));
    return require(env, env->jvmti->SetEventNotificationMode(env, true, event), purpose);
}

hl_status require_interval(struct hl_env *env, hl_status status)
{
    const struct roster *roster = env->profiler;
    struct hl_error purpose;
    error_set(&purpose, "get samples at sample.interval=%" PRIu64, roster->interval);
    return require(env, status, purpose.message);
}

hl_status subscribe_to_samples(struct hl_env *env)
{
    const struct roster *roster = env->profiler;
    uint32_t capability = HL_JVMTI_CAN_GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS;
    TRY(require(env, env->jvmti->AddCapabilities(env, capability), "get sampled allocations"));
    TRY(require_interval(env, env->jvmti->SetHeapSamplingInterval(env, (int32_t)roster->interval)));
    return enable_event(env, 0, HL_JVMTI_SAMPLED_OBJECT_ALLOC);
}
