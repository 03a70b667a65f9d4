/* Who asked for a collection. Frames are written as names, so they stay right when a method is
 * unloaded and its id is used again. */
#include "trace/recorder_state.h"

static const char *frame_name(struct hl_env *env, hl_function_id function)
{
    const char *name;
    hl_status status =
        (env->clr ? env->clr->GetFunctionName : env->jvmti->GetMethodName)(env, function, &name);
    return status == HL_OK ? name : "(unknown)";
}

static void write_trigger(struct hl_env *env, uint32_t reason, bool own)
{
    hl_function_id frames[MAX_TRIGGER_FRAMES];
    const char *names[MAX_TRIGGER_FRAMES];
    uint32_t count = 0;
    if (!own && stack_snapshot(env, COUNT_OF(frames), &count, frames) != HL_OK)
        count = 0;
    for (uint32_t i = 0; i < count; i++)
        names[i] = frame_name(env, frames[i]);

    struct sink *sink = recorder_lock(env->profiler);
    sink_number(sink, hub_env_of(env)->thread->number);
    sink_number(sink, reason);
    sink_number(sink, own);
    sink_number(sink, count);
    for (uint32_t i = 0; i < count; i++)
        sink_text(sink, names[i]);
    sink_record(sink, RECORD_TRIGGER);
    recorder_unlock(env->profiler);
}

void recorder_trigger(struct hl_env *env, uint32_t reason)
{
    const struct hub_thread *thread = hub_env_of(env)->thread;
    if (reason_is_induced(reason))
        write_trigger(env, reason, thread->forcing || thread->hub->ending);
}

void recorder_program_asks(struct recorder *recorder, struct hub_thread *thread)
{
    write_trigger(&thread->envs[recorder->self->index].public, HL_CLR_INDUCED, false);
}

void recorder_program_resumes(struct recorder *recorder, struct hub_thread *thread)
{
    SIGNAL(&thread->envs[recorder->self->index].public, SIGNAL_TRIGGER_RETURNED);
}

static hl_status initialize(struct hl_env *env)
{
    client_adopt(env);
    TRY(env->clr->SetEventMask2(env, HL_CLR_ENABLE_STACK_SNAPSHOT, HL_CLR_HIGH_MONITOR_EVENT_PIPE));
    return env->clr->EventPipeStartSession(env, HL_CLR_KEYWORD_GC, 0);
}

const struct hl_clr_callbacks recorder_trigger_callbacks = {
    .size = sizeof recorder_trigger_callbacks,
    .Initialize = initialize,
    .GCTriggered = recorder_trigger,
};
