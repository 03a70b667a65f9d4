/* The host's two faces, by the file that holds each function: on_Name takes one of the surface's
 * callbacks, and info_Name fills a slot of ICorProfilerInfo15. */
#ifndef HOSTS_CLR_SLOTS_H
#define HOSTS_CLR_SLOTS_H

#include "hosts/clr/state.h"

/* clang-format off */
#define HOST_CALLBACKS(X) \
    /* host.c, classes.c, functions.c and threads.c */ \
    X(Initialize) X(Shutdown) X(ClassLoadFinished) X(ClassUnloadStarted) X(FunctionEnter) \
    X(FunctionLeave) X(ThreadCreated) X(ThreadDestroyed) \
    /* program.c */ \
    X(ObjectAllocated) X(JITCompilationStarted) X(JITCompilationFinished) X(ExceptionThrown) \
    X(ExceptionUnwindFunctionEnter) X(ExceptionUnwindFunctionLeave) X(ExceptionCatcherEnter) \
    /* collection.c */ \
    X(RuntimeSuspendStarted) X(RuntimeSuspendFinished) X(GarbageCollectionStarted) \
    X(ObjectsAllocatedByClass) X(FinalizeableObjectQueued) X(SurvivingReferences2) \
    X(MovedReferences2) X(RootReferences2) X(ConditionalWeakTableElementReferences) \
    X(ObjectReferences) X(GarbageCollectionFinished) X(RuntimeResumeStarted) \
    X(RuntimeResumeFinished) \
    /* event_pipe.c */ \
    X(GCTriggered) X(GCStart) X(GCEnd) X(GCHeapStats) X(GCBulkSurvivingObjectRanges) \
    X(GCBulkMovedObjectRanges) X(AllocationSampled)

#define FILLED_INFO_SLOTS(X) \
    /* subscriptions.c */ \
    X(SetEventMask) X(SetEventMask2) X(GetEventMask) X(GetEventMask2) \
    /* heap.c */ \
    X(GetClassFromObject) X(GetObjectSize) X(GetObjectSize2) X(GetArrayObjectInfo) \
    X(IsFrozenObject) X(GetObjectGeneration) X(GetGenerationBounds) X(GetLOHObjectSizeThreshold) \
    X(EnumerateObjectReferences) X(EnumerateGCHeapObjects) X(EnumerateNonGCObjects) \
    X(GetNonGCHeapBounds) X(EnumModuleFrozenObjects) X(ForceGC) X(SuspendRuntime) X(ResumeRuntime) \
    /* handles.c */ \
    X(CreateHandle) X(DestroyHandle) X(GetObjectIDFromHandle) \
    /* classes.c */ \
    X(IsArrayClass) X(GetClassIDInfo) X(GetClassIDInfo2) X(GetClassFromToken) \
    X(GetClassFromTokenAndTypeArgs) X(GetClassLayout) X(GetBoxClassLayout) X(GetStringLayout) \
    X(GetStringLayout2) \
    /* functions.c */ \
    X(GetFunctionInfo) X(GetFunctionInfo2) X(GetTokenAndMetaDataFromFunction) \
    X(GetFunctionFromToken) X(GetFunctionFromIP) X(GetFunctionFromIP3) X(IsFunctionDynamic) \
    X(GetDynamicFunctionInfo) X(SetFunctionIDMapper) X(SetFunctionIDMapper2) \
    X(SetEnterLeaveFunctionHooks3) X(SetEnterLeaveFunctionHooks3WithInfo) \
    /* threads.c */ \
    X(GetCurrentThreadID) X(GetThreadInfo) X(GetThreadAppDomain) X(EnumThreads) \
    X(InitializeCurrentThread) X(DoStackSnapshot) X(GetNotifiedExceptionClauseInfo) \
    /* modules.c */ \
    X(GetModuleInfo) X(GetModuleInfo2) X(GetModuleMetaData) X(EnumModules) X(GetAssemblyInfo) \
    X(GetAppDomainInfo) X(GetRuntimeInformation) \
    /* sessions.c */ \
    X(EventPipeStartSession) X(EventPipeAddProviderToSession) X(EventPipeStopSession) \
    X(EventPipeGetProviderInfo) X(EventPipeCreateProvider2)
/* clang-format on */

#define DECLARE_CALLBACK(Name) __typeof__(*((struct hl_clr_callbacks *)0)->Name) on_##Name;
HOST_CALLBACKS(DECLARE_CALLBACK)
#undef DECLARE_CALLBACK

#define DECLARE_SLOT(Name) Name##_method info_##Name;
FILLED_INFO_SLOTS(DECLARE_SLOT)
#undef DECLARE_SLOT

/* For a list of X(slot, Name): a function for each that says which was called, and their entries.
 * Each fits any slot, since under System V the caller clears up the arguments. */
#define DEFINE_LACKING(slot, Name)                  \
    static hresult lacking_##Name(struct com *self) \
    {                                               \
        IN_CALL(self);                              \
        return unavailable(env, #Name);             \
    }
#define LACKING_ENTRY(slot, Name) [slot] = (com_method *)lacking_##Name,

/* sessions.c and event_pipe.c */
enum { RUNTIME_PROVIDER = 1, EVENT_PIPE_PROVIDER };

unsigned sessions_taking(uint64_t keyword, uint32_t level);
/* Tells the profiler's own provider, which may start another session and so move this one. */
void session_close(struct session *session);

static inline bool wants_keyword(uint64_t keyword)
{
    return sessions_taking(keyword, COM_LEVEL_INFORMATIONAL) > 0;
}

/* .NET sends no AllocationTick while it sends AllocationSampled. */
static inline bool wants_ticks(void)
{
    return sessions_taking(HL_CLR_KEYWORD_GC, COM_LEVEL_VERBOSE) > 0 &&
           !wants_keyword(HL_CLR_KEYWORD_ALLOCATION_SAMPLING);
}

enum pause_event { RESTART_END = 3, RESTART_BEGIN = 7, SUSPEND_END = 8, SUSPEND_BEGIN = 9 };

void pipe_pause(struct hl_env *env, enum pause_event event, uint32_t reason);
void pipe_history(struct hl_env *env);
/* For an object that has no type yet. `number` is its class. */
void pipe_tick(struct hl_env *env, hl_address object, uint64_t bytes, uint32_t number);
/* EventPipe closes its sessions before Shutdown, oldest first, and says farewell before each. */
void pipe_close(struct hl_env *env);

#endif
