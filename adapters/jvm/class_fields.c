/* The instance fields of java.lang.Class, which FollowReferences does not follow. They hold the
 * values of every ClassValue, and the caches of reflection. Nothing here runs Java code or
 * allocates an object. */
#include "adapters/jvm/marks.h"

#include "base/error.h"

enum { STATIC_MODIFIER = 0x8 };

static hl_status add_if_reference(jvmtiEnv *jvmti, jclass meta, struct class_field field,
                                  class_field_list *list)
{
    jint modifiers;
    char *signature;
    TRY(status_of(CALL(jvmti, GetFieldModifiers, meta, field.id, &modifiers)));
    TRY(status_of(CALL(jvmti, GetFieldName, meta, field.id, NULL, &signature, NULL)));
    bool wanted = !(modifiers & STATIC_MODIFIER) && (*signature == 'L' || *signature == '[');
    CALL(jvmti, Deallocate, (unsigned char *)signature);
    return !wanted || vec_push(&system_allocator, list, field) ? HL_OK : HL_NO_MEMORY;
}

hl_status class_fields_find(jvmtiEnv *jvmti, jclass meta, class_field_list *list)
{
    jfieldID *fields;
    jint count;
    TRY(status_of(CALL(jvmti, GetClassFields, meta, &count, &fields)));
    hl_status status = HL_OK;
    for (jint i = 0; i < count && status == HL_OK; i++)
        status = add_if_reference(jvmti, meta, (struct class_field){fields[i], i}, list);
    CALL(jvmti, Deallocate, (unsigned char *)fields);
    return status;
}
