/* The recorder's callbacks on the JVMTI surface. A sample's tag is its number, and it is tagged
 * only once its record is written, so its ObjectFree always comes later in the file. */
#include "trace/recorder_state.h"

uint32_t recorder_plan_jvmti(const struct hl_profiler *subject)
{
    uint32_t captured = CAPTURED_COLLECTIONS;
    if (subject->capabilities & HL_JVMTI_CAN_GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS)
        captured |= CAPTURED_SAMPLES;
    if (subject->strategy.answers & HL_ANSWERS_CENSUS)
        captured |= CAPTURED_CENSUS_OBJECTS;
    if (profiler_subscribes(subject, EVENT_ThreadStart) ||
        profiler_subscribes(subject, EVENT_ThreadEnd))
        captured |= CAPTURED_THREADS;
    return captured;
}

static hl_status enable_both(struct hl_env *env, enum hl_jvmti_event first,
                             enum hl_jvmti_event second)
{
    TRY(env->jvmti->SetEventNotificationMode(env, true, first));
    return env->jvmti->SetEventNotificationMode(env, true, second);
}

static hl_status on_load(struct hl_env *env)
{
    const struct recorder *recorder = client_adopt(env);
    TRY(env->jvmti->AddCapabilities(env, HL_JVMTI_CAN_GENERATE_GARBAGE_COLLECTION_EVENTS));
    TRY(enable_both(env, HL_JVMTI_GARBAGE_COLLECTION_START, HL_JVMTI_GARBAGE_COLLECTION_FINISH));
    TRY(enable_both(env, HL_JVMTI_VM_INIT, HL_JVMTI_VM_DEATH));
    if (recorder->captured & CAPTURED_THREADS)
        TRY(enable_both(env, HL_JVMTI_THREAD_START, HL_JVMTI_THREAD_END));
    if (recorder->counts_heap)
        TRY(env->jvmti->AddCapabilities(env, HL_JVMTI_CAN_TAG_OBJECTS));
    if (!(recorder->captured & CAPTURED_SAMPLES))
        return HL_OK;
    TRY(env->jvmti->AddCapabilities(env, HL_JVMTI_CAN_TAG_OBJECTS |
                                             HL_JVMTI_CAN_GENERATE_OBJECT_FREE_EVENTS |
                                             HL_JVMTI_CAN_GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS));
    TRY(env->jvmti->SetHeapSamplingInterval(env, (int32_t)recorder->subject->sample_interval));
    return enable_both(env, HL_JVMTI_SAMPLED_OBJECT_ALLOC, HL_JVMTI_OBJECT_FREE);
}

static void sampled_object_alloc(struct hl_env *env, const struct hl_jvmti_sample *event)
{
    struct recorder *recorder = env->profiler;
    struct taken_sample sample = {event->type, event->bytes, event->interval};
    uint64_t number = recorder_sample(env, &sample);
    if (number)
        recorder_check(recorder, env->jvmti->SetTag(env, event->object, number));
}

static void object_free(struct hl_env *env, uint64_t tag)
{
    struct recorder *recorder = env->profiler;
    struct sink *sink = recorder_lock(recorder);
    sink_number(sink, fold(tag - recorder->last_freed));
    sink_record(sink, RECORD_FREE);
    recorder->last_freed = tag;
    recorder_unlock(recorder);
}

static void collection_start(struct hl_env *env)
{
    recorder_edge(env, RECORD_STARTED, 0, false);
}

static void collection_finish(struct hl_env *env)
{
    recorder_edge(env, RECORD_FINISHED, 0, false);
}

SIGNALLER(vm_init, (ENV), 0, SIGNAL_RUNTIME_STARTED)
SIGNALLER(vm_death, (ENV), 0, SIGNAL_RUNTIME_ENDED)
SIGNALLER(thread_start, (ENV), 0, SIGNAL_THREAD_STARTED)
SIGNALLER(thread_end, (ENV), 0, SIGNAL_THREAD_ENDED)

const struct hl_jvmti_callbacks recorder_jvmti_callbacks = {
    .size = sizeof recorder_jvmti_callbacks,
    .OnLoad = on_load,
    .VMInit = vm_init,
    .VMDeath = vm_death,
    .ThreadStart = thread_start,
    .ThreadEnd = thread_end,
    .SampledObjectAlloc = sampled_object_alloc,
    .GarbageCollectionStart = collection_start,
    .GarbageCollectionFinish = collection_finish,
    .ObjectFree = object_free,
};
