/* The CLR-like surface: ICorProfilerCallback, ICorProfilerInfo and the runtime's EventPipe events,
 * with their real names, flag values and order, but plain C types. It reports addresses and ranges.
 * It gives objects no ids, and reports deaths only through an extension. docs/reference/surfaces.md
 * gives the order of events and what is allowed when.
 *
 * Every array passed to a callback is lent for that call only. */
#ifndef HEAPLAB_CLR_H
#define HEAPLAB_CLR_H

#include <heaplab/strategy.h>

/* The low half of the event mask, for SetEventMask2. A flag that is marked fixed cannot change
 * after Initialize. MONITOR_GC can be turned on later only if it was on at the end of
 * Initialize. */
#define HL_CLR_MONITOR_CLASS_LOADS 0x2U
#define HL_CLR_MONITOR_JIT_COMPILATION 0x20U
#define HL_CLR_MONITOR_EXCEPTIONS 0x40U
#define HL_CLR_MONITOR_GC 0x80U /* ranges, roots, and a heap walk at every collection */
#define HL_CLR_MONITOR_OBJECT_ALLOCATED 0x100U /* needs ENABLE_OBJECT_ALLOCATED too */
#define HL_CLR_MONITOR_THREADS 0x200U
#define HL_CLR_MONITOR_ENTERLEAVE 0x1000U
#define HL_CLR_MONITOR_SUSPENDS 0x10000U
#define HL_CLR_ENABLE_OBJECT_ALLOCATED 0x800000U /* fixed */
#define HL_CLR_ENABLE_STACK_SNAPSHOT 0x10000000U

/* The high half. Anything that is marked EXTENSION is heaplab's own, and is not part of .NET. */
#define HL_CLR_HIGH_BASIC_GC 0x10U /* GarbageCollectionStarted, Finished and bounds; no walk */
#define HL_CLR_HIGH_MONITOR_LARGEOBJECT_ALLOCATED 0x40U
#define HL_CLR_HIGH_MONITOR_EVENT_PIPE 0x80U
#define HL_CLR_HIGH_MONITOR_TAG_FREE 0x40000000U /* EXTENSION: needs HIGH_OBJECT_TAG too */
#define HL_CLR_HIGH_OBJECT_TAG 0x80000000U       /* EXTENSION, fixed: a tag word in every object */

/* EventPipe keywords, for EventPipeStartSession. */
#define HL_CLR_KEYWORD_GC UINT64_C(0x1)
#define HL_CLR_KEYWORD_GC_HEAP_DUMP UINT64_C(0x100000)
#define HL_CLR_KEYWORD_GC_RANGES UINT64_C(0x400000)
#define HL_CLR_KEYWORD_ALLOCATION_SAMPLING UINT64_C(0x80000000000)

enum { HL_CLR_BATCH = 512 }; /* the most ranges or roots in one MONITOR_GC callback */

enum hl_clr_generation {
    HL_CLR_GEN0,
    HL_CLR_GEN1,
    HL_CLR_GEN2,
    HL_CLR_LOH,
    HL_CLR_POH,
    HL_CLR_GENERATIONS
};
enum hl_clr_root_kind {
    HL_CLR_ROOT_OTHER,
    HL_CLR_ROOT_STACK,
    HL_CLR_ROOT_FINALIZER,
    HL_CLR_ROOT_HANDLE
};
enum hl_clr_root_flags { HL_CLR_ROOT_PINNING = 1, HL_CLR_ROOT_WEAK = 2, HL_CLR_ROOT_INTERIOR = 4 };
/* A background collection's later pauses have the reason GC_PREP. So does the pause in which server
 * GC changes its number of heaps. */
enum hl_clr_suspend_reason { HL_CLR_SUSPEND_FOR_GC = 1, HL_CLR_SUSPEND_FOR_GC_PREP = 7 };

/* A weak handle stays set through finalization and resurrection. It clears only when the object's
 * memory is reclaimed. */
enum hl_clr_handle_type { HL_CLR_HANDLE_WEAK = 1, HL_CLR_HANDLE_STRONG, HL_CLR_HANDLE_PINNED };
typedef struct hl_clr_ref *hl_clr_handle;

/* As in GCStart. A real runtime has more reasons than these. */
enum hl_clr_gc_reason {
    HL_CLR_ALLOC_SMALL = 0,
    HL_CLR_INDUCED = 1,
    HL_CLR_ALLOC_LARGE = 4,
    HL_CLR_OUT_OF_SPACE_SMALL = 5,
    HL_CLR_OUT_OF_SPACE_LARGE = 6,
    HL_CLR_INDUCED_NOT_FORCED = 7,
    HL_CLR_STRESS = 8,
    HL_CLR_INDUCED_COMPACTING = 10
};
enum hl_clr_gc_type { HL_CLR_GC_BLOCKING, HL_CLR_GC_BACKGROUND, HL_CLR_GC_DURING_BACKGROUND };

/* These three come in arrays, and mirror the runtime's own layouts, so they never grow. */
struct hl_clr_bound {
    int32_t generation;
    hl_address start;
    uint64_t length, reserved;
};
struct hl_clr_moved_range {
    hl_address old_start, new_start;
    uint64_t length;
};
struct hl_clr_surviving_range {
    hl_address start;
    uint64_t length;
};

/* One object of a census. It comes in arrays, so it never grows. */
struct hl_clr_node {
    hl_address address;
    hl_class_id type;
    uint64_t bytes; /* as GetObjectSize2 gives it */
};

struct hl_clr_heap_stats {
    size_t size;
    uint64_t generation_bytes[HL_CLR_GENERATIONS]; /* after the collection, gaps included */
    uint64_t promoted_bytes[HL_CLR_GENERATIONS];   /* what survived from each generation */
    uint64_t finalization_promoted_bytes, finalization_promoted_count;
    uint64_t pinned_objects;

    /* From GCPerHeapHistory. Without `has_history`, the rest are 0. */
    bool has_history;
    uint64_t bytes_before[HL_CLR_GENERATIONS]; /* gaps included */
    uint64_t free_bytes[HL_CLR_GENERATIONS];   /* the gaps in `generation_bytes` */
    uint64_t allocated_bytes;                  /* since the program started */
};

struct hl_clr_sample {
    size_t size;
    hl_address object; /* has no type yet: you may create a handle to it, but not read it */
    hl_class_id type;
    uint64_t bytes;
    uint64_t interval; /* the one in force, which may be shorter than the one you asked for */
};

/* Leave NULL what you do not need. Each group starts with what turns it on: a flag for
 * SetEventMask2, or a keyword for EventPipeStartSession. */
struct hl_clr_callbacks {
    size_t size; /* sizeof (struct hl_clr_callbacks) */

    /* These two need no flag. Initialize comes first: set the event mask there, and return HL_OK to
     * go on. Shutdown comes as the program ends. */
    hl_status (*Initialize)(struct hl_env *env);
    void (*Shutdown)(struct hl_env *env);

    /* MONITOR_CLASS_LOADS. It comes before the first object of the class. */
    void (*ClassLoadFinished)(struct hl_env *env, hl_class_id type);

    /* MONITOR_JIT_COMPILATION. A method is compiled. On the toy, that is at its first call. */
    void (*JITCompilationStarted)(struct hl_env *env, hl_function_id function);
    void (*JITCompilationFinished)(struct hl_env *env, hl_function_id function);

    /* MONITOR_THREADS. A managed thread has started, or is ending. */
    void (*ThreadCreated)(struct hl_env *env, uint64_t thread);
    void (*ThreadDestroyed)(struct hl_env *env, uint64_t thread);

    /* MONITOR_ENTERLEAVE. A method is called, or returns. A frame that an exception unwinds gets no
     * FunctionLeave. */
    void (*FunctionEnter)(struct hl_env *env, hl_function_id function);
    void (*FunctionLeave)(struct hl_env *env, hl_function_id function);

    /* MONITOR_EXCEPTIONS. After ExceptionThrown, each frame that is unwound gets an
     * UnwindFunctionEnter and an UnwindFunctionLeave. The frame that catches gets the first of
     * those, and then ExceptionCatcherEnter in place of the second. */
    void (*ExceptionThrown)(struct hl_env *env, hl_address exception);
    void (*ExceptionUnwindFunctionEnter)(struct hl_env *env, hl_function_id function);
    void (*ExceptionUnwindFunctionLeave)(struct hl_env *env);
    void (*ExceptionCatcherEnter)(struct hl_env *env, hl_function_id function,
                                  hl_address exception);

    /* MONITOR_OBJECT_ALLOCATED with ENABLE_OBJECT_ALLOCATED, for every new object. Or
     * HIGH_MONITOR_LARGEOBJECT_ALLOCATED, for large ones only. You may ask about the object. */
    void (*ObjectAllocated)(struct hl_env *env, hl_address object, hl_class_id type);

    /* MONITOR_SUSPENDS. The program is being stopped, has stopped, is about to resume, and has
     * resumed. `reason` is an enum hl_clr_suspend_reason. */
    void (*RuntimeSuspendStarted)(struct hl_env *env, uint32_t reason);
    void (*RuntimeSuspendFinished)(struct hl_env *env);
    void (*RuntimeResumeStarted)(struct hl_env *env);
    void (*RuntimeResumeFinished)(struct hl_env *env);

    /* MONITOR_GC or HIGH_BASIC_GC. A collection starts or ends. `collected` says which generations
     * it covers, and `induced` whether it was forced. In Started, bounds describe the heap before
     * the collection. In Finished, bounds and handles describe the heap after it. With background
     * collections, Finished can come without a Started. */
    void (*GarbageCollectionStarted)(struct hl_env *env, const bool collected[HL_CLR_GENERATIONS],
                                     bool induced);
    void (*GarbageCollectionFinished)(struct hl_env *env);

    /* MONITOR_GC turns on the next seven, which come in this order during a collection. You are
     * charged for its heap walks even if you leave these callbacks NULL, and for the roots only if
     * you take them. */

    /* How many objects of each class gen0 holds. It does not come if gen0 is empty. */
    void (*ObjectsAllocatedByClass)(struct hl_env *env, uint32_t count, const hl_class_id types[],
                                    const uint32_t objects[]);
    /* An object awaits its finalizer, and is still in the heap. This is repeated in each collection
     * for as long as the object is queued. */
    void (*FinalizeableObjectQueued)(struct hl_env *env, hl_address old_address);
    /* The ranges of survivors: the first for a generation that is swept, and the second for one
     * that is compacted, where a pinned object has the same old and new address. A generation that
     * is not collected gives none, and a survivor is not always promoted.
     *
     * Ranges come unsorted, perhaps on several threads, and one may land on another's old place.
     * Objects are in transit, so copy the ranges and ask nothing about the objects. A handle still
     * gives the old address. */
    void (*SurvivingReferences2)(struct hl_env *env, uint32_t count, const hl_address starts[],
                                 const uint64_t lengths[]);
    void (*MovedReferences2)(struct hl_env *env, uint32_t count, const hl_address old_starts[],
                             const hl_address new_starts[], const uint64_t lengths[]);
    /* The roots, each with an enum hl_clr_root_kind and hl_clr_root_flags. An object may be 0. From
     * here on, addresses are the new ones. */
    void (*RootReferences2)(struct hl_env *env, uint32_t count, const hl_address objects[],
                            const uint32_t kinds[], const uint32_t flags[],
                            const uint64_t root_ids[]);
    /* The dependent handles. Each keeps its value alive for as long as its key lives. */
    void (*ConditionalWeakTableElementReferences)(struct hl_env *env, uint32_t count,
                                                  const hl_address keys[],
                                                  const hl_address values[],
                                                  const uint64_t root_ids[]);
    /* The heap walk: one call for each object, with its non-null references. It covers every
     * generation, so it includes the garbage in those that were not collected. Return false to skip
     * the rest of this walk. */
    bool (*ObjectReferences)(struct hl_env *env, hl_address object, hl_class_id type,
                             uint32_t count, const hl_address references[]);

    /* EventPipe, KEYWORD_GC. GCTriggered comes on the thread that caused the collection. GCStart
     * and GCEnd give the collection's number and the oldest generation that it covers, and
     * GCHeapStats follows with the sizes. `reason` is an enum hl_clr_gc_reason, and `type` an enum
     * hl_clr_gc_type. */
    void (*GCTriggered)(struct hl_env *env, uint32_t reason);
    void (*GCStart)(struct hl_env *env, uint32_t number, uint32_t generation, uint32_t reason,
                    uint32_t type);
    void (*GCEnd)(struct hl_env *env, uint32_t number, uint32_t generation);
    void (*GCHeapStats)(struct hl_env *env, const struct hl_clr_heap_stats *stats);

    /* EventPipe, KEYWORD_GC_RANGES: the ranges of SurvivingReferences2 and MovedReferences2, under
     * the same rules, but in larger batches and without the heap walk. */
    void (*GCBulkSurvivingObjectRanges)(struct hl_env *env, uint32_t count,
                                        const struct hl_clr_surviving_range ranges[]);
    void (*GCBulkMovedObjectRanges)(struct hl_env *env, uint32_t count,
                                    const struct hl_clr_moved_range ranges[]);

    /* EventPipe, KEYWORD_ALLOCATION_SAMPLING. A new object was chosen as a sample. It comes before
     * the object's ObjectAllocated. */
    void (*AllocationSampled)(struct hl_env *env, const struct hl_clr_sample *sample);

    /* MONITOR_CLASS_LOADS. No object of the class is left, and its id may be reused for another. */
    void (*ClassUnloadStarted)(struct hl_env *env, hl_class_id type);

    /* EXTENSION, with HIGH_OBJECT_TAG and HIGH_MONITOR_TAG_FREE. Real .NET refuses the second. A
     * collection has freed an object whose tag was not 0. It comes before that collection's
     * GarbageCollectionFinished, while objects are in transit. To find these the runtime visits
     * every dead object, tagged or not, and you are charged for that. */
    void (*TaggedObjectFreed)(struct hl_env *env, uint64_t tag);

    /* EventPipe, KEYWORD_GC_HEAP_DUMP: a census, which leaves background collections on. It shows
     * every object once, frozen ones included, at its new address. It comes on one thread, after a
     * blocking full collection's ranges and before its GarbageCollectionFinished. Each object is
     * charged as a visit. On real .NET it comes only when the agent takes a census, and elsewhere
     * at every such collection. */
    void (*GCBulkNode)(struct hl_env *env, uint32_t count, const struct hl_clr_node nodes[]);
};

/* Return false to end the enumeration. */
typedef bool hl_clr_object_visitor(void *user, hl_address object);

/* `name` has the class too, as in "Shop.Cache.entries". `object` is not null. */
typedef void hl_clr_static_visitor(void *user, hl_address object, const char *name);

/* The functions that a strategy may call, through `env->clr`. Each returns HL_FORBIDDEN at a moment
 * when the real runtime would refuse, crash or answer from memory that it is rewriting.
 * docs/reference/surfaces.md lists those moments. Its table does not apply outside callbacks, as in
 * `list` and `destroy`, except for changes of the event mask. */
struct hl_clr_info {
    size_t size;
    hl_status (*SetEventMask2)(struct hl_env *env, uint32_t low, uint32_t high);
    hl_status (*GetEventMask2)(struct hl_env *env, uint32_t *low, uint32_t *high);
    /* Needs HIGH_MONITOR_EVENT_PIPE, and replaces your earlier session. `sample_interval` is the
     * mean bytes between AllocationSampled events; 0 means every object. HL_UNSUPPORTED if the
     * runtime cannot sample that often. */
    hl_status (*EventPipeStartSession)(struct hl_env *env, uint64_t keywords,
                                       uint64_t sample_interval);

    hl_status (*GetClassFromObject)(struct hl_env *env, hl_address object, hl_class_id *type);
    /* The size includes the header but no tag, and is not rounded up. */
    hl_status (*GetObjectSize2)(struct hl_env *env, hl_address object, uint64_t *bytes);
    hl_status (*GetObjectGeneration)(struct hl_env *env, hl_address object,
                                     struct hl_clr_bound *bound);
    /* A frozen object is in no bound and no range, and never dies. During a background collection
     * you may ask this about any address, even that of a swept object. */
    hl_status (*IsFrozenObject)(struct hl_env *env, hl_address object, bool *frozen);
    /* Needs MONITOR_GC or HIGH_BASIC_GC. The bounds come oldest generation first, and not in
     * address order. `count` gets the full number even if fewer fit. */
    hl_status (*GetGenerationBounds)(struct hl_env *env, uint32_t capacity, uint32_t *count,
                                     struct hl_clr_bound bounds[]);
    /* Visits every object in the heap. The visitor may ask about the object that it is given. */
    hl_status (*EnumerateGCHeapObjects)(struct hl_env *env, hl_clr_object_visitor *visit,
                                        void *user);

    /* These two stand in for the metadata interfaces. Names are UTF-8 and last as long as the
     * runtime. */
    hl_status (*GetClassName)(struct hl_env *env, hl_class_id type, const char **name);
    hl_status (*GetFunctionName)(struct hl_env *env, hl_function_id function, const char **name);

    hl_status (*GetCurrentThreadID)(struct hl_env *env, uint64_t *thread);
    /* Needs ENABLE_STACK_SNAPSHOT. This thread's innermost managed frames, innermost first. */
    hl_status (*DoStackSnapshot)(struct hl_env *env, uint32_t capacity, uint32_t *count,
                                 hl_function_id frames[]);

    hl_status (*CreateHandle)(struct hl_env *env, hl_address object, enum hl_clr_handle_type type,
                              hl_clr_handle *handle);
    hl_status (*DestroyHandle)(struct hl_env *env, hl_clr_handle handle);
    /* Gives the object's present address, or 0 once it has been freed. */
    hl_status (*GetObjectIDFromHandle)(struct hl_env *env, hl_clr_handle handle,
                                       hl_address *object);

    /* Makes a full collection. It is forbidden in every callback. */
    hl_status (*ForceGC)(struct hl_env *env);

    /* EXTENSION, with HIGH_OBJECT_TAG. A tag starts as 0 and moves with its object. HL_LIMIT if the
     * runtime's word is too narrow for the value. */
    hl_status (*GetObjectTag)(struct hl_env *env, hl_address object, uint64_t *tag);
    hl_status (*SetObjectTag)(struct hl_env *env, hl_address object, uint64_t tag);

    /* Visits the object's non-null references. A recording has none, and gives HL_UNSUPPORTED. */
    hl_status (*EnumerateObjectReferences)(struct hl_env *env, hl_address object,
                                           hl_clr_object_visitor *visit, void *user);

    /* These two stand in for GetClassLayout and the metadata interfaces, and are for the heap walk.
     * Names last as long as the runtime. A recording gives HL_UNSUPPORTED. */

    /* `references` are those that ObjectReferences gave for the object. Sets names[i] to the field
     * that holds references[i], and leaves it alone if that has no name, as in an array. */
    hl_status (*GetFieldNames)(struct hl_env *env, hl_address object, uint32_t count,
                               const hl_address references[], const char *names[]);
    hl_status (*EnumerateStaticFields)(struct hl_env *env, hl_clr_static_visitor *visit,
                                       void *user);
};

#endif
