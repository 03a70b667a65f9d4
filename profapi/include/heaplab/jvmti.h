/* The JVMTI-like surface, with the real names and plain C types. It offers references, tags and
 * ObjectFree events, and never shows an address. docs/reference/surfaces.md says what is allowed
 * when. Anything that is marked EXTENSION is heaplab's own, and is not part of JVMTI. */
#ifndef HEAPLAB_JVMTI_H
#define HEAPLAB_JVMTI_H

#include <heaplab/strategy.h>

enum hl_jvmti_capability {
    HL_JVMTI_CAN_TAG_OBJECTS = 1 << 0,
    HL_JVMTI_CAN_GENERATE_OBJECT_FREE_EVENTS = 1 << 1,
    HL_JVMTI_CAN_GENERATE_GARBAGE_COLLECTION_EVENTS = 1 << 2,
    HL_JVMTI_CAN_GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS = 1 << 3
};

/* The numbers are JVMTI's own. */
enum hl_jvmti_event {
    HL_JVMTI_VM_INIT = 50,
    HL_JVMTI_VM_DEATH = 51,
    HL_JVMTI_THREAD_START = 52,
    HL_JVMTI_THREAD_END = 53,
    HL_JVMTI_CLASS_PREPARE = 56,      /* only on the toy */
    HL_JVMTI_RESOURCE_EXHAUSTED = 80, /* only on the toy */
    HL_JVMTI_GARBAGE_COLLECTION_START = 81,
    HL_JVMTI_GARBAGE_COLLECTION_FINISH = 82,
    HL_JVMTI_OBJECT_FREE = 83,
    HL_JVMTI_SAMPLED_OBJECT_ALLOC = 86,
    HL_JVMTI_CONTEXT_REFILL = 100, /* EXTENSION: HL_UNSUPPORTED everywhere but on the toy */
    HL_JVMTI_TICK = 101            /* EXTENSION: only on the toy and on recordings */
};

struct hl_jvmti_sample {
    size_t size;
    hl_jobject object; /* a local reference: keeps the object alive, and ends with the callback */
    hl_class_id type;
    uint64_t bytes;
    uint64_t interval; /* the one in force, which may be shorter than the one you asked for */
};

/* Leave NULL what you do not need. Each event but OnLoad comes only once you have turned it on with
 * SetEventNotificationMode. If its comment names a capability, first ask for that with
 * AddCapabilities. */
struct hl_jvmti_callbacks {
    size_t size; /* sizeof (struct hl_jvmti_callbacks) */

    /* Comes first. Add capabilities, turn events on, set the sampling interval, and return HL_OK to
     * go on. No other function may be called yet. */
    hl_status (*OnLoad)(struct hl_env *env);
    /* VMInit comes once the runtime has started, and VMDeath as it ends. */
    void (*VMInit)(struct hl_env *env);
    void (*VMDeath)(struct hl_env *env);
    /* Each comes on the thread that has started, or is ending. */
    void (*ThreadStart)(struct hl_env *env);
    void (*ThreadEnd)(struct hl_env *env);
    /* CAN_GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS. A new object was chosen as a sample, which for one
     * of s bytes has the chance 1 - exp(-s / interval). It comes on the allocating thread. You may
     * force a collection here, and the object survives it. */
    void (*SampledObjectAlloc)(struct hl_env *env, const struct hl_jvmti_sample *sample);

    /* EXTENSION: a new object did not fit its thread's allocation context. That includes large
     * objects. Java Flight Recorder takes its old-object samples from these. The sample's interval
     * is 0. */
    void (*ContextRefill)(struct hl_env *env, const struct hl_jvmti_sample *sample);

    /* No function of this surface may be called from the next three. */

    /* CAN_GENERATE_GARBAGE_COLLECTION_EVENTS. These mark the start and end of a pause. On a
     * concurrent collector, a pause is not a whole collection. */
    void (*GarbageCollectionStart)(struct hl_env *env);
    void (*GarbageCollectionFinish)(struct hl_env *env);
    /* CAN_GENERATE_OBJECT_FREE_EVENTS. An object with this tag has been freed. The event comes on
     * another thread, some time after the collection, and as late as just before VMDeath. */
    void (*ObjectFree)(struct hl_env *env, uint64_t tag);

    /* Comes before the first object of the class. */
    void (*ClassPrepare)(struct hl_env *env, hl_class_id type);
    /* The heap is full, and an allocation is about to fail. */
    void (*ResourceExhausted)(struct hl_env *env);
    /* EXTENSION: comes once for every allocation, after that object's other events. Hosts use it as
     * their clock. */
    void (*Tick)(struct hl_env *env);
};

/* Write through `tag` to change it. The visitor must call no function of this surface. Return false
 * to end the iteration. */
typedef bool hl_jvmti_heap_visitor(void *user, hl_class_id type, uint64_t bytes, uint64_t *tag);

/* The numbers are JVMTI's own, and a real runtime has more kinds. From 21 on they are roots. */
enum hl_jvmti_reference_kind {
    HL_JVMTI_REFERENCE_FIELD = 2,
    HL_JVMTI_REFERENCE_ARRAY_ELEMENT = 3,
    HL_JVMTI_REFERENCE_STATIC_FIELD = 8,
    HL_JVMTI_REFERENCE_JNI_GLOBAL = 21,
    HL_JVMTI_REFERENCE_SYSTEM_CLASS = 22,
    HL_JVMTI_REFERENCE_MONITOR = 23,
    HL_JVMTI_REFERENCE_STACK_LOCAL = 24,
    HL_JVMTI_REFERENCE_JNI_LOCAL = 25,
    HL_JVMTI_REFERENCE_THREAD = 26,
    HL_JVMTI_REFERENCE_OTHER = 27
};

/* Write through either tag to change it. They are one pointer if an object refers to itself. */
struct hl_jvmti_reference {
    size_t size;
    uint32_t kind;  /* enum hl_jvmti_reference_kind */
    uint32_t index; /* of the field, element or local */
    hl_class_id type;
    uint64_t bytes;
    uint64_t *tag;
    hl_class_id referrer_type; /* 0 for a root */
    uint64_t *referrer_tag;    /* NULL for a root */
    hl_function_id method;     /* for a local: the method that it belongs to */
    hl_class_id mirrored; /* if the object is a java.lang.Class: the class that it stands for */
    bool weak; /* the referent of a weak, phantom or finalizer reference: not kept alive */
    /* The field's name, or NULL. A static's name includes its class, as in "Shop.Cache.entries". On
     * the toy a static is a root of the kind OTHER, as are a dependent handle's value and an object
     * that awaits finalization. Names last as long as the runtime. */
    const char *field;
};

enum hl_jvmti_visit { HL_JVMTI_FOLLOW, HL_JVMTI_SKIP, HL_JVMTI_ABORT };

/* The visitor must call no function of this surface. If any visit of an object returns
 * HL_JVMTI_FOLLOW, that object's own references are visited, once. */
typedef enum hl_jvmti_visit hl_jvmti_reference_visitor(void *user,
                                                       const struct hl_jvmti_reference *reference);

typedef void hl_jvmti_class_visitor(void *user, hl_class_id type);

/* `object` is lent for the call. Do not collect, or change a tag. */
typedef void hl_jvmti_tagged_visitor(void *user, hl_jobject object, uint64_t tag);

/* The functions that a strategy may call, through `env->jvmti`. Each returns HL_FORBIDDEN at a
 * moment when the specification rules it out, even where HotSpot lets it pass, and HL_NOT_ENABLED
 * without its capability. */
struct hl_jvmti_functions {
    size_t size;
    hl_status (*AddCapabilities)(struct hl_env *env, uint32_t capabilities);
    /* Turning ObjectFree off first delivers the events that are pending. */
    hl_status (*SetEventNotificationMode)(struct hl_env *env, bool enable,
                                          enum hl_jvmti_event event);
    /* Needs CAN_GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS. Sets the mean bytes between samples, 512 KiB
     * at first; 0 means every object. HL_UNSUPPORTED if the runtime cannot sample that often. */
    hl_status (*SetHeapSamplingInterval)(struct hl_env *env, int32_t interval);

    /* These two need CAN_TAG_OBJECTS. Tags are private to a profiler and survive moves. 0 means
     * none. */
    hl_status (*GetTag)(struct hl_env *env, hl_jobject object, uint64_t *tag);
    hl_status (*SetTag)(struct hl_env *env, hl_jobject object, uint64_t tag);
    /* Needs CAN_TAG_OBJECTS. Visits every object, including garbage that is not yet collected. */
    hl_status (*IterateThroughHeap)(struct hl_env *env, hl_jvmti_heap_visitor *visit, void *user);
    hl_status (*ForceGarbageCollection)(struct hl_env *env);

    hl_status (*GetObjectSize)(struct hl_env *env, hl_jobject object, uint64_t *bytes);
    hl_status (*GetObjectClass)(struct hl_env *env, hl_jobject object, hl_class_id *type);
    /* Names are UTF-8, spelled as in the language, and last as long as the runtime. */
    hl_status (*GetClassName)(struct hl_env *env, hl_class_id type, const char **name);
    hl_status (*GetMethodName)(struct hl_env *env, hl_function_id method, const char **name);
    /* This thread's innermost frames, innermost first. */
    hl_status (*GetStackTrace)(struct hl_env *env, uint32_t capacity, uint32_t *count,
                               hl_function_id frames[]);

    /* From JNI. No event says that a weak reference has cleared. To find out, compare it with NULL
     * through IsSameObject. */
    hl_status (*NewWeakGlobalRef)(struct hl_env *env, hl_jobject object, hl_jobject *weak);
    hl_status (*DeleteWeakGlobalRef)(struct hl_env *env, hl_jobject weak);
    hl_status (*IsSameObject)(struct hl_env *env, hl_jobject a, hl_jobject b, bool *same);

    /* Fixed for the object's life, and not unique. */
    hl_status (*GetObjectHashCode)(struct hl_env *env, hl_jobject object, uint32_t *hash);

    /* Needs CAN_TAG_OBJECTS. Shows what is reachable from the object, or from the roots if that is
     * NULL. A recording has no references, and gives HL_UNSUPPORTED. */
    hl_status (*FollowReferences)(struct hl_env *env, hl_jobject from,
                                  hl_jvmti_reference_visitor *visit, void *user);

    /* The rest are for hosts of real agents. In a real JVM, heaplab's agent gives
     * HL_UNSUPPORTED. */

    hl_status (*GetLoadedClasses)(struct hl_env *env, hl_jvmti_class_visitor *visit, void *user);
    /* Needs CAN_TAG_OBJECTS. Shows every tagged object, garbage included. */
    hl_status (*GetObjectsWithTags)(struct hl_env *env, hl_jvmti_tagged_visitor *visit, void *user);
    /* Keeps the object alive. A recording cannot, and gives HL_UNSUPPORTED. */
    hl_status (*NewGlobalRef)(struct hl_env *env, hl_jobject object, hl_jobject *global);
    hl_status (*DeleteGlobalRef)(struct hl_env *env, hl_jobject global);
};

#endif
