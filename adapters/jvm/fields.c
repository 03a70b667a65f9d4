/* FollowReferences knows a field only by an index, and may call nothing to learn more. So every
 * class's fields are listed before the walk. An index counts the fields of all the class's
 * interfaces first, each interface once, and then those of each class from Object down, statics
 * included.
 *
 * A Reference's referent is shown as a field like any other. A soft referent is held until memory
 * runs short. A weak, phantom or finalizer's one is not held.
 *
 * Nothing here runs Java code or allocates an object, and the caller frees the local references. */
#include "adapters/jvm/marks.h"

#include "base/error.h"

enum { STATIC_MODIFIER = 0x8 };

typedef VEC(jclass) class_list;

static bool add_once(JNIEnv *jni, class_list *list, jclass type)
{
    for (size_t i = 0; i < list->count; i++)
        if (CALL(jni, IsSameObject, list->items[i], type))
            return true;
    return vec_push(&system_allocator, list, type);
}

static hl_status add_interfaces_of(jvmtiEnv *jvmti, JNIEnv *jni, jclass type, class_list *list)
{
    jclass *direct;
    jint count;
    bool added = true;
    TRY(status_of(CALL(jvmti, GetImplementedInterfaces, type, &count, &direct)));
    for (jint i = 0; i < count; i++)
        added &= add_once(jni, list, direct[i]);
    CALL(jvmti, Deallocate, (unsigned char *)direct);
    return added ? HL_OK : HL_NO_MEMORY;
}

static hl_status count_fields(jvmtiEnv *jvmti, jclass type, jint *total)
{
    jfieldID *fields;
    jint count;
    TRY(status_of(CALL(jvmti, GetClassFields, type, &count, &fields)));
    CALL(jvmti, Deallocate, (unsigned char *)fields);
    *total += count;
    return HL_OK;
}

static hl_status count_interface_fields(jvmtiEnv *jvmti, JNIEnv *jni, jclass type,
                                        class_list *interfaces, jint *total)
{
    for (; type; type = CALL(jni, GetSuperclass, type))
        TRY(add_interfaces_of(jvmti, jni, type, interfaces));
    for (size_t i = 0; i < interfaces->count; i++) {
        TRY(count_fields(jvmti, interfaces->items[i], total));
        TRY(add_interfaces_of(jvmti, jni, interfaces->items[i], interfaces));
    }
    return HL_OK;
}

/* Leaves the name NULL if the field holds no reference. */
static hl_status describe_field(struct jvm *jvm, jclass type, struct field *field)
{
    jint modifiers;
    char *name, *signature;
    TRY(status_of(CALL(jvm->jvmti, GetFieldModifiers, type, field->id, &modifiers)));
    TRY(status_of(CALL(jvm->jvmti, GetFieldName, type, field->id, &name, &signature, NULL)));
    field->is_static = modifiers & STATIC_MODIFIER;
    hl_status status = *signature == 'L' || *signature == '['
                           ? field_name_of(jvm, field->is_static ? type : NULL, name, &field->name)
                           : HL_OK;
    CALL(jvm->jvmti, Deallocate, (unsigned char *)name);
    CALL(jvm->jvmti, Deallocate, (unsigned char *)signature);
    return status;
}

static hl_status list_own_fields(struct marks *marks, jclass type, struct marked *marked)
{
    struct jvm *jvm = hub_runtime_of(marks->env);
    jfieldID *ids;
    jint count;
    TRY(status_of(CALL(jvm->jvmti, GetClassFields, type, &count, &ids)));
    hl_status status = HL_OK;
    marked->first_field = marks->fields.count;
    marked->own_fields = count;
    for (jint i = 0; i < count && status == HL_OK; i++) {
        struct field field = {ids[i]};
        status = describe_field(jvm, type, &field);
        if (status == HL_OK && !vec_push(&system_allocator, &marks->fields, field))
            status = HL_NO_MEMORY;
    }
    CALL(jvm->jvmti, Deallocate, (unsigned char *)ids);
    return status;
}

static bool is_named(const struct marks *marks, const struct marked *type, const char *wanted)
{
    const char *name;
    return class_name_of(marks->env, type->id, &name) == HL_OK && strcmp(name, wanted) == 0;
}

hl_status fields_list(struct marks *marks, JNIEnv *jni, jclass type, struct marked *marked)
{
    const struct jvm *jvm = hub_runtime_of(marks->env);
    jint state = 0;
    TRY(status_of(CALL(jvm->jvmti, GetClassStatus, type, &state)));
    if (!(state & JVMTI_CLASS_STATUS_PREPARED)) /* It is an array's, or has no objects yet. */
        return HL_OK;
    TRY(list_own_fields(marks, type, marked));
    jclass parent = CALL(jni, GetSuperclass, type);
    if (parent)
        TRY(status_of(CALL(tags_of(marks->env), GetTag, parent, &marked->parent)));
    for (; parent; parent = CALL(jni, GetSuperclass, parent))
        TRY(count_fields(jvm->jvmti, parent, &marked->inherited_fields));
    class_list interfaces = {0};
    hl_status status =
        count_interface_fields(jvm->jvmti, jni, type, &interfaces, &marked->interface_fields);
    vec_free(&system_allocator, &interfaces);

    marked->is_soft_reference = is_named(marks, marked, "java.lang.ref.SoftReference");
    if (is_named(marks, marked, "java.lang.ref.Reference"))
        for (size_t i = marked->first_field; i < marks->fields.count; i++) {
            struct field *field = &marks->fields.items[i];
            field->is_referent = field->name && strcmp(field->name, "referent") == 0;
        }
    return status;
}

void fields_describe(const struct marks *marks, const struct marked *type,
                     struct hl_jvmti_reference *reference)
{
    jint index = (jint)reference->index - (type ? type->interface_fields : 0);
    bool is_soft = false;
    for (; type && index < type->inherited_fields; type = marked_with(marks, type->parent))
        is_soft |= type->is_soft_reference;
    if (!type || index - type->inherited_fields >= type->own_fields)
        return;
    const struct field *field =
        &marks->fields.items[type->first_field + (size_t)(index - type->inherited_fields)];
    reference->field = field->name;
    reference->weak = field->is_referent && !is_soft;
}
