/* Strategies that use the parts of the surface that the built-in ones do not. The probe prints what
 * it is shown and told, a fact a line. */
#include "base/error.h"

#include <heaplab/clr.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define SAY(...) (fprintf(stderr, "probe: " __VA_ARGS__))

static const char *class_name(struct hl_env *env, hl_class_id type)
{
    const char *name = "(no name)";
    env->clr->GetClassName(env, type, &name);
    return name;
}

static const char *function_name(struct hl_env *env, hl_function_id function)
{
    const char *name = "(no name)";
    env->clr->GetFunctionName(env, function, &name);
    return name;
}

static const char *name_of_object(struct hl_env *env, hl_address object)
{
    hl_class_id type;
    return env->clr->GetClassFromObject(env, object, &type) == HL_OK ? class_name(env, type)
                                                                     : "(no class)";
}

static void class_loaded(struct hl_env *env, hl_class_id type)
{
    SAY("loaded %s\n", class_name(env, type));
}

static void jit_started(struct hl_env *env, hl_function_id function)
{
    SAY("compiling %s\n", function_name(env, function));
}

static void jit_finished(struct hl_env *env, hl_function_id function)
{
    SAY("compiled %s\n", function_name(env, function));
}

static void thread_created(struct hl_env *env, uint64_t thread)
{
    (void)env;
    SAY("thread %" PRIu64 " began\n", thread);
}

static void thread_destroyed(struct hl_env *env, uint64_t thread)
{
    (void)env;
    SAY("thread %" PRIu64 " ended\n", thread);
}

static void thrown(struct hl_env *env, hl_address exception)
{
    SAY("thrown %s\n", name_of_object(env, exception));
}

static void unwinding(struct hl_env *env, hl_function_id function)
{
    SAY("unwinding %s\n", function_name(env, function));
}

static void caught(struct hl_env *env, hl_function_id function, hl_address exception)
{
    SAY("%s caught %s\n", function_name(env, function), name_of_object(env, exception));
}

static void describe_order(struct hl_env *env, hl_address object)
{
    hl_function_id frames[2] = {0};
    uint32_t depth = 0;
    uint64_t thread = 0;
    env->clr->DoStackSnapshot(env, COUNT_OF(frames), &depth, frames);
    SAY("an order from %s, called by %s\n", function_name(env, frames[0]),
        function_name(env, frames[1]));
    env->clr->GetCurrentThreadID(env, &thread);
    SAY("thread %" PRIu64 " allocates\n", thread);

    for (int type = HL_CLR_HANDLE_WEAK; type <= HL_CLR_HANDLE_PINNED; type++) {
        hl_clr_handle handle;
        hl_address held = 0;
        if (env->clr->CreateHandle(env, object, (enum hl_clr_handle_type)type, &handle) == HL_OK &&
            env->clr->GetObjectIDFromHandle(env, handle, &held) == HL_OK && held == object &&
            env->clr->DestroyHandle(env, handle) == HL_OK)
            SAY("handle type %d works\n", type);
    }
}

static void allocated(struct hl_env *env, hl_address object, hl_class_id type)
{
    const char *name = class_name(env, type);
    struct hl_clr_bound bound = {.generation = -1};
    uint64_t bytes = 0;
    bool frozen = false;
    env->clr->IsFrozenObject(env, object, &frozen);
    env->clr->GetObjectSize2(env, object, &bytes);
    hl_status status = env->clr->GetObjectGeneration(env, object, &bound);
    if (frozen)
        SAY("a frozen %s has %s\n", name, status == HL_NOT_FOUND ? "no generation" : "one");
    else
        SAY("new %s of %" PRIu64 " bytes in generation %d\n", name, bytes, bound.generation);
    if (strcmp(name, "Shop.Order") == 0)
        describe_order(env, object);
}

static void started(struct hl_env *env, const bool collected[HL_CLR_GENERATIONS], bool induced)
{
    (void)env;
    SAY("started %d%d%d%d%d induced=%d\n", collected[0], collected[1], collected[2], collected[3],
        collected[4], induced);
}

/* From the first collection on, the probe hears of large objects only. */
static void resumed(struct hl_env *env)
{
    uint32_t low, high;
    env->clr->GetEventMask2(env, &low, &high);
    hl_status status = env->clr->SetEventMask2(env, low & ~HL_CLR_MONITOR_OBJECT_ALLOCATED,
                                               high | HL_CLR_HIGH_MONITOR_LARGEOBJECT_ALLOCATED);
    SAY("large objects only: %s\n", status == HL_OK ? "yes" : hl_status_text(status));
}

static void suspending(struct hl_env *env, uint32_t reason)
{
    (void)env;
    SAY("suspending for %u\n", reason);
}

static void counted(struct hl_env *env, uint32_t count, const hl_class_id types[],
                    const uint32_t objects[])
{
    for (uint32_t i = 0; i < count; i++)
        SAY("%u new %s\n", objects[i], class_name(env, types[i]));
}

static void queued(struct hl_env *env, hl_address object)
{
    hl_class_id type;
    hl_status status = env->clr->GetClassFromObject(env, object, &type);
    SAY("queued for its finalizer, and %s\n", status == HL_FORBIDDEN ? "out of reach" : "in reach");
}

static void rooted(struct hl_env *env, uint32_t count, const hl_address objects[],
                   const uint32_t kinds[], const uint32_t flags[], const uint64_t root_ids[])
{
    (void)root_ids;
    for (uint32_t i = 0; i < count; i++)
        if (objects[i] && kinds[i] == HL_CLR_ROOT_HANDLE && flags[i] == HL_CLR_ROOT_PINNING)
            SAY("a handle pins %s\n", name_of_object(env, objects[i]));
}

static void dependent(struct hl_env *env, uint32_t count, const hl_address keys[],
                      const hl_address values[], const uint64_t root_ids[])
{
    (void)root_ids;
    for (uint32_t i = 0; i < count; i++)
        if (keys[i] && values[i])
            SAY("%s keeps %s\n", name_of_object(env, keys[i]), name_of_object(env, values[i]));
}

static bool walked(struct hl_env *env, hl_address object, hl_class_id type, uint32_t count,
                   const hl_address references[])
{
    (void)object;
    if (count == 1 && strcmp(class_name(env, type), "Shop.Order") == 0)
        SAY("an order refers to %s\n", name_of_object(env, references[0]));
    return true;
}

static void numbered(struct hl_env *env, uint32_t number, uint32_t generation, uint32_t reason,
                     uint32_t type)
{
    (void)env;
    SAY("collection %u: generation %u, reason %u, type %u\n", number, generation, reason, type);
}

static void measured(struct hl_env *env, const struct hl_clr_heap_stats *stats)
{
    (void)env;
    SAY("large heap %d, pinned heap %d, pins %d\n", stats->generation_bytes[HL_CLR_LOH] >= 85000,
        stats->generation_bytes[HL_CLR_POH] > 0, stats->pinned_objects > 0);
}

static void shut_down(struct hl_env *env)
{
    uint32_t low = HL_CLR_MONITOR_ENTERLEAVE | HL_CLR_ENABLE_OBJECT_ALLOCATED;
    if (env->clr->SetEventMask2(env, low, 0) == HL_UNSUPPORTED)
        SAY("it is too late for enter and leave\n");
    SAY("shutdown\n");
}

static hl_status initialize(struct hl_env *env)
{
    uint32_t low = HL_CLR_MONITOR_CLASS_LOADS | HL_CLR_MONITOR_JIT_COMPILATION |
                   HL_CLR_MONITOR_EXCEPTIONS | HL_CLR_MONITOR_GC | HL_CLR_MONITOR_OBJECT_ALLOCATED |
                   HL_CLR_MONITOR_THREADS | HL_CLR_MONITOR_SUSPENDS |
                   HL_CLR_ENABLE_OBJECT_ALLOCATED | HL_CLR_ENABLE_STACK_SNAPSHOT;
    TRY(env->clr->SetEventMask2(env, low, HL_CLR_HIGH_MONITOR_EVENT_PIPE));
    return env->clr->EventPipeStartSession(env, HL_CLR_KEYWORD_GC, 0);
}

static const struct hl_clr_callbacks probe_callbacks = {
    .size = sizeof probe_callbacks,
    .Initialize = initialize,
    .Shutdown = shut_down,
    .ClassLoadFinished = class_loaded,
    .JITCompilationStarted = jit_started,
    .JITCompilationFinished = jit_finished,
    .ThreadCreated = thread_created,
    .ThreadDestroyed = thread_destroyed,
    .ExceptionThrown = thrown,
    .ExceptionUnwindFunctionEnter = unwinding,
    .ExceptionCatcherEnter = caught,
    .ObjectAllocated = allocated,
    .RuntimeSuspendStarted = suspending,
    .RuntimeResumeFinished = resumed,
    .GarbageCollectionStarted = started,
    .ObjectsAllocatedByClass = counted,
    .FinalizeableObjectQueued = queued,
    .RootReferences2 = rooted,
    .ConditionalWeakTableElementReferences = dependent,
    .ObjectReferences = walked,
    .GCStart = numbered,
    .GCHeapStats = measured,
};

const struct hl_strategy probe_strategy = {
    .size = sizeof probe_strategy, .name = "probe", .clr = &probe_callbacks};

/* Subscribes to nothing, and answers by looking at the heap. */

struct enumeration {
    struct hl_env *env;
    hl_tracked_visitor *visit;
    void *user;
    hl_status status;
};

static bool show(void *user, hl_address object)
{
    struct enumeration *self = user;
    struct hl_tracked tracked = {.size = sizeof tracked, .id = object, .weight = 1};
    self->status = self->env->clr->GetClassFromObject(self->env, object, &tracked.type);
    if (self->status == HL_OK)
        self->status = self->env->clr->GetObjectSize2(self->env, object, &tracked.bytes);
    if (self->status == HL_OK)
        self->visit(self->user, &tracked);
    return self->status == HL_OK;
}

static hl_status enumerate(struct hl_env *env, hl_tracked_visitor *visit, void *user)
{
    struct enumeration self = {env, visit, user, HL_OK};
    TRY(env->clr->EnumerateGCHeapObjects(env, show, &self));
    return self.status;
}

static const struct hl_clr_callbacks no_callbacks = {.size = sizeof no_callbacks};

const struct hl_strategy enumerating_strategy = {
    .size = sizeof enumerating_strategy,
    .name = "enumerating",
    .answers = HL_ANSWERS_EXACT,
    .clr = &no_callbacks,
    .list = enumerate,
};
