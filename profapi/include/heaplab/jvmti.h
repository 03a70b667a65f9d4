/* The JVMTI-like surface, with the real names and plain C types. It shows handles, tags and late
 * ObjectFree events, never addresses. docs/surfaces.md says what is allowed when. */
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
    HL_JVMTI_GARBAGE_COLLECTION_START = 81,
    HL_JVMTI_GARBAGE_COLLECTION_FINISH = 82,
    HL_JVMTI_OBJECT_FREE = 83,
    HL_JVMTI_SAMPLED_OBJECT_ALLOC = 86,
    HL_JVMTI_CONTEXT_REFILL = 100 /* EXTENSION: HL_UNSUPPORTED everywhere but on the toy */
};

struct hl_jvmti_sample {
    size_t size;
    hl_jobject object; /* a local reference: keeps the object alive, and ends with the callback */
    hl_class_id type;
    uint64_t bytes;
    uint64_t interval; /* the one in force, which may be shorter than the one you asked for */
};

/* Leave NULL what you do not need. Each event but OnLoad waits for SetEventNotificationMode. */
struct hl_jvmti_callbacks {
    size_t size; /* sizeof (struct hl_jvmti_callbacks) */
    hl_status (*OnLoad)(struct hl_env *env);
    void (*VMInit)(struct hl_env *env);
    void (*VMDeath)(struct hl_env *env);
    void (*ThreadStart)(struct hl_env *env);
    void (*ThreadEnd)(struct hl_env *env);
    void (*SampledObjectAlloc)(struct hl_env *env, const struct hl_jvmti_sample *sample);

    /* EXTENSION: this object did not fit its thread's allocation context, as JFR sees it. The
     * sample's interval is 0. */
    void (*ContextRefill)(struct hl_env *env, const struct hl_jvmti_sample *sample);

    /* No function of this surface may be called from the next three. */

    /* These mark pauses, which on a concurrent collector are not whole collections. */
    void (*GarbageCollectionStart)(struct hl_env *env);
    void (*GarbageCollectionFinish)(struct hl_env *env);
    /* For tagged objects only, some time after the collection, on another thread. */
    void (*ObjectFree)(struct hl_env *env, uint64_t tag);
};

/* Write through `tag` to change it; call nothing else. Return false to end the iteration. */
typedef bool hl_jvmti_heap_visitor(void *user, hl_class_id type, uint64_t bytes, uint64_t *tag);

/* Each returns HL_FORBIDDEN at a moment when the specification rules it out, even where HotSpot
 * lets it pass, and HL_NOT_ENABLED without its capability. */
struct hl_jvmti_functions {
    size_t size;
    hl_status (*AddCapabilities)(struct hl_env *env, uint32_t capabilities);
    /* Turning ObjectFree off first delivers the events that are pending. */
    hl_status (*SetEventNotificationMode)(struct hl_env *env, bool enable,
                                          enum hl_jvmti_event event);
    /* The mean bytes between samples, 512 KiB at first; 0 means every object. HL_UNSUPPORTED if the
     * runtime cannot sample that often. */
    hl_status (*SetHeapSamplingInterval)(struct hl_env *env, int32_t interval);

    /* Tags are private to a profiler and survive moves. 0 means none. */
    hl_status (*GetTag)(struct hl_env *env, hl_jobject object, uint64_t *tag);
    hl_status (*SetTag)(struct hl_env *env, hl_jobject object, uint64_t tag);
    /* Needs CAN_TAG_OBJECTS. Includes garbage that is not yet collected. */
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

    /* From JNI. A weak reference gives no notice: it has cleared when it is the same as NULL. */
    hl_status (*NewWeakGlobalRef)(struct hl_env *env, hl_jobject object, hl_jobject *weak);
    hl_status (*DeleteWeakGlobalRef)(struct hl_env *env, hl_jobject weak);
    hl_status (*IsSameObject)(struct hl_env *env, hl_jobject a, hl_jobject b, bool *same);

    /* Fixed for the object's life, and not unique. */
    hl_status (*GetObjectHashCode)(struct hl_env *env, hl_jobject object, uint32_t *hash);
};

#endif
