/* The surface's two heap walks. The profiler never sees a mark (marks.h), or a salt. */
#include "adapters/jvm/marks.h"
#include "base/error.h"

struct walk {
    struct hl_env *env;
    hl_jvmti_heap_visitor *visit_object; /* one of these two */
    hl_jvmti_reference_visitor *visit_reference;
    void *user;
    jobject from;

    uint64_t salt;
    struct marks marks;
    hl_class_id unknown; /* for a class that was loaded after the marking */
};

static hl_class_id class_with(const struct walk *walk, jlong tag)
{
    const struct marked *type = marked_with(&walk->marks, tag);
    return type ? type->id : walk->unknown;
}

/* JDK 17 works a size out in 32 bits. An array's elements give it to within a header, and what the
 * JVM reported gives the rest. */
static uint64_t true_size(const struct marked *type, jlong reported, jint length)
{
    uint64_t elements = type && length > 0 ? (uint64_t)length * type->element_bytes : 0;
    return elements <= INT32_MAX / 2 ? (uint64_t)reported
                                     : elements + (uint32_t)((uint64_t)reported - elements);
}

/* An object's tag, as the profiler sees it and where it is kept. */
struct lent_tag {
    uint64_t plain;
    jlong *home;
};

static struct lent_tag lend_tag(const struct walk *walk, jlong *tag)
{
    struct marked *itself = marked_with(&walk->marks, *tag);
    jlong *home = itself ? &itself->own_tag : tag;
    return (struct lent_tag){*home ? (uint64_t)*home - walk->salt : 0, home};
}

static void return_tag(const struct walk *walk, struct lent_tag tag)
{
    *tag.home = tag.plain ? (jlong)(tag.plain + walk->salt) : 0;
}

static jint JNICALL on_object(jlong class_tag, jlong size, jlong *tag, jint length, void *user)
{
    struct walk *walk = user;
    const struct marked *type = marked_with(&walk->marks, class_tag);
    if (type && type->is_filler)
        return 0;
    struct lent_tag lent = lend_tag(walk, tag);
    hub_env_of(walk->env)->visits++;
    bool more = walk->visit_object(walk->user, class_with(walk, class_tag),
                                   true_size(type, size, length), &lent.plain);
    return_tag(walk, lent);
    return more ? 0 : JVMTI_VISIT_ABORT;
}

/* `owner` is the class in which a field's index counts. */
static void describe(const struct walk *walk, struct hl_jvmti_reference *reference,
                     const jvmtiHeapReferenceInfo *info, const struct marked *owner)
{
    switch (reference->kind) {
    case JVMTI_HEAP_REFERENCE_FIELD:
    case JVMTI_HEAP_REFERENCE_STATIC_FIELD:
        reference->index = (uint32_t)info->field.index;
        fields_describe(&walk->marks, owner, reference);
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

static jint on_reference(struct walk *walk, jvmtiHeapReferenceKind kind,
                         const jvmtiHeapReferenceInfo *info, jlong class_tag,
                         jlong referrer_class_tag, jlong size, jlong *tag, jlong *referrer_tag,
                         jint length)
{
    const struct marked *type = marked_with(&walk->marks, class_tag);
    const struct marked *mirrored = marked_with(&walk->marks, *tag);
    struct lent_tag target = lend_tag(walk, tag), referrer = {0};
    struct hl_jvmti_reference reference = {.size = sizeof reference,
                                           .kind = kind,
                                           .type = class_with(walk, class_tag),
                                           .bytes = true_size(type, size, length),
                                           .tag = &target.plain,
                                           .mirrored = mirrored ? mirrored->id : 0};
    if (referrer_tag) {
        referrer = lend_tag(walk, referrer_tag);
        reference.referrer_type = class_with(walk, referrer_class_tag);
        reference.referrer_tag = referrer.home == target.home ? &target.plain : &referrer.plain;
    }
    bool is_static = referrer_tag && kind == JVMTI_HEAP_REFERENCE_STATIC_FIELD;
    describe(walk, &reference, info,
             marked_with(&walk->marks, is_static ? *referrer_tag : referrer_class_tag));
    hub_env_of(walk->env)->visits++;
    enum hl_jvmti_visit next = walk->visit_reference(walk->user, &reference);
    if (referrer_tag)
        return_tag(walk, referrer);
    return_tag(walk, target);
    return next == HL_JVMTI_FOLLOW ? JVMTI_VISIT_OBJECTS
           : next == HL_JVMTI_SKIP ? 0
                                   : JVMTI_VISIT_ABORT;
}

/* Shows a root that marks.h made as the field that it stands for. A class that cannot be unloaded
 * is shown as a root too, when it is first met. */
static jint JNICALL on_root_or_reference(jvmtiHeapReferenceKind kind,
                                         const jvmtiHeapReferenceInfo *info, jlong class_tag,
                                         jlong referrer_class_tag, jlong size, jlong *tag,
                                         jlong *referrer_tag, jint length, void *user)
{
    struct walk *walk = user;
    struct marked *value = marked_with(&walk->marks, *tag);
    if (value && value->is_permanent) {
        value->is_permanent = false;
        if (on_reference(walk, JVMTI_HEAP_REFERENCE_SYSTEM_CLASS, NULL, class_tag, 0, size, tag,
                         NULL, length) == JVMTI_VISIT_ABORT)
            return JVMTI_VISIT_ABORT;
    }
    if (kind != JVMTI_HEAP_REFERENCE_JNI_GLOBAL || !value || !value->next_held)
        return on_reference(walk, kind, info, class_tag, referrer_class_tag, size, tag,
                            referrer_tag, length);
    struct held_field field = walk->marks.held.items[value->next_held - 1];
    value->next_held = field.next_held;
    return on_reference(walk, JVMTI_HEAP_REFERENCE_FIELD,
                        &(jvmtiHeapReferenceInfo){.field.index = field.index}, class_tag,
                        walk->marks.meta, size, tag, &field.owner, length);
}

static hl_status walk_with_marks(struct walk *walk)
{
    static const jvmtiHeapCallbacks objects = {.heap_iteration_callback = on_object};
    static const jvmtiHeapCallbacks references = {.heap_reference_callback = on_root_or_reference};
    struct jvm *jvm = hub_runtime_of(walk->env);
    jvmtiEnv *tags = tags_of(walk->env);
    walk->salt = salt_of(hub_env_of(walk->env)->profiler->index);
    TRY(class_id_named(jvm, "(unknown)", &walk->unknown));
    walk->marks = (struct marks){walk->env, .wants_fields = walk->visit_reference != NULL,
                                 .wants_roots = walk->visit_reference && !walk->from};
    pthread_mutex_lock(&jvm->walk_lock);
    hl_status status = marks_set(&walk->marks);
    if (status == HL_OK && walk->visit_object)
        status = status_of(CALL(tags, IterateThroughHeap, 0, NULL, &objects, walk));
    else if (status == HL_OK)
        status = status_of(CALL(tags, FollowReferences, 0, NULL, walk->from, &references, walk));
    hl_status unmarked = marks_remove(&walk->marks);
    pthread_mutex_unlock(&jvm->walk_lock);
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
