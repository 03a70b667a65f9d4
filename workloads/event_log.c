#include "workloads/event_log.h"

#include "base/error.h"

/* Each profiler's state is a pointer to the one log, which the first of them owns. */
struct listener {
    struct event_log *log;
    struct event_log own;
    pthread_mutex_t lock; /* ranges can come on several real threads at once */
};

static void append(struct event_log *log, struct logged event)
{
    size_t count = log->events.count;
    if (log->merges_from && count >= log->merges_from && !event.ranges &&
        log->events.items[count - 1].name == event.name) {
        log->events.items[count - 1].calls++;
        log->events.items[count - 1].count += event.count;
    } else if (count == MOST_LOGGED || !vec_push(&system_allocator, &log->events, event)) {
        log->dropped++;
    }
}

static void add_ranges(struct event_log *log, const struct event_call *call, struct logged *event)
{
    struct hl_clr_moved_range range;
    for (uint32_t i = 0; event_range(call, i, &range); i++) {
        if (i == 0)
            event->first_range = (uint32_t)log->ranges.count;
        if (log->ranges.count < MOST_LOGGED && vec_push(&system_allocator, &log->ranges, range))
            event->ranges++;
        else
            log->dropped++;
    }
}

/* The hub counts a new object only after announcing it. A tag is its object's serial. */
static uint64_t serial_in(struct hl_env *env, const struct event_call *call)
{
    const uint64_t *allocations = hub_env_of(env)->thread->hub->allocations;
    bool is_new = call->event == EVENT_ObjectAllocated || call->event == EVENT_ContextRefill ||
                  call->event == EVENT_SampledObjectAlloc;
    return is_new && allocations ? *allocations + 1 : event_value(call, "tag");
}

static bool note(struct hl_env *env, const struct event_call *call)
{
    struct listener *listener = env->profiler;
    struct event_log *log = listener->log;
    if (call->event == EVENT_SampledObjectAlloc) {
        const struct hl_jvmti_sample *sample = call->arguments[0].array;
        env->jvmti->SetTag(env, sample->object, serial_in(env, call));
    }
    if (!log->open || call->event == EVENT_Shutdown)
        return call->event != EVENT_ObjectReferences;
    struct logged event = {.name = event_name(call->event),
                           .surface = env->clr ? SURFACE_CLR : SURFACE_JVMTI,
                           .count = (uint32_t)event_value(call, "count"),
                           .address = event_value(call, "object"),
                           .serial = serial_in(env, call),
                           .method = event_value(call, "function"),
                           .calls = 1};
    pthread_mutex_lock(&listener->lock);
    add_ranges(log, call, &event);
    append(log, event);
    pthread_mutex_unlock(&listener->lock);
    return true;
}

static hl_status create(struct hl_env *env)
{
    struct listener *listener = env->profiler = memory_zeroed(&system_allocator, sizeof *listener);
    if (!listener)
        return HL_NO_MEMORY;
    listener->log = &listener->own;
    pthread_mutex_init(&listener->lock, NULL);
    return HL_OK;
}

static void destroy(struct hl_env *env)
{
    struct listener *listener = env->profiler;
    vec_free(&system_allocator, &listener->own.events);
    vec_free(&system_allocator, &listener->own.ranges);
    pthread_mutex_destroy(&listener->lock);
    memory_free(&system_allocator, listener, sizeof *listener);
}

static hl_status subscribe_with(struct hl_env *env, uint32_t low, uint32_t high, uint64_t keywords)
{
    TRY(create(env));
    TRY(env->clr->SetEventMask2(env,
                                low | HL_CLR_MONITOR_CLASS_LOADS | HL_CLR_MONITOR_JIT_COMPILATION |
                                    HL_CLR_MONITOR_EXCEPTIONS | HL_CLR_MONITOR_OBJECT_ALLOCATED |
                                    HL_CLR_ENABLE_OBJECT_ALLOCATED | HL_CLR_MONITOR_THREADS |
                                    HL_CLR_MONITOR_ENTERLEAVE | HL_CLR_MONITOR_SUSPENDS,
                                high | HL_CLR_HIGH_MONITOR_EVENT_PIPE));
    return env->clr->EventPipeStartSession(env, keywords | HL_CLR_KEYWORD_GC, 0);
}

static hl_status subscribe_on_clr(struct hl_env *env)
{
    return subscribe_with(env, HL_CLR_MONITOR_GC, 0, 0);
}

/* MONITOR_GC would turn background collections off. */
static hl_status subscribe_beside_background(struct hl_env *env)
{
    return subscribe_with(env, 0, HL_CLR_HIGH_BASIC_GC, HL_CLR_KEYWORD_GC_RANGES);
}

static hl_status subscribe_on_jvmti(struct hl_env *env)
{
    static const enum hl_jvmti_event events[] = {HL_JVMTI_THREAD_START,
                                                 HL_JVMTI_THREAD_END,
                                                 HL_JVMTI_GARBAGE_COLLECTION_START,
                                                 HL_JVMTI_GARBAGE_COLLECTION_FINISH,
                                                 HL_JVMTI_OBJECT_FREE,
                                                 HL_JVMTI_SAMPLED_OBJECT_ALLOC,
                                                 HL_JVMTI_CONTEXT_REFILL};
    TRY(create(env));
    TRY(env->jvmti->AddCapabilities(env, HL_JVMTI_CAN_TAG_OBJECTS |
                                             HL_JVMTI_CAN_GENERATE_OBJECT_FREE_EVENTS |
                                             HL_JVMTI_CAN_GENERATE_GARBAGE_COLLECTION_EVENTS |
                                             HL_JVMTI_CAN_GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS));
    for (size_t i = 0; i < COUNT_OF(events); i++)
        TRY(env->jvmti->SetEventNotificationMode(env, true, events[i]));
    return HL_OK;
}

static hl_status subscribe_to_every_object(struct hl_env *env)
{
    TRY(subscribe_on_jvmti(env));
    return env->jvmti->SetHeapSamplingInterval(env, 0);
}

hl_status event_log_attach(hl_vm *vm, const struct settings *settings, bool every_object,
                           struct event_log **log, struct hl_error *error)
{
    static const struct hl_clr_callbacks clr[] = {{sizeof *clr, subscribe_on_clr},
                                                  {sizeof *clr, subscribe_beside_background}};
    static const struct hl_jvmti_callbacks jvmti[] = {{sizeof *jvmti, subscribe_on_jvmti},
                                                      {sizeof *jvmti, subscribe_to_every_object}};
    struct hl_strategy on_clr = {sizeof on_clr,
                                 "event log",
                                 "",
                                 .clr = &clr[vm_wants_background(settings)],
                                 .destroy = destroy,
                                 .flags = HL_HANDLES_LATE_RANGES};
    struct hl_strategy on_jvmti = {sizeof on_jvmti, "event log", "", .jvmti = &jvmti[every_object],
                                   .destroy = destroy};
    hl_profiler *first, *second;
    TRY(vm_attach(vm, &on_clr, settings, &first, error));
    TRY(vm_attach(vm, &on_jvmti, settings, &second, error));
    *log = ((struct listener *)second->state)->log = ((struct listener *)first->state)->log;
    profiler_set_tap(first, note);
    profiler_set_tap(second, note);
    const char **name = (*log)->names;
    for (enum event event = 0; event < EVENT_COUNT; event++)
        if (event != EVENT_Shutdown &&
            (profiler_subscribes(first, event) || profiler_subscribes(second, event)))
            *name++ = event_name(event);
    return HL_OK;
}

void event_log_start(struct event_log *log)
{
    log->events.count = log->ranges.count = log->dropped = 0;
    log->open = true;
}

void event_log_resume(struct event_log *log)
{
    log->open = true;
}

void event_log_stop(struct event_log *log)
{
    log->open = false;
}
