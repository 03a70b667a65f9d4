#include "workloads/event_log.h"

#include "base/error.h"

/* The callbacks that differ only in their arguments: X(name, (arguments), what to note). */
/* clang-format off */
#define PLAIN_CLR_EVENTS(X) \
    X(ClassLoadFinished, (struct hl_env *env, UNUSED hl_class_id type), 0) \
    X(ClassUnloadStarted, (struct hl_env *env, UNUSED hl_class_id type), 0) \
    X(JITCompilationStarted, (struct hl_env *env, hl_function_id id), .method = id) \
    X(JITCompilationFinished, (struct hl_env *env, hl_function_id id), .method = id) \
    X(ThreadCreated, (struct hl_env *env, UNUSED uint64_t thread), 0) \
    X(ThreadDestroyed, (struct hl_env *env, UNUSED uint64_t thread), 0) \
    X(FunctionEnter, (struct hl_env *env, hl_function_id id), .method = id) \
    X(FunctionLeave, (struct hl_env *env, hl_function_id id), .method = id) \
    X(ExceptionThrown, (struct hl_env *env, hl_address at), .address = at) \
    X(ExceptionUnwindFunctionEnter, (struct hl_env *env, hl_function_id id), .method = id) \
    X(ExceptionUnwindFunctionLeave, (struct hl_env *env), 0) \
    X(ExceptionCatcherEnter, (struct hl_env *env, hl_function_id id, hl_address at), \
      .method = id, .address = at) \
    X(ObjectAllocated, (struct hl_env *env, hl_address at, UNUSED hl_class_id type), \
      .address = at, .serial = newest_serial(env)) \
    X(RuntimeSuspendStarted, (struct hl_env *env, UNUSED uint32_t reason), 0) \
    X(RuntimeSuspendFinished, (struct hl_env *env), 0) \
    X(RuntimeResumeStarted, (struct hl_env *env), 0) \
    X(RuntimeResumeFinished, (struct hl_env *env), 0) \
    X(GarbageCollectionStarted, \
      (struct hl_env *env, UNUSED const bool collected[HL_CLR_GENERATIONS], UNUSED bool induced), 0) \
    X(GarbageCollectionFinished, (struct hl_env *env), 0) \
    X(ObjectsAllocatedByClass, (struct hl_env *env, uint32_t count, \
      UNUSED const hl_class_id types[], UNUSED const uint32_t objects[]), .count = count) \
    X(FinalizeableObjectQueued, (struct hl_env *env, hl_address at), .address = at) \
    X(RootReferences2, (struct hl_env *env, uint32_t count, UNUSED const hl_address objects[], \
      UNUSED const uint32_t kinds[], UNUSED const uint32_t flags[], UNUSED const uint64_t ids[]), \
      .count = count) \
    X(ConditionalWeakTableElementReferences, (struct hl_env *env, uint32_t count, \
      UNUSED const hl_address keys[], UNUSED const hl_address values[], \
      UNUSED const uint64_t ids[]), .count = count) \
    X(GCTriggered, (struct hl_env *env, UNUSED uint32_t reason), 0) \
    X(GCStart, (struct hl_env *env, UNUSED uint32_t number, UNUSED uint32_t generation, \
      UNUSED uint32_t reason, UNUSED uint32_t type), 0) \
    X(GCEnd, (struct hl_env *env, UNUSED uint32_t number, UNUSED uint32_t generation), 0) \
    X(GCHeapStats, (struct hl_env *env, UNUSED const struct hl_clr_heap_stats *stats), 0)

#define PLAIN_JVMTI_EVENTS(X) \
    X(ThreadStart, (struct hl_env *env), 0) \
    X(ThreadEnd, (struct hl_env *env), 0) \
    X(ContextRefill, (struct hl_env *env, UNUSED const struct hl_jvmti_sample *sample), \
      .serial = newest_serial(env)) \
    X(GarbageCollectionStart, (struct hl_env *env), 0) \
    X(GarbageCollectionFinish, (struct hl_env *env), 0) \
    X(ObjectFree, (struct hl_env *env, uint64_t tag), .serial = tag)

#define UNUSED __attribute__((unused))
#define AS_NAME(Name, ...) #Name,
#define AS_MEMBER(Name, ...) .Name = hear_##Name,
#define AS_CALLBACK(Name, arguments, ...) \
    static void hear_##Name arguments { note(env, #Name, (struct logged){__VA_ARGS__}); }

const char *const logged_names[] = {
    PLAIN_CLR_EVENTS(AS_NAME) "SurvivingReferences2", "MovedReferences2", "ObjectReferences",
    PLAIN_JVMTI_EVENTS(AS_NAME) "SampledObjectAlloc", NULL};
/* clang-format on */

/* Each profiler's state is a pointer to the one log, which the first of them owns. */
struct listener {
    struct event_log *log;
    struct event_log own;
    pthread_mutex_t lock; /* on the toy, only ranges can come on real threads */
};

static struct event_log *log_of(const struct hl_env *env)
{
    return ((const struct listener *)env->profiler)->log;
}

/* An object is counted only after it has been announced. */
static uint64_t newest_serial(struct hl_env *env)
{
    const uint64_t *allocations = hub_env_of(env)->thread->hub->allocations;
    return allocations ? *allocations + 1 : 0;
}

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

static void note(struct hl_env *env, const char *name, struct logged event)
{
    event.name = name;
    event.surface = env->clr ? SURFACE_CLR : SURFACE_JVMTI;
    event.calls = 1;
    if (log_of(env)->open)
        append(log_of(env), event);
}

PLAIN_CLR_EVENTS(AS_CALLBACK)
PLAIN_JVMTI_EVENTS(AS_CALLBACK)

static void note_ranges(struct hl_env *env, const char *name, uint32_t count,
                        const hl_address from[], const hl_address to[], const uint64_t lengths[])
{
    struct event_log *log = log_of(env);
    struct listener *listener = env->profiler;
    pthread_mutex_lock(&listener->lock);
    struct logged event = {.count = count, .first_range = (uint32_t)log->ranges.count};
    for (uint32_t i = 0; log->open && i < count; i++) {
        struct hl_clr_moved_range range = {from[i], to[i], lengths[i]};
        if (log->ranges.count < MOST_LOGGED && vec_push(&system_allocator, &log->ranges, range))
            event.ranges++;
        else
            log->dropped++;
    }
    note(env, name, event);
    pthread_mutex_unlock(&listener->lock);
}

static void hear_surviving(struct hl_env *env, uint32_t count, const hl_address starts[],
                           const uint64_t lengths[])
{
    note_ranges(env, "SurvivingReferences2", count, starts, starts, lengths);
}

static void hear_moved(struct hl_env *env, uint32_t count, const hl_address from[],
                       const hl_address to[], const uint64_t lengths[])
{
    note_ranges(env, "MovedReferences2", count, from, to, lengths);
}

static bool hear_references(struct hl_env *env, hl_address object, UNUSED hl_class_id type,
                            uint32_t count, UNUSED const hl_address references[])
{
    note(env, "ObjectReferences", (struct logged){.address = object, .count = count});
    return log_of(env)->open;
}

static void hear_sample(struct hl_env *env, const struct hl_jvmti_sample *sample)
{
    env->jvmti->SetTag(env, sample->object, newest_serial(env));
    note(env, "SampledObjectAlloc", (struct logged){.serial = newest_serial(env)});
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

static hl_status subscribe_on_clr(struct hl_env *env)
{
    TRY(create(env));
    TRY(env->clr->SetEventMask2(
        env,
        HL_CLR_MONITOR_CLASS_LOADS | HL_CLR_MONITOR_JIT_COMPILATION | HL_CLR_MONITOR_EXCEPTIONS |
            HL_CLR_MONITOR_GC | HL_CLR_MONITOR_OBJECT_ALLOCATED | HL_CLR_ENABLE_OBJECT_ALLOCATED |
            HL_CLR_MONITOR_THREADS | HL_CLR_MONITOR_ENTERLEAVE | HL_CLR_MONITOR_SUSPENDS,
        HL_CLR_HIGH_MONITOR_EVENT_PIPE));
    return env->clr->EventPipeStartSession(env, HL_CLR_KEYWORD_GC, 0);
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
    static const struct hl_clr_callbacks clr = {.size = sizeof clr,
                                                .Initialize = subscribe_on_clr,
                                                .SurvivingReferences2 = hear_surviving,
                                                .MovedReferences2 = hear_moved,
                                                .ObjectReferences = hear_references,
                                                PLAIN_CLR_EVENTS(AS_MEMBER)};
    static const struct hl_jvmti_callbacks jvmti[] = {{.size = sizeof *jvmti,
                                                       .OnLoad = subscribe_on_jvmti,
                                                       .SampledObjectAlloc = hear_sample,
                                                       PLAIN_JVMTI_EVENTS(AS_MEMBER)},
                                                      {.size = sizeof *jvmti,
                                                       .OnLoad = subscribe_to_every_object,
                                                       .SampledObjectAlloc = hear_sample,
                                                       PLAIN_JVMTI_EVENTS(AS_MEMBER)}};
    struct hl_strategy on_clr = {sizeof on_clr, "event log", "", .clr = &clr, .destroy = destroy};
    struct hl_strategy on_jvmti = {sizeof on_jvmti, "event log", "", .jvmti = &jvmti[every_object],
                                   .destroy = destroy};
    hl_profiler *first, *second;
    TRY(vm_attach(vm, &on_clr, settings, &first, error));
    TRY(vm_attach(vm, &on_jvmti, settings, &second, error));
    *log = ((struct listener *)second->state)->log = ((struct listener *)first->state)->log;
    return HL_OK;
}

void event_log_start(struct event_log *log)
{
    log->events.count = log->ranges.count = log->dropped = 0;
    log->open = true;
}

void event_log_stop(struct event_log *log)
{
    log->open = false;
}
