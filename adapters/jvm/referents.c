/* FollowReferences shows a Reference's referent as a field like any other, known only by its index.
 * A soft referent is held until memory runs short. A weak, phantom or finalizer's one is not held.
 * Nothing here runs Java code or allocates an object, and the caller frees the local references. */
#include "adapters/jvm/marks.h"

#include "base/error.h"

typedef VEC(jclass) class_list;

static hl_status find_place(jvmtiEnv *jvmti, struct referents *referents)
{
    jfieldID *fields;
    jint count;
    TRY(status_of(CALL(jvmti, GetClassFields, referents->reference, &count, &fields)));
    referents->place = NO_FIELD;
    for (jint i = 0; i < count; i++) {
        char *name = NULL;
        CALL(jvmti, GetFieldName, referents->reference, fields[i], &name, NULL, NULL);
        if (name && strcmp(name, "referent") == 0)
            referents->place = i;
        CALL(jvmti, Deallocate, (unsigned char *)name);
    }
    CALL(jvmti, Deallocate, (unsigned char *)fields);
    return referents->place == NO_FIELD ? HL_UNSUPPORTED : HL_OK;
}

hl_status referents_find(struct jvm *jvm, const jclass loaded[], size_t count,
                         struct referents *referents)
{
    hl_class_id reference, soft, id;
    TRY(class_id_named(jvm, "java.lang.ref.Reference", &reference));
    TRY(class_id_named(jvm, "java.lang.ref.SoftReference", &soft));
    for (size_t i = 0; i < count; i++) {
        TRY(class_id_of(jvm, loaded[i], &id));
        referents->reference = id == reference ? loaded[i] : referents->reference;
        referents->soft = id == soft ? loaded[i] : referents->soft;
    }
    return referents->reference ? find_place(jvm->jvmti, referents) : HL_OK;
}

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

/* JVMTI numbers the fields of all a class's interfaces first, each interface once. */
static hl_status count_interface_fields(jvmtiEnv *jvmti, JNIEnv *jni, jclass type,
                                        class_list *interfaces, jint *total)
{
    for (; type; type = CALL(jni, GetSuperclass, type))
        TRY(add_interfaces_of(jvmti, jni, type, interfaces));
    for (size_t i = 0; i < interfaces->count; i++) {
        jfieldID *fields;
        jint count;
        TRY(status_of(CALL(jvmti, GetClassFields, interfaces->items[i], &count, &fields)));
        CALL(jvmti, Deallocate, (unsigned char *)fields);
        *total += count;
        TRY(add_interfaces_of(jvmti, jni, interfaces->items[i], interfaces));
    }
    return HL_OK;
}

hl_status weak_field_of(const struct jvm *jvm, JNIEnv *jni, const struct referents *referents,
                        jclass type, jint *index)
{
    jint state = 0;
    *index = NO_FIELD;
    if (!referents->reference || !CALL(jni, IsAssignableFrom, type, referents->reference) ||
        (referents->soft && CALL(jni, IsAssignableFrom, type, referents->soft)))
        return HL_OK;
    TRY(status_of(CALL(jvm->jvmti, GetClassStatus, type, &state)));
    if (!(state & JVMTI_CLASS_STATUS_PREPARED)) /* so it has no objects */
        return HL_OK;
    class_list interfaces = {0};
    *index = referents->place;
    hl_status status = count_interface_fields(jvm->jvmti, jni, type, &interfaces, index);
    vec_free(&system_allocator, &interfaces);
    return status;
}
