/* Every event of both surfaces, with the subscription that turns it on and the moment that it
 * stands for. The moment decides which calls a profiler may make from the callback. */
#ifndef PROFAPI_EVENTS_H
#define PROFAPI_EVENTS_H

/* Bits, so that a call can list the moments at which it is forbidden. */
enum moment {
    MOMENT_IDLE = 1 << 0,       /* outside any callback: being asked, or being destroyed */
    MOMENT_STARTING = 1 << 1,   /* Initialize or OnLoad */
    MOMENT_RUNNING = 1 << 2,    /* on a thread of the running program */
    MOMENT_UNTYPED = 1 << 3,    /* the new object has no type yet */
    MOMENT_SUSPENDED = 1 << 4,  /* the program is stopped and objects are in place */
    MOMENT_IN_TRANSIT = 1 << 5, /* objects are moving */
    MOMENT_SEALED = 1 << 6,     /* JVMTI allows no calls */
    MOMENT_ENDING = 1 << 7      /* Shutdown or VMDeath */
};

/* X(callback, moment, subscription). LOW, HIGH and KEYWORD are defined where the list is used. */
/* clang-format off */
#define CLR_EVENTS(X) \
    X(Shutdown,                     ENDING,     true) \
    X(ClassLoadFinished,            RUNNING,    LOW(MONITOR_CLASS_LOADS)) \
    X(JITCompilationStarted,        RUNNING,    LOW(MONITOR_JIT_COMPILATION)) \
    X(JITCompilationFinished,       RUNNING,    LOW(MONITOR_JIT_COMPILATION)) \
    X(ThreadCreated,                RUNNING,    LOW(MONITOR_THREADS)) \
    X(ThreadDestroyed,              RUNNING,    LOW(MONITOR_THREADS)) \
    X(FunctionEnter,                RUNNING,    LOW(MONITOR_ENTERLEAVE)) \
    X(FunctionLeave,                RUNNING,    LOW(MONITOR_ENTERLEAVE)) \
    X(ExceptionThrown,              RUNNING,    LOW(MONITOR_EXCEPTIONS)) \
    X(ExceptionUnwindFunctionEnter, RUNNING,    LOW(MONITOR_EXCEPTIONS)) \
    X(ExceptionUnwindFunctionLeave, RUNNING,    LOW(MONITOR_EXCEPTIONS)) \
    X(ExceptionCatcherEnter,        RUNNING,    LOW(MONITOR_EXCEPTIONS)) \
    X(ObjectAllocated,              RUNNING,    LOW(MONITOR_OBJECT_ALLOCATED) && \
                                                LOW(ENABLE_OBJECT_ALLOCATED)) \
    X(LargeObjectAllocated,         RUNNING,    HIGH(MONITOR_LARGEOBJECT_ALLOCATED)) \
    X(RuntimeSuspendStarted,        RUNNING,    LOW(MONITOR_SUSPENDS)) \
    X(RuntimeSuspendFinished,       SUSPENDED,  LOW(MONITOR_SUSPENDS)) \
    X(RuntimeResumeStarted,         SUSPENDED,  LOW(MONITOR_SUSPENDS)) \
    X(RuntimeResumeFinished,        RUNNING,    LOW(MONITOR_SUSPENDS)) \
    X(GarbageCollectionStarted,     SUSPENDED,  LOW(MONITOR_GC) || HIGH(BASIC_GC)) \
    X(GarbageCollectionFinished,    SUSPENDED,  LOW(MONITOR_GC) || HIGH(BASIC_GC)) \
    X(ObjectsAllocatedByClass,      SUSPENDED,  LOW(MONITOR_GC)) \
    X(FinalizeableObjectQueued,     IN_TRANSIT, LOW(MONITOR_GC)) \
    X(SurvivingReferences2,         IN_TRANSIT, LOW(MONITOR_GC)) \
    X(MovedReferences2,             IN_TRANSIT, LOW(MONITOR_GC)) \
    X(RootReferences2,              SUSPENDED,  LOW(MONITOR_GC)) \
    X(ConditionalWeakTableElementReferences, SUSPENDED, LOW(MONITOR_GC)) \
    X(ObjectReferences,             SUSPENDED,  LOW(MONITOR_GC)) \
    X(GCTriggered,                  SUSPENDED,  KEYWORD(GC)) \
    X(GCStart,                      SUSPENDED,  KEYWORD(GC)) \
    X(GCEnd,                        SUSPENDED,  KEYWORD(GC)) \
    X(GCHeapStats,                  SUSPENDED,  KEYWORD(GC)) \
    X(GCBulkSurvivingObjectRanges,  IN_TRANSIT, KEYWORD(GC_RANGES)) \
    X(GCBulkMovedObjectRanges,      IN_TRANSIT, KEYWORD(GC_RANGES)) \
    X(AllocationSampled,            UNTYPED,    KEYWORD(ALLOCATION_SAMPLING)) \
    X(ClassUnloadStarted,           RUNNING,    LOW(MONITOR_CLASS_LOADS))

#define JVMTI_EVENTS(X) \
    X(VMInit,                  RUNNING, ENABLED(VM_INIT)) \
    X(VMDeath,                 ENDING,  ENABLED(VM_DEATH)) \
    X(ThreadStart,             RUNNING, ENABLED(THREAD_START)) \
    X(ThreadEnd,               RUNNING, ENABLED(THREAD_END)) \
    X(SampledObjectAlloc,      RUNNING, ENABLED(SAMPLED_OBJECT_ALLOC)) \
    X(ContextRefill,           RUNNING, ENABLED(CONTEXT_REFILL)) \
    X(GarbageCollectionStart,  SEALED,  ENABLED(GARBAGE_COLLECTION_START)) \
    X(GarbageCollectionFinish, SEALED,  ENABLED(GARBAGE_COLLECTION_FINISH)) \
    X(ObjectFree,              SEALED,  ENABLED(OBJECT_FREE)) \
    X(ClassPrepare,            RUNNING, ENABLED(CLASS_PREPARE)) \
    X(ResourceExhausted,       RUNNING, ENABLED(RESOURCE_EXHAUSTED)) \
    X(Tick,                    RUNNING, ENABLED(TICK)) \
    X(DataDumpRequest,         RUNNING, false) /* only the JVM host raises it */

#define AS_EVENT(name, moment, subscription) EVENT_##name,
enum event { CLR_EVENTS(AS_EVENT) JVMTI_EVENTS(AS_EVENT) EVENT_COUNT };
#undef AS_EVENT

#define AS_MOMENT(name, moment, subscription) MOMENT_OF_##name = MOMENT_##moment,
enum { CLR_EVENTS(AS_MOMENT) JVMTI_EVENTS(AS_MOMENT) };
#undef AS_MOMENT
/* clang-format on */

#endif
