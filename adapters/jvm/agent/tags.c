/* HotSpot's heap walk names an object's class only by the class's tag in the walking environment,
 * where tags belong to the profiler. So for the length of a walk each class carries a mark, and the
 * profiler's own tag for it is kept aside. The profiler never sees a mark. */
#include "adapters/jvm/agent/tags.h"

#include "adapters/jvm/agent/names.h"
#include "base/error.h"

/* A mark is this, plus the class's place in the walk's list. No owner has this salt. */
#define FIRST_MARK ((uint64_t)FIRST_SALT << SALT_SHIFT)

struct marked_class {
    hl_class_id id;
    uint64_t own_tag;
};

struct walk {
    jvmtiEnv *tags;
    jclass *classes;
    VEC(struct marked_class) marked;
    hl_class_id unknown; /* for a class that was loaded after the marking */
    hl_jvmti_heap_visitor *visit;
    void *user;
    uint64_t visits;
};

hl_status new_tag_environment(JavaVM *vm, jvmtiEventObjectFree on_free, jvmtiEnv **tags)
{
    const jvmtiEventCallbacks callbacks = {.ObjectFree = on_free};
    const jvmtiCapabilities wanted = {.can_tag_objects = 1, .can_generate_object_free_events = 1};
    if (CALL(vm, GetEnv, (void **)tags, JVMTI_VERSION_11) != JNI_OK)
        return HL_UNSUPPORTED;
    TRY(status_of(CALL(*tags, AddCapabilities, &wanted)));
    TRY(status_of(CALL(*tags, SetEventCallbacks, &callbacks, sizeof callbacks)));
    return notify(*tags, true, JVMTI_EVENT_OBJECT_FREE);
}

static hl_status read_tag(jvmtiEnv *tags, jobject object, uint64_t *tag)
{
    return status_of(CALL(tags, GetTag, object, (jlong *)tag));
}

hl_status tags_get(struct hl_env *env, hl_jobject object, uint64_t *tag)
{
    hl_status status = read_tag(tags_of(env), (jobject)object, tag);
    if (status == HL_OK && *tag >> SALT_SHIFT == FIRST_SALT) {
        struct jvm *jvm = hub_runtime_of(env);
        pthread_mutex_lock(&jvm->walk_lock);
        status = read_tag(tags_of(env), (jobject)object, tag);
        pthread_mutex_unlock(&jvm->walk_lock);
    }
    if (status == HL_OK && *tag)
        *tag -= salt_of(hub_env_of(env)->profiler->index);
    return status;
}

hl_status tags_set(struct hl_env *env, hl_jobject object, uint64_t tag)
{
    unsigned owner = hub_env_of(env)->profiler->index;
    uint64_t stored = tag ? tag + salt_of(owner) : 0;
    if (tag && (owner_of((jlong)stored) != owner || stored >> SALT_SHIFT == FIRST_SALT))
        return HL_LIMIT;
    return status_of(CALL(tags_of(env), SetTag, (jobject)object, (jlong)stored));
}

static struct marked_class *marked_with(const struct walk *walk, jlong tag)
{
    uint64_t index = (uint64_t)tag - FIRST_MARK;
    return index < walk->marked.count ? &walk->marked.items[index] : NULL;
}

static jint JNICALL visit_object(jlong class_tag, jlong size, jlong *tag, UNUSED jint length,
                                 void *user)
{
    struct walk *walk = user;
    struct marked_class *type = marked_with(walk, class_tag), *itself = marked_with(walk, *tag);
    walk->visits++;
    bool more = walk->visit(walk->user, type ? type->id : walk->unknown, (uint64_t)size,
                            itself ? &itself->own_tag : (uint64_t *)tag);
    return more ? 0 : JVMTI_VISIT_ABORT;
}

static hl_status mark_classes(struct jvm *jvm, struct walk *walk, size_t count)
{
    if (!vec_reserve(&system_allocator, &walk->marked, count))
        return HL_NO_MEMORY;
    for (size_t i = 0; i < count; i++) {
        struct marked_class *marked = &walk->marked.items[i];
        TRY(class_id_of(jvm, walk->classes[i], &marked->id));
        TRY(read_tag(walk->tags, walk->classes[i], &marked->own_tag));
        TRY(status_of(CALL(walk->tags, SetTag, walk->classes[i], (jlong)(FIRST_MARK + i))));
        walk->marked.count++;
    }
    return HL_OK;
}

/* A tag that another thread has set meanwhile stays. */
static void unmark_classes(struct walk *walk)
{
    for (size_t i = 0; i < walk->marked.count; i++) {
        uint64_t tag;
        if (read_tag(walk->tags, walk->classes[i], &tag) == HL_OK && tag == FIRST_MARK + i)
            CALL(walk->tags, SetTag, walk->classes[i], (jlong)walk->marked.items[i].own_tag);
    }
    vec_free(&system_allocator, &walk->marked);
}

static hl_status walk_with_marks(struct jvm *jvm, struct walk *walk)
{
    static const jvmtiHeapCallbacks callbacks = {.heap_iteration_callback = visit_object};
    jint count;
    TRY(class_id_named(jvm, "(unknown)", &walk->unknown));
    TRY(status_of(CALL(jvm->jvmti, GetLoadedClasses, &count, &walk->classes)));
    pthread_mutex_lock(&jvm->walk_lock);
    hl_status status = mark_classes(jvm, walk, (size_t)count);
    if (status == HL_OK)
        status = status_of(CALL(walk->tags, IterateThroughHeap, 0, NULL, &callbacks, walk));
    unmark_classes(walk);
    pthread_mutex_unlock(&jvm->walk_lock);
    CALL(jvm->jvmti, Deallocate, (unsigned char *)walk->classes);
    return status;
}

hl_status tags_walk_heap(struct hl_env *env, hl_jvmti_heap_visitor *visit, void *user)
{
    struct jvm *jvm = hub_runtime_of(env);
    struct walk walk = {.tags = tags_of(env), .visit = visit, .user = user};
    JNIEnv *jni;
    ASSERT(hub_env_of(env)->profiler->index == STRATEGY_OWNER, "a visitor would see salted tags");
    TRY(current_jni(jvm, &jni));
    if (CALL(jni, PushLocalFrame, 1) != JNI_OK) {
        (*jni)->ExceptionClear(jni);
        return HL_NO_MEMORY;
    }
    hl_status status = walk_with_marks(jvm, &walk);
    CALL(jni, PopLocalFrame, NULL);
    hub_env_of(env)->visits += walk.visits;
    return status;
}
