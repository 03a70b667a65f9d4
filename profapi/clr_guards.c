/* Which of the CLR surface's calls may be made when. The rules are those of .NET 10, and
 * tests/hosts/clr/test_probe.py compares the two. */
#include "base/memory.h"
#include "profapi/guards.h"

#define FORWARD(Function, ...) BACKEND(clr, Function, HL_UNSUPPORTED, __VA_ARGS__)
#define ABOUT_OBJECT(Function, ...) \
    of_address(env, #Function, object, FORWARD(Function, __VA_ARGS__))
#define ABOUT_HANDLE(Function, ...) of_handle(env, #Function, FORWARD(Function, __VA_ARGS__))

/* The moments at which each kind of call is forbidden. */
enum {
    NO_ADDRESSES = MOMENT_STARTING | MOMENT_IN_TRANSIT,
    NO_CONTENTS = NO_ADDRESSES | MOMENT_UNTYPED | MOMENT_MARKED,
    /* .NET gives a class or a size only while no collection can start. */
    NO_OBJECTS =
        NO_ADDRESSES | MOMENT_UNTYPED | MOMENT_PREEMPTIVE | MOMENT_SUSPENDING | MOMENT_ENDING,
    NO_STACKS = MOMENT_STARTING | MOMENT_BETWEEN_FRAMES,
    /* A walk of the heap suspends the program, which most callbacks cannot allow. */
    NO_WALKS = ~(MOMENT_IDLE | MOMENT_RUNNING | MOMENT_PREEMPTIVE | MOMENT_ENDING) & INT32_MAX,
    IN_ANY_CALLBACK = ~MOMENT_IDLE & INT32_MAX,
};

/* MOMENT_UNTYPED forbids a call only for the sample's own object. */
static inline hl_status admit_about(struct hl_env *env, const char *call, unsigned forbidden,
                                    bool enabled, hl_address object)
{
    const struct hub_env *caller = hub_env_of(env);
    if (__builtin_expect(!(caller->moment & forbidden), 1))
        return admit(env, call, forbidden, enabled);
    bool is_about_another = caller->moment == MOMENT_UNTYPED && object != caller->thread->sampled;
    return admit(env, call, is_about_another ? 0 : forbidden, enabled);
}

/* Ranges may come on several threads at once, and only .NET's own backend is thread-safe. So the
 * calls that change it, or read what those change, take turns. */
static void begin_turn(struct hl_env *env)
{
    if (hub_env_of(env)->moment == MOMENT_IN_TRANSIT)
        while (atomic_exchange(&profiler_of(env)->hub->answering_in_transit, true))
            continue;
}

static hl_status end_turn(struct hl_env *env, hl_status status)
{
    if (hub_env_of(env)->moment == MOMENT_IN_TRANSIT)
        atomic_store(&profiler_of(env)->hub->answering_in_transit, false);
    return status;
}

#define IN_TURN(call) (begin_turn(env), end_turn(env, call))

static bool has_low(struct hl_env *env, uint32_t flag)
{
    return profiler_of(env)->mask_low & flag;
}

static bool has_high(struct hl_env *env, uint32_t flag)
{
    return profiler_of(env)->mask_high & flag;
}

static bool has_bounds(struct hl_env *env)
{
    return has_low(env, HL_CLR_MONITOR_GC) || has_high(env, HL_CLR_HIGH_BASIC_GC);
}

static hl_status change_mask(struct hl_env *env, uint32_t low, uint32_t high)
{
    struct hl_profiler *profiler = profiler_of(env);
    bool is_starting = hub_env_of(env)->moment == MOMENT_STARTING;
    bool changes_fixed_flag = ((low ^ profiler->mask_low) & HL_CLR_ENABLE_OBJECT_ALLOCATED) ||
                              ((high ^ profiler->mask_high) & HL_CLR_HIGH_OBJECT_TAG);
    if (changes_fixed_flag && !is_starting)
        return refuse_call_because(env, "SetEventMask2",
                                   "to change a flag that only Initialize may set");
    if ((low & HL_CLR_MONITOR_GC) && !is_starting && !profiler->may_monitor_gc)
        return refuse_call_because(env, "SetEventMask2",
                                   "to add MONITOR_GC, which it did not have when it started");
    TRY(BACKEND(clr, SetEventMask2, HL_OK, env, low, high));
    if (is_starting)
        profiler->may_monitor_gc = low & HL_CLR_MONITOR_GC;
    profiler->mask_low = low;
    profiler->mask_high = high;
    hub_resubscribe(profiler);
    return HL_OK;
}

static hl_status set_event_mask(struct hl_env *env, uint32_t low, uint32_t high)
{
    TRY(admit(env, "SetEventMask2", 0, true));
    return IN_TURN(change_mask(env, low, high));
}

static hl_status get_event_mask(struct hl_env *env, uint32_t *low, uint32_t *high)
{
    TRY(admit(env, "GetEventMask2", 0, true));
    *low = profiler_of(env)->mask_low;
    *high = profiler_of(env)->mask_high;
    return HL_OK;
}

static hl_status change_session(struct hl_env *env, uint64_t keywords, uint64_t sample_interval)
{
    struct hl_profiler *profiler = profiler_of(env);
    TRY(admit(env, "EventPipeStartSession", MOMENT_ENDING,
              has_high(env, HL_CLR_HIGH_MONITOR_EVENT_PIPE)));
    if (sample_interval > INT32_MAX)
        return HL_INVALID;
    TRY(BACKEND(clr, EventPipeStartSession, HL_OK, env, keywords, sample_interval));
    profiler->keywords = keywords;
    profiler->sample_interval = sample_interval;
    hub_resubscribe(profiler);
    return HL_OK;
}

static hl_status start_session(struct hl_env *env, uint64_t keywords, uint64_t sample_interval)
{
    return IN_TURN(change_session(env, keywords, sample_interval));
}

/* Defines the guard of a call that takes an object and one more argument, of the given type. */
#define OBJECT_GUARD(name, Function, type, forbidden, enabled)                  \
    static hl_status name(struct hl_env *env, hl_address object, type argument) \
    {                                                                           \
        TRY(admit_about(env, #Function, forbidden, enabled, object));           \
        return ABOUT_OBJECT(Function, env, object, argument);                   \
    }

OBJECT_GUARD(get_class, GetClassFromObject, hl_class_id *, NO_OBJECTS, true)
OBJECT_GUARD(get_generation, GetObjectGeneration, struct hl_clr_bound *, NO_ADDRESSES, true)
OBJECT_GUARD(is_frozen, IsFrozenObject, bool *, NO_ADDRESSES, true)
OBJECT_GUARD(get_tag, GetObjectTag, uint64_t *, NO_CONTENTS, has_high(env, HL_CLR_HIGH_OBJECT_TAG))

__attribute__((noinline)) static hl_status set_any_tag(struct hl_env *env, hl_address object,
                                                       uint64_t tag)
{
    TRY(admit_about(env, "SetObjectTag", NO_CONTENTS, has_high(env, HL_CLR_HIGH_OBJECT_TAG),
                    object));
    return ABOUT_OBJECT(SetObjectTag, env, object, tag);
}

/* A new object's tag is set here, for the same reason as get_size answers for its size. */
PER_OBJECT static hl_status set_tag(struct hl_env *env, hl_address object, uint64_t tag)
{
    struct hub_env *caller = hub_env_of(env);
    const struct hub_thread *thread = caller->thread;
    caller->header_tags_set++;
    if (__builtin_expect(!thread->newborn_tag || object != thread->newborn || !object ||
                             (caller->moment & NO_CONTENTS) ||
                             !has_high(env, HL_CLR_HIGH_OBJECT_TAG),
                         0))
        return set_any_tag(env, object, tag);
    caller->queries++;
    *thread->newborn_tag = tag;
    return HL_OK;
}

__attribute__((noinline)) static hl_status ask_size(struct hl_env *env, hl_address object,
                                                    uint64_t *bytes)
{
    TRY(admit_about(env, "GetObjectSize2", NO_OBJECTS, true, object));
    return ABOUT_OBJECT(GetObjectSize2, env, object, bytes);
}

/* The size of the object that is being announced is asked for so often that it is answered here,
 * with no call and no saved register. Anything else, a refusal too, is left to ask_size. */
PER_OBJECT static hl_status get_size(struct hl_env *env, hl_address object, uint64_t *bytes)
{
    struct hub_env *caller = hub_env_of(env);
    const struct hub_thread *thread = caller->thread;
    if (__builtin_expect(object != thread->newborn || !object || (caller->moment & NO_OBJECTS), 0))
        return ask_size(env, object, bytes);
    caller->queries++;
    *bytes = thread->newborn_bytes;
    return HL_OK;
}

static hl_status get_bounds(struct hl_env *env, uint32_t capacity, uint32_t *count,
                            struct hl_clr_bound bounds[])
{
    TRY(admit(env, "GetGenerationBounds", MOMENT_STARTING, has_bounds(env)));
    return FORWARD(GetGenerationBounds, env, capacity, count, bounds);
}

static hl_status enumerate_objects(struct hl_env *env, hl_clr_object_visitor *visit, void *user)
{
    TRY(admit(env, "EnumerateGCHeapObjects", NO_WALKS, true));
    /* The visitor runs while the program stands still, so it may ask about objects. */
    enum moment outside = hub_env_of(env)->moment;
    if (outside & NO_OBJECTS)
        hub_env_of(env)->moment = MOMENT_RUNNING;
    hl_status status = FORWARD(EnumerateGCHeapObjects, env, visit, user);
    hub_env_of(env)->moment = outside;
    return status;
}

static hl_status get_class_name(struct hl_env *env, hl_class_id type, const char **name)
{
    TRY(admit(env, "GetClassName", 0, true));
    hl_status status = FORWARD(GetClassName, env, type, name);
    return status == HL_INVALID ? refuse_class(env, "GetClassName", type) : status;
}

static hl_status get_function_name(struct hl_env *env, hl_function_id function, const char **name)
{
    TRY(admit(env, "GetFunctionName", 0, true));
    return FORWARD(GetFunctionName, env, function, name);
}

static hl_status get_thread(struct hl_env *env, uint64_t *thread)
{
    TRY(admit(env, "GetCurrentThreadID", 0, true));
    return FORWARD(GetCurrentThreadID, env, thread);
}

static hl_status snapshot_stack(struct hl_env *env, uint32_t capacity, uint32_t *count,
                                hl_function_id frames[])
{
    TRY(admit(env, "DoStackSnapshot", NO_STACKS, has_low(env, HL_CLR_ENABLE_STACK_SNAPSHOT)));
    return FORWARD(DoStackSnapshot, env, capacity, count, frames);
}

static hl_status create_handle(struct hl_env *env, hl_address object, enum hl_clr_handle_type type,
                               hl_clr_handle *handle)
{
    TRY(admit(env, "CreateHandle", NO_ADDRESSES, true));
    if (type < HL_CLR_HANDLE_WEAK || type > HL_CLR_HANDLE_PINNED)
        return HL_INVALID;
    return count_handles(env, 1, ABOUT_OBJECT(CreateHandle, env, object, type, handle));
}

static hl_status destroy_handle(struct hl_env *env, hl_clr_handle handle)
{
    TRY(admit(env, "DestroyHandle", MOMENT_STARTING, true));
    return count_handles(env, -1, IN_TURN(ABOUT_HANDLE(DestroyHandle, env, handle)));
}

static hl_status read_handle(struct hl_env *env, hl_clr_handle handle, hl_address *object)
{
    TRY(admit(env, "GetObjectIDFromHandle", MOMENT_STARTING, true));
    return IN_TURN(ABOUT_HANDLE(GetObjectIDFromHandle, env, handle, object));
}

static hl_status force_gc(struct hl_env *env)
{
    TRY(admit(env, "ForceGC", IN_ANY_CALLBACK, true));
    hub_env_of(env)->thread->forcing = true;
    hl_status status = FORWARD(ForceGC, env);
    hub_env_of(env)->thread->forcing = false;
    return status;
}

static hl_status enumerate_references(struct hl_env *env, hl_address object,
                                      hl_clr_object_visitor *visit, void *user)
{
    TRY(admit_about(env, "EnumerateObjectReferences", NO_CONTENTS, true, object));
    return ABOUT_OBJECT(EnumerateObjectReferences, env, object, visit, user);
}

static hl_status get_field_names(struct hl_env *env, hl_address object, uint32_t count,
                                 const hl_address references[], const char *names[])
{
    TRY(admit_about(env, "GetFieldNames", NO_CONTENTS, true, object));
    return ABOUT_OBJECT(GetFieldNames, env, object, count, references, names);
}

static hl_status enumerate_statics(struct hl_env *env, hl_clr_static_visitor *visit, void *user)
{
    TRY(admit(env, "EnumerateStaticFields", NO_CONTENTS, true));
    return FORWARD(EnumerateStaticFields, env, visit, user);
}

const struct hl_clr_info clr_guards = {
    .size = sizeof clr_guards,
    .SetEventMask2 = set_event_mask,
    .GetEventMask2 = get_event_mask,
    .EventPipeStartSession = start_session,
    .GetClassFromObject = get_class,
    .GetObjectSize2 = get_size,
    .GetObjectGeneration = get_generation,
    .IsFrozenObject = is_frozen,
    .GetGenerationBounds = get_bounds,
    .EnumerateGCHeapObjects = enumerate_objects,
    .GetClassName = get_class_name,
    .GetFunctionName = get_function_name,
    .GetCurrentThreadID = get_thread,
    .DoStackSnapshot = snapshot_stack,
    .CreateHandle = create_handle,
    .DestroyHandle = destroy_handle,
    .GetObjectIDFromHandle = read_handle,
    .ForceGC = force_gc,
    .GetObjectTag = get_tag,
    .SetObjectTag = set_tag,
    .EnumerateObjectReferences = enumerate_references,
    .GetFieldNames = get_field_names,
    .EnumerateStaticFields = enumerate_statics,
};
