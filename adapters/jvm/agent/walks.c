#include "adapters/jvm/agent/walks.h"

#include "adapters/jvm/agent/names.h"
#include "adapters/jvm/agent/referents.h"
#include "adapters/jvm/agent/tags.h"
#include "base/error.h"

/* A mark is this, plus the class's place in the walk's list. No owner has this salt. */
#define FIRST_MARK ((uint64_t)FIRST_SALT << SALT_SHIFT)

struct marked_class {
    hl_class_id id;
    jlong own_tag;
    jint weak_field; /* or NO_FIELD */
};

struct walk {
    struct hl_env *env;
    hl_jvmti_heap_visitor *visit_object; /* one of these two */
    hl_jvmti_reference_visitor *visit_reference;
    void *user;
    jobject from;

    uint64_t salt;
    VEC(struct marked_class) marked;
    hl_class_id unknown; /* for a class that was loaded after the marking */
};

static struct marked_class *marked_with(const struct walk *walk, jlong tag)
{
    uint64_t index = (uint64_t)tag - FIRST_MARK;
    return index < walk->marked.count ? &walk->marked.items[index] : NULL;
}

static hl_class_id class_with(const struct walk *walk, jlong tag)
{
    const struct marked_class *type = marked_with(walk, tag);
    return type ? type->id : walk->unknown;
}

/* An object's tag, as the profiler sees it and where it is kept. */
struct lent_tag {
    uint64_t plain;
    jlong *home;
};

static struct lent_tag lend_tag(const struct walk *walk, jlong *tag)
{
    struct marked_class *itself = marked_with(walk, *tag);
    jlong *home = itself ? &itself->own_tag : tag;
    return (struct lent_tag){*home ? (uint64_t)*home - walk->salt : 0, home};
}

static void return_tag(const struct walk *walk, struct lent_tag tag)
{
    *tag.home = tag.plain ? (jlong)(tag.plain + walk->salt) : 0;
}

static jint JNICALL on_object(jlong class_tag, jlong size, jlong *tag, UNUSED jint length,
                              void *user)
{
    struct walk *walk = user;
    struct lent_tag lent = lend_tag(walk, tag);
    hub_env_of(walk->env)->visits++;
    bool more =
        walk->visit_object(walk->user, class_with(walk, class_tag), (uint64_t)size, &lent.plain);
    return_tag(walk, lent);
    return more ? 0 : JVMTI_VISIT_ABORT;
}

static void describe(struct hl_jvmti_reference *reference, const jvmtiHeapReferenceInfo *info,
                     const struct marked_class *referrer)
{
    switch (reference->kind) {
    case JVMTI_HEAP_REFERENCE_FIELD:
        reference->weak = referrer && info->field.index == referrer->weak_field;
        reference->index = (uint32_t)info->field.index;
        break;
    case JVMTI_HEAP_REFERENCE_STATIC_FIELD:
        reference->index = (uint32_t)info->field.index;
        break;
    case JVMTI_HEAP_REFERENCE_ARRAY_ELEMENT:
        reference->index = (uint32_t)info->array.index;
        break;
    case JVMTI_HEAP_REFERENCE_STACK_LOCAL:
        reference->index = (uint32_t)info->stack_local.slot;
        reference->method = (uintptr_t)info->stack_local.method;
        break;
    case JVMTI_HEAP_REFERENCE_JNI_LOCAL:
        reference->method = (uintptr_t)info->jni_local.method;
        break;
    default:
        break;
    }
}

static jint JNICALL on_reference(jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo *info,
                                 jlong class_tag, jlong referrer_class_tag, jlong size, jlong *tag,
                                 jlong *referrer_tag, UNUSED jint length, void *user)
{
    struct walk *walk = user;
    const struct marked_class *mirrored = marked_with(walk, *tag);
    struct lent_tag target = lend_tag(walk, tag), referrer = {0};
    struct hl_jvmti_reference reference = {.size = sizeof reference,
                                           .kind = kind,
                                           .type = class_with(walk, class_tag),
                                           .bytes = (uint64_t)size,
                                           .tag = &target.plain,
                                           .mirrored = mirrored ? mirrored->id : 0};
    if (referrer_tag) {
        referrer = lend_tag(walk, referrer_tag);
        reference.referrer_type = class_with(walk, referrer_class_tag);
        reference.referrer_tag = referrer.home == target.home ? &target.plain : &referrer.plain;
    }
    describe(&reference, info, marked_with(walk, referrer_class_tag));
    hub_env_of(walk->env)->visits++;
    enum hl_jvmti_visit next = walk->visit_reference(walk->user, &reference);
    if (referrer_tag)
        return_tag(walk, referrer);
    return_tag(walk, target);
    return next == HL_JVMTI_FOLLOW ? JVMTI_VISIT_OBJECTS
           : next == HL_JVMTI_SKIP ? 0
                                   : JVMTI_VISIT_ABORT;
}

static hl_status mark_classes(struct walk *walk, JNIEnv *jni, const jclass classes[], size_t count)
{
    struct jvm *jvm = hub_runtime_of(walk->env);
    jvmtiEnv *tags = tags_of(walk->env);
    struct referents referents = {0};
    if (!vec_reserve(&system_allocator, &walk->marked, count))
        return HL_NO_MEMORY;
    if (walk->visit_reference)
        TRY(referents_find(jvm, classes, count, &referents));
    for (size_t i = 0; i < count; i++) {
        struct marked_class *marked = &walk->marked.items[i];
        TRY(class_id_of(jvm, classes[i], &marked->id));
        TRY(weak_field_of(jvm, jni, &referents, classes[i], &marked->weak_field));
        TRY(status_of(CALL(tags, GetTag, classes[i], &marked->own_tag)));
        TRY(status_of(CALL(tags, SetTag, classes[i], (jlong)(FIRST_MARK + i))));
        walk->marked.count++;
    }
    return HL_OK;
}

/* A tag that another thread has set meanwhile stays. */
static hl_status unmark_classes(struct walk *walk, UNUSED JNIEnv *jni, const jclass classes[],
                                size_t count)
{
    jvmtiEnv *tags = tags_of(walk->env);
    for (size_t i = 0; i < count; i++) {
        jlong tag = 0;
        CALL(tags, GetTag, classes[i], &tag);
        const struct marked_class *marked = marked_with(walk, tag);
        if (marked)
            CALL(tags, SetTag, classes[i], marked->own_tag);
    }
    return HL_OK;
}

/* The local references end with the call, or the walk would take every class for a root. */
static hl_status with_classes(struct walk *walk,
                              hl_status (*use)(struct walk *walk, JNIEnv *jni,
                                               const jclass classes[], size_t count))
{
    const struct jvm *jvm = hub_runtime_of(walk->env);
    JNIEnv *jni;
    jclass *classes = NULL;
    jint count = 0;
    TRY(current_jni(jvm, &jni));
    if (CALL(jni, PushLocalFrame, 1) != JNI_OK) {
        (*jni)->ExceptionClear(jni);
        return HL_NO_MEMORY;
    }
    hl_status status = status_of(CALL(jvm->jvmti, GetLoadedClasses, &count, &classes));
    if (status == HL_OK)
        status = use(walk, jni, classes, (size_t)count);
    CALL(jvm->jvmti, Deallocate, (unsigned char *)classes);
    CALL(jni, PopLocalFrame, NULL);
    return status;
}

static hl_status walk_with_marks(struct walk *walk)
{
    static const jvmtiHeapCallbacks objects = {.heap_iteration_callback = on_object};
    static const jvmtiHeapCallbacks references = {.heap_reference_callback = on_reference};
    struct jvm *jvm = hub_runtime_of(walk->env);
    jvmtiEnv *tags = tags_of(walk->env);
    walk->salt = salt_of(hub_env_of(walk->env)->profiler->index);
    TRY(class_id_named(jvm, "(unknown)", &walk->unknown));
    pthread_mutex_lock(&jvm->walk_lock);
    hl_status status = with_classes(walk, mark_classes);
    if (status == HL_OK && walk->visit_object)
        status = status_of(CALL(tags, IterateThroughHeap, 0, NULL, &objects, walk));
    else if (status == HL_OK)
        status = status_of(CALL(tags, FollowReferences, 0, NULL, walk->from, &references, walk));
    hl_status unmarked = with_classes(walk, unmark_classes);
    pthread_mutex_unlock(&jvm->walk_lock);
    vec_free(&system_allocator, &walk->marked);
    return status == HL_OK ? unmarked : status;
}

hl_status walk_heap(struct hl_env *env, hl_jvmti_heap_visitor *visit, void *user)
{
    return walk_with_marks(&(struct walk){env, .visit_object = visit, .user = user});
}

hl_status walk_references(struct hl_env *env, hl_jobject from, hl_jvmti_reference_visitor *visit,
                          void *user)
{
    return walk_with_marks(
        &(struct walk){env, .visit_reference = visit, .user = user, .from = (jobject)from});
}
