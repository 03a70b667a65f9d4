/* Sampling on the JVMTI surface. A sample's tag is its slot + 1, and ObjectFree gives it back. */
#include "profilers/sampled/estimator.h"
#include "profilers/support.h"

static void sampled_object_alloc(struct hl_env *env, const struct hl_jvmti_sample *event)
{
    struct estimator *self = env->profiler;
    if (!estimator_wants(env, event->bytes, event->interval))
        return;
    struct sample sample = {.type = event->type, .bytes = event->bytes};
    uint32_t frames;
    env->jvmti->GetStackTrace(env, 1, &frames, &sample.site); /* without one, the site stays 0 */

    size_t slot;
    pthread_mutex_lock(&self->lock);
    bool added = estimator_add(env, sample, &slot);
    pthread_mutex_unlock(&self->lock);
    if (added)
        require(env, env->jvmti->SetTag(env, event->object, slot + 1), "tag a sample");
    else
        out_of_memory(env);
}

static void object_free(struct hl_env *env, uint64_t tag)
{
    struct estimator *self = env->profiler;
    pthread_mutex_lock(&self->lock);
    hl_id id = estimator_remove(env, tag - 1);
    pthread_mutex_unlock(&self->lock);
    env->host->died(env, &id, 1);
}

static void collection_finish(struct hl_env *env)
{
    struct estimator *self = env->profiler;
    self->collections++;
}

hl_status sampled_find_handle(struct hl_env *env, hl_jobject object, struct hl_tracked *found)
{
    struct estimator *self = env->profiler;
    uint64_t tag;
    TRY(env->jvmti->GetTag(env, object, &tag));
    if (tag == 0)
        return HL_NOT_FOUND;
    pthread_mutex_lock(&self->lock);
    hl_status status = estimator_describe(self, tag - 1, found);
    pthread_mutex_unlock(&self->lock);
    return status;
}

static hl_status on_load(struct hl_env *env)
{
    static const enum hl_jvmti_event events[] = {
        HL_JVMTI_SAMPLED_OBJECT_ALLOC, HL_JVMTI_OBJECT_FREE, HL_JVMTI_GARBAGE_COLLECTION_FINISH};
    static const char purpose[] = "have sampled allocations, tags and ObjectFree";
    TRY(estimator_create(env));
    const struct estimator *self = env->profiler;
    uint32_t capabilities = HL_JVMTI_CAN_TAG_OBJECTS | HL_JVMTI_CAN_GENERATE_OBJECT_FREE_EVENTS |
                            HL_JVMTI_CAN_GENERATE_GARBAGE_COLLECTION_EVENTS |
                            HL_JVMTI_CAN_GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS;
    TRY(require(env, env->jvmti->AddCapabilities(env, capabilities), purpose));
    hl_status status = env->jvmti->SetHeapSamplingInterval(env, (int32_t)self->interval);
    if (status != HL_OK)
        return estimator_refuse_interval(env, status);
    for (size_t i = 0; i < COUNT_OF(events); i++)
        TRY(require(env, env->jvmti->SetEventNotificationMode(env, true, events[i]), purpose));
    return HL_OK;
}

const struct hl_jvmti_callbacks sampled_jvmti_callbacks = {
    .size = sizeof sampled_jvmti_callbacks,
    .OnLoad = on_load,
    .SampledObjectAlloc = sampled_object_alloc,
    .GarbageCollectionFinish = collection_finish,
    .ObjectFree = object_free,
};
