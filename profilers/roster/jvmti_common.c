#include "profilers/roster/bindings.h"

#include <inttypes.h>

void count_pause(struct hl_env *env)
{
    struct roster *roster = env->profiler;
    roster->collections++;
}

hl_status enable_event(struct hl_env *env, uint32_t capabilities, enum hl_jvmti_event event)
{
    static const char purpose[] = "have the JVMTI events that it needs";
    TRY(require(env, env->jvmti->AddCapabilities(env, capabilities), purpose));
    return require(env, env->jvmti->SetEventNotificationMode(env, true, event), purpose);
}

hl_status require_interval(struct hl_env *env, hl_status status)
{
    const struct roster *roster = env->profiler;
    struct hl_error purpose;
    error_set(&purpose, "have samples at sample.interval=%" PRIu64, roster->interval);
    return require(env, status, purpose.message);
}

hl_status subscribe_to_samples(struct hl_env *env)
{
    const struct roster *roster = env->profiler;
    uint32_t capability = HL_JVMTI_CAN_GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS;
    TRY(require(env, env->jvmti->AddCapabilities(env, capability), "have sampled allocations"));
    TRY(require_interval(env, env->jvmti->SetHeapSamplingInterval(env, (int32_t)roster->interval)));
    return enable_event(env, 0, HL_JVMTI_SAMPLED_OBJECT_ALLOC);
}

void spend_weak_reference(struct hl_env *env, hl_jobject weak)
{
    struct roster *roster = env->profiler;
    if (weak && !vec_push(env->host->memory, &roster->spent, weak))
        out_of_memory(env);
}

/* A reader that starts after a reference was spent cannot reach it, so none at all is enough. */
void delete_spent_references(struct hl_env *env)
{
    struct roster *roster = env->profiler;
    pthread_mutex_lock(&roster->lock);
    while (roster->spent.count > 0 && roster->readers == 0) {
        hl_jobject weak = roster->spent.items[--roster->spent.count];
        pthread_mutex_unlock(&roster->lock);
        env->jvmti->DeleteWeakGlobalRef(env, weak);
        pthread_mutex_lock(&roster->lock);
    }
    pthread_mutex_unlock(&roster->lock);
}
