#include "adapters/jvm/marks.h"

#include "base/error.h"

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

static hl_status mark_class(struct marks *marks, jclass type)
{
    struct jvm *jvm = hub_runtime_of(marks->env);
    struct marked marked = {0};
    const char *name;
    TRY(class_id_of(jvm, type, &marked.id));
    TRY(class_name_of(marks->env, marked.id, &name));
    marked.element_bytes = element_bytes_of(jvm, name);
    marked.is_filler = is_filler(name);
    if (strcmp(name, "java.lang.Class") == 0)
        marks->meta = next_mark(marks);
    TRY(status_of(CALL(tags_of(marks->env), GetTag, type, &marked.own_tag)));
    return add_mark(marks, type, marked);
}

/* A hidden class, whose name has a slash, can be unloaded before its loader is. */
static hl_status note_permanence(struct marks *marks, JNIEnv *jni, jclass type,
                                 struct marked *marked)
{
    static const char built_in[] = "jdk.internal.loader.ClassLoaders$";
    struct jvm *jvm = hub_runtime_of(marks->env);
    jobject loader;
    hl_class_id loader_id;
    const char *name, *loader_name;
    TRY(status_of(CALL(jvm->jvmti, GetClassLoader, type, &loader)));
    if (!loader) /* HotSpot shows the boot loader's classes as roots itself. */
        return HL_OK;
    TRY(class_id_of(jvm, CALL(jni, GetObjectClass, loader), &loader_id));
    TRY(class_name_of(marks->env, loader_id, &loader_name));
    TRY(class_name_of(marks->env, marked->id, &name));
    marked->is_permanent =
        strncmp(loader_name, built_in, strlen(built_in)) == 0 && !strchr(name, '/');
    return HL_OK;
}

static hl_status study_class(struct marks *marks, JNIEnv *jni, jclass type, struct marked *marked)
{
    TRY(push_frame(jni, LOCAL_REFERENCES));
    hl_status status = fields_list(marks, jni, type, marked);
    if (status == HL_OK && marks->wants_roots)
        status = note_permanence(marks, jni, type, marked);
    CALL(jni, PopLocalFrame, NULL);
    return status;
}

static hl_status hold_field(struct marks *marks, JNIEnv *jni, struct held_field field)
{
    jlong tag;
    TRY(status_of(CALL(tags_of(marks->env), GetTag, field.value, &tag)));
    if (!vec_reserve(&system_allocator, &marks->held, marks->held.count + 1) ||
        !(field.value = CALL(jni, NewGlobalRef, field.value)))
        return HL_NO_MEMORY;
    struct held_field *held = &marks->held.items[marks->held.count++];
    *held = field;
    if (!is_mark(marks, tag))
        return add_mark(marks, field.value, (struct marked){tag, marks->held.count});
    struct marked *known = marked_with(marks, tag);
    held->next_held = known->next_held;
    known->next_held = marks->held.count;
    return HL_OK;
}

/* These fields hold the values of every ClassValue, and the caches of reflection. */
static hl_status hold_fields_of(struct marks *marks, JNIEnv *jni, jclass type)
{
    const struct marked meta = *marked_with(marks, marks->meta);
    jlong owner;
    TRY(status_of(CALL(tags_of(marks->env), GetTag, type, &owner)));
    for (jint i = 0; i < meta.own_fields; i++) {
        const struct field *field = &marks->fields.items[meta.first_field + (size_t)i];
        jobject value =
            field->name && !field->is_static ? CALL(jni, GetObjectField, type, field->id) : NULL;
        if (!value)
            continue;
        jint index = meta.interface_fields + meta.inherited_fields + i;
        hl_status status = hold_field(marks, jni, (struct held_field){value, owner, index});
        CALL(jni, DeleteLocalRef, value);
        TRY(status);
    }
    return HL_OK;
}

/* A class such as int is not among the loaded ones, but is the component type of one that is. */
static hl_status hold_fields_of_primitives(struct marks *marks, JNIEnv *jni, jclass meta)
{
    for (size_t i = 0; i < marks->held.count; i++) {
        struct held_field field = marks->held.items[i];
        jlong tag;
        if (field.next_held || !CALL(jni, IsInstanceOf, field.value, meta))
            continue;
        TRY(status_of(CALL(tags_of(marks->env), GetTag, field.value, &tag)));
        const struct marked *marked = marked_with(marks, tag);
        if (marked && !marked->id)
            TRY(hold_fields_of(marks, jni, field.value));
    }
    return HL_OK;
}

static hl_status mark_all(struct marks *marks, JNIEnv *jni, const jclass classes[], size_t count)
{
    for (size_t i = 0; i < count; i++)
        TRY(mark_class(marks, classes[i]));
    for (size_t i = 0; marks->wants_fields && i < count; i++)
        TRY(study_class(marks, jni, classes[i], &marks->marked.items[i]));
    if (!marks->wants_roots || !marks->meta)
        return HL_OK;
    for (size_t i = 0; i < count; i++)
        TRY(hold_fields_of(marks, jni, classes[i]));
    return hold_fields_of_primitives(marks, jni, classes[(uint64_t)marks->meta - FIRST_MARK]);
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
    for (size_t i = 0; i < marks->held.count; i++) {
        unmark(marks, marks->held.items[i].value);
        CALL(jni, DeleteGlobalRef, marks->held.items[i].value);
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
    expect_local_references(jni);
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
    vec_free(&system_allocator, &marks->held);
    return status;
}
