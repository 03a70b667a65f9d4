/* The recorder's callbacks on the JVMTI surface. A sample's tag is its number, and it is tagged
 * only once its record is written, so its ObjectFree always comes later in the file. */
#include "trace/recorder_state.h"

static bool enabled(const struct hl_profiler *profiler, enum hl_jvmti_event event)
{
    return profiler->jvmti_events >> (event - HL_JVMTI_VM_INIT) & 1;
}

uint32_t recorder_plan_jvmti(const struct hl_profiler *subject)
{
    uint32_t captured = CAPTURED_COLLECTIONS;
    if (subject->capabilities & HL_JVMTI_CAN_GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS)
        captured |= CAPTURED_SAMPLES;
    if (enabled(subject, HL_JVMTI_THREAD_START) || enabled(subject, HL_JVMTI_THREAD_END))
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

static void write_edge(struct recorder *recorder, enum record_kind kind)
{
    struct sink *sink = recorder_lock(recorder);
    sink_number(sink, recorder_clock(recorder));
    sink_number(sink, 0); /* no generations, */
    sink_number(sink, 0); /* not known to be induced, */
    sink_number(sink, 0); /* and no bounds */
    sink_record(sink, kind);
    if (kind == RECORD_FINISHED)
        recorder_checkpoint(recorder);
    recorder_unlock(recorder);
}

static void collection_start(struct hl_env *env)
{
    write_edge(env->profiler, RECORD_STARTED);
}

static void collection_finish(struct hl_env *env)
{
    write_edge(env->profiler, RECORD_FINISHED);
}

static void vm_init(struct hl_env *env)
{
    SIGNAL(env, SIGNAL_RUNTIME_STARTED);
}

static void vm_death(struct hl_env *env)
{
    SIGNAL(env, SIGNAL_RUNTIME_ENDED);
}

static void thread_start(struct hl_env *env)
{
    SIGNAL(env, SIGNAL_THREAD_STARTED);
}

static void thread_end(struct hl_env *env)
{
    SIGNAL(env, SIGNAL_THREAD_ENDED);
}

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
