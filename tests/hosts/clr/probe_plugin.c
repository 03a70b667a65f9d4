/* The probe's calls, as far as a plug-in has them, at the plug-in surface's moments. It prints the
 * same lines as probe_calls.c, but a result is only "answered" or "refused". */
#include <heaplab/clr.h>
#include <heaplab/plugin.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CRATE = 100016, HUGE = 2500000, FIXED_FLAG = HL_CLR_ENABLE_OBJECT_ALLOCATED };

/* Only the two for tags and the two for the names of fields are left out, since .NET has nothing to
 * compare them with. */
_Static_assert(sizeof(struct hl_clr_info) == sizeof(size_t) + 22 * sizeof(void (*)(void)),
               "try the surface's new function in try_every_call");

static struct {
    uint32_t low, high;
    uint64_t keywords;
    hl_address object, newborn;
    hl_class_id type;
    hl_function_id function;
    hl_clr_handle handle;
} known;

static bool visit(void *user, hl_address object)
{
    (void)user, (void)object;
    return false;
}

static bool say(const char *moment, const char *call, hl_status status)
{
    printf("%s\t%s\t%s\n", moment, call, status == HL_OK ? "answered" : "refused");
    return status == HL_OK;
}

#define TRY(label, Function, ...) say(moment, #Function label, env->clr->Function(env, __VA_ARGS__))

#define TRY_OBJECT(label, object)                                           \
    do {                                                                    \
        hl_clr_handle made;                                                 \
        TRY(label, GetClassFromObject, object, &(hl_class_id){0});          \
        TRY(label, GetObjectSize2, object, &(uint64_t){0});                 \
        TRY(label, GetObjectGeneration, object, &(struct hl_clr_bound){0}); \
        TRY(label, IsFrozenObject, object, &(bool){0});                     \
        TRY(label, EnumerateObjectReferences, object, visit, NULL);         \
        if (TRY(label, CreateHandle, object, HL_CLR_HANDLE_WEAK, &made))    \
            TRY(label, DestroyHandle, made);                                \
    } while (0)

#define TRY_MASK(label, change)                                      \
    if (TRY(label, SetEventMask2, known.low ^ (change), known.high)) \
    env->clr->SetEventMask2(env, known.low, known.high)

static void try_every_call(struct hl_env *env, const char *moment)
{
    const char *name;
    uint32_t count = 0;
    TRY("", GetEventMask2, &count, &count);
    TRY_MASK("(THREADS changed)", HL_CLR_MONITOR_THREADS);
    TRY_MASK("(a fixed flag changed)", FIXED_FLAG);
    TRY("", EventPipeStartSession, known.keywords, HUGE / 100);
    TRY("(no room)", GetGenerationBounds, 0, &count, NULL);
    TRY("", EnumerateGCHeapObjects, visit, NULL);
    say(moment, "ForceGC", env->clr->ForceGC(env));
    /* .NET refuses a stack that has no frames. */
    hl_status status = env->clr->DoStackSnapshot(env, 1, &count, &(hl_function_id){0});
    say(moment, "DoStackSnapshot(current)", status == HL_OK && count == 0 ? HL_NOT_FOUND : status);
    if (strcmp(moment, "Shutdown") != 0) /* the toy's comes on no thread of the program's */
        TRY("", GetCurrentThreadID, &(uint64_t){0});
    if (known.newborn)
        TRY_OBJECT("(newborn)", known.newborn);
    if (!known.object)
        return;
    TRY_MASK("(MONITOR_GC changed)", HL_CLR_MONITOR_GC);
    TRY_OBJECT("(object)", known.object);
    TRY("", GetObjectIDFromHandle, known.handle, &(hl_address){0});
    say(moment, "GetClassIDInfo2(plain)", env->clr->GetClassName(env, known.type, &name));
    say(moment, "GetFunctionInfo(function)", env->clr->GetFunctionName(env, known.function, &name));
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */
#define PROBED(Callback, moment, ...)    \
    static void Callback(__VA_ARGS__)    \
    {                                    \
        static bool done;                \
        if (known.object && !done)       \
            try_every_call(env, moment); \
        done = known.object;             \
    }
#define AS_NAMED(Callback, ...) PROBED(Callback, #Callback, __VA_ARGS__)
#define ENV struct hl_env *env
#define IDS(name) const uint64_t *name

/* clang-format off */
#define CALLBACKS(X) \
    X(Shutdown, ENV) X(ClassLoadFinished, ENV, uint64_t a) X(JITCompilationStarted, ENV, uint64_t a) \
    X(JITCompilationFinished, ENV, uint64_t a) X(ThreadCreated, ENV, uint64_t a) \
    X(ThreadDestroyed, ENV, uint64_t a) X(ExceptionThrown, ENV, uint64_t a) \
    X(ExceptionUnwindFunctionEnter, ENV, uint64_t a) X(ExceptionUnwindFunctionLeave, ENV) \
    X(ExceptionCatcherEnter, ENV, uint64_t a, uint64_t b) \
    X(RuntimeSuspendStarted, ENV, uint32_t a) X(RuntimeSuspendFinished, ENV) \
    X(RuntimeResumeStarted, ENV) X(RuntimeResumeFinished, ENV) \
    X(GarbageCollectionStarted, ENV, const bool a[HL_CLR_GENERATIONS], bool b) \
    X(GarbageCollectionFinished, ENV) \
    X(ObjectsAllocatedByClass, ENV, uint32_t n, IDS(a), const uint32_t *b) \
    X(FinalizeableObjectQueued, ENV, uint64_t a) \
    X(SurvivingReferences2, ENV, uint32_t n, IDS(a), IDS(b)) \
    X(MovedReferences2, ENV, uint32_t n, IDS(a), IDS(b), IDS(c)) \
    X(RootReferences2, ENV, uint32_t n, IDS(a), const uint32_t *b, const uint32_t *c, IDS(d)) \
    X(ConditionalWeakTableElementReferences, ENV, uint32_t n, IDS(a), IDS(b), IDS(c)) \
    X(GCTriggered, ENV, uint32_t a) X(GCStart, ENV, uint32_t a, uint32_t b, uint32_t c, uint32_t d) \
    X(GCEnd, ENV, uint32_t a, uint32_t b) X(GCHeapStats, ENV, const struct hl_clr_heap_stats *a) \
    X(GCBulkSurvivingObjectRanges, ENV, uint32_t n, const struct hl_clr_surviving_range *a) \
    X(GCBulkMovedObjectRanges, ENV, uint32_t n, const struct hl_clr_moved_range *a)
CALLBACKS(AS_NAMED)
PROBED(FunctionEnter, "enter hook", ENV, uint64_t a)
PROBED(FunctionLeave, "leave hook", ENV, uint64_t a)
PROBED(probe_in_walk, "ObjectReferences", ENV)
/* clang-format on */

static bool ObjectReferences(ENV, hl_address object, hl_class_id type, uint32_t count, IDS(others))
{
    probe_in_walk(env);
    return false;
}
/* NOLINTEND(misc-unused-parameters) */

static void ObjectAllocated(struct hl_env *env, hl_address object, hl_class_id type)
{
    uint64_t bytes = 0;
    env->clr->GetObjectSize2(env, object, &bytes);
    if (known.object || bytes != CRATE)
        return;
    known.object = object;
    known.type = type;
    env->clr->CreateHandle(env, object, HL_CLR_HANDLE_WEAK, &known.handle);
    env->clr->DoStackSnapshot(env, 1, &(uint32_t){0}, &known.function);
    try_every_call(env, "ObjectAllocated");
}

static void AllocationSampled(struct hl_env *env, const struct hl_clr_sample *sample)
{
    known.newborn = sample->object;
    if (known.object && sample->bytes >= HUGE)
        try_every_call(env, "AllocationSampled");
    known.newborn = 0;
}

static hl_status Initialize(struct hl_env *env)
{
    const char *flags = getenv("FLAGS");
    known.low = HL_CLR_MONITOR_CLASS_LOADS | HL_CLR_MONITOR_JIT_COMPILATION |
                HL_CLR_MONITOR_EXCEPTIONS | HL_CLR_MONITOR_THREADS | HL_CLR_MONITOR_SUSPENDS |
                HL_CLR_ENABLE_STACK_SNAPSHOT;
    known.high = HL_CLR_HIGH_MONITOR_EVENT_PIPE | HL_CLR_HIGH_MONITOR_LARGEOBJECT_ALLOCATED |
                 HL_CLR_HIGH_BASIC_GC;
    known.keywords = HL_CLR_KEYWORD_GC | HL_CLR_KEYWORD_GC_RANGES;
    if (flags && strcmp(flags, "all") == 0) {
        known.low |= HL_CLR_MONITOR_GC | HL_CLR_MONITOR_ENTERLEAVE;
        known.keywords |= HL_CLR_KEYWORD_ALLOCATION_SAMPLING;
    }
    hl_status status = env->clr->SetEventMask2(env, known.low, known.high);
    try_every_call(env, "Initialize");
    return status;
}

#define AS_ENTRY(Callback, ...) .Callback = (Callback),
static const struct hl_clr_callbacks callbacks = {
    .size = sizeof callbacks,
    AS_ENTRY(Initialize, 0) AS_ENTRY(ObjectAllocated, 0) AS_ENTRY(AllocationSampled, 0)
        AS_ENTRY(ObjectReferences, 0) AS_ENTRY(FunctionEnter, 0) AS_ENTRY(FunctionLeave, 0)
            CALLBACKS(AS_ENTRY)};

static const struct hl_strategy probe = {sizeof probe, "probe", "tries every call",
                                         .clr = &callbacks};
HL_PLUGIN(probe);
