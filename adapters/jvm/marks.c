#include "adapters/jvm/marks.h"

#include "base/error.h"

/* Room for the local references that the work on one class takes. */
enum { LOCAL_REFERENCES = 1024 };

static hl_status push_frame(JNIEnv *jni, jint capacity)
{
    if (CALL(jni, PushLocalFrame, capacity) == JNI_OK)
        return HL_OK;
    (*jni)->ExceptionClear(jni);
    return HL_NO_MEMORY;
}

static unsigned element_bytes_of(const struct jvm *jvm, const char *name)
{
    static const struct {
        const char *name;
        unsigned bytes;
    } primitives[] = {{"boolean[]", 1}, {"byte[]", 1},  {"char[]", 2}, {"short[]", 2},
                      {"int[]", 4},     {"float[]", 4}, {"long[]", 8}, {"double[]", 8}};
    if (!strchr(name, '['))
        return 0;
    for (size_t i = 0; i < COUNT_OF(primitives); i++)
        if (strcmp(name, primitives[i].name) == 0)
            return primitives[i].bytes;
    return jvm->reference_bytes;
}

static jlong next_mark(const struct marks *marks)
{
    return (jlong)(FIRST_MARK + marks->marked.count);
}

static hl_status add_mark(struct marks *marks, jobject object, struct marked marked)
{
    jlong mark = next_mark(marks);
    if (!vec_push(&system_allocator, &marks->marked, marked))
        return HL_NO_MEMORY;
    return status_of(CALL(tags_of(marks->env), SetTag, object, mark));
}

static hl_status mark_class(struct marks *marks, JNIEnv *jni, const struct referents *referents,
                            jclass type)
{
    static const char filler[] = "jdk.internal.vm.Filler";
    struct jvm *jvm = hub_runtime_of(marks->env);
    struct marked marked = {0};
    const char *name;
    TRY(class_id_of(jvm, type, &marked.id));
    TRY(class_name_of(marks->env, marked.id, &name));
    marked.element_bytes = element_bytes_of(jvm, name);
    marked.is_filler = strncmp(name, filler, strlen(filler)) == 0;
    if (strcmp(name, "java.lang.Class") == 0)
        marks->meta = next_mark(marks);
    TRY(push_frame(jni, LOCAL_REFERENCES));
    hl_status status = weak_field_of(jvm, jni, referents, type, &marked.weak_field);
    CALL(jni, PopLocalFrame, NULL);
    TRY(status);
    TRY(status_of(CALL(tags_of(marks->env), GetTag, type, &marked.own_tag)));
    return add_mark(marks, type, marked);
}

static hl_status hold_field(struct marks *marks, JNIEnv *jni, struct held_field field)
{
    jlong tag;
    TRY(status_of(CALL(tags_of(marks->env), GetTag, field.value, &tag)));
    if (!vec_reserve(&system_allocator, &marks->fields, marks->fields.count + 1) ||
        !(field.value = CALL(jni, NewGlobalRef, field.value)))
        return HL_NO_MEMORY;
    struct marked *known = marked_with(marks, tag);
    field.next_field = known ? known->next_field : 0;
    marks->fields.items[marks->fields.count++] = field;
    if (!known)
        return add_mark(marks, field.value, (struct marked){tag, marks->fields.count});
    known->next_field = marks->fields.count;
    return HL_OK;
}

static hl_status hold_fields_of(struct marks *marks, JNIEnv *jni, const class_field_list *list,
                                jclass type)
{
    jlong owner;
    TRY(status_of(CALL(tags_of(marks->env), GetTag, type, &owner)));
    for (size_t i = 0; i < list->count; i++) {
        jobject value = CALL(jni, GetObjectField, type, list->items[i].id);
        if (!value)
            continue;
        hl_status status =
            hold_field(marks, jni, (struct held_field){value, owner, list->items[i].index});
        CALL(jni, DeleteLocalRef, value);
        TRY(status);
    }
    return HL_OK;
}

/* A class such as int is not among the loaded ones, but is the component type of one that is. */
static hl_status hold_fields_of_primitives(struct marks *marks, JNIEnv *jni,
                                           const class_field_list *list, jclass meta)
{
    for (size_t i = 0; i < marks->fields.count; i++) {
        struct held_field field = marks->fields.items[i];
        jlong tag;
        if (field.next_field || !CALL(jni, IsInstanceOf, field.value, meta))
            continue;
        TRY(status_of(CALL(tags_of(marks->env), GetTag, field.value, &tag)));
        const struct marked *marked = marked_with(marks, tag);
        if (marked && !marked->id)
            TRY(hold_fields_of(marks, jni, list, field.value));
    }
    return HL_OK;
}

static hl_status hold_class_fields(struct marks *marks, JNIEnv *jni, const jclass classes[],
                                   size_t count)
{
    const struct jvm *jvm = hub_runtime_of(marks->env);
    jclass meta = classes[(uint64_t)marks->meta - FIRST_MARK];
    class_field_list list = {0};
    hl_status status = class_fields_find(jvm->jvmti, meta, &list);
    for (size_t i = 0; i < count && status == HL_OK; i++)
        status = hold_fields_of(marks, jni, &list, classes[i]);
    if (status == HL_OK)
        status = hold_fields_of_primitives(marks, jni, &list, meta);
    vec_free(&system_allocator, &list);
    return status;
}

static hl_status mark_all(struct marks *marks, JNIEnv *jni, const jclass classes[], size_t count)
{
    struct referents referents = {0};
    if (marks->wants_weak_fields)
        TRY(referents_find(hub_runtime_of(marks->env), classes, count, &referents));
    for (size_t i = 0; i < count; i++)
        TRY(mark_class(marks, jni, &referents, classes[i]));
    return marks->wants_class_fields && marks->meta ? hold_class_fields(marks, jni, classes, count)
                                                    : HL_OK;
}

/* A tag that another thread has set meanwhile stays. */
static void unmark(const struct marks *marks, jobject object)
{
    jvmtiEnv *tags = tags_of(marks->env);
    jlong tag = 0;
    CALL(tags, GetTag, object, &tag);
    const struct marked *marked = marked_with(marks, tag);
    if (marked)
        CALL(tags, SetTag, object, marked->own_tag);
}

static hl_status unmark_all(struct marks *marks, JNIEnv *jni, const jclass classes[], size_t count)
{
    for (size_t i = 0; i < count; i++)
        unmark(marks, classes[i]);
    for (size_t i = 0; i < marks->fields.count; i++) {
        unmark(marks, marks->fields.items[i].value);
        CALL(jni, DeleteGlobalRef, marks->fields.items[i].value);
    }
    return HL_OK;
}

/* The local references end with the call, or the walk would take every class for a root. */
static hl_status with_classes(struct marks *marks,
                              hl_status (*use)(struct marks *marks, JNIEnv *jni,
                                               const jclass classes[], size_t count))
{
    const struct jvm *jvm = hub_runtime_of(marks->env);
    JNIEnv *jni;
    jclass *classes = NULL;
    jint count = 0;
    TRY(current_jni(jvm, &jni));
    TRY(push_frame(jni, 1));
    hl_status status = status_of(CALL(jvm->jvmti, GetLoadedClasses, &count, &classes));
    /* -Xcheck:jni warns of more local references than were asked for. This asks for those that the
     * frame has now, and so many more. */
    if (CALL(jni, EnsureLocalCapacity, LOCAL_REFERENCES) != JNI_OK)
        (*jni)->ExceptionClear(jni);
    if (status == HL_OK)
        status = use(marks, jni, classes, (size_t)count);
    CALL(jvm->jvmti, Deallocate, (unsigned char *)classes);
    CALL(jni, PopLocalFrame, NULL);
    return status;
}

hl_status marks_set(struct marks *marks)
{
    return with_classes(marks, mark_all);
}

hl_status marks_remove(struct marks *marks)
{
    hl_status status = with_classes(marks, unmark_all);
    vec_free(&system_allocator, &marks->marked);
    vec_free(&system_allocator, &marks->fields);
    return status;
}
