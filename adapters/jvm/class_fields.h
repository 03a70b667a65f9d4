/* The instance fields of java.lang.Class, which FollowReferences does not follow. They hold the
 * values of every ClassValue, and the caches of reflection. Nothing here runs Java code or
 * allocates an object. */
#ifndef ADAPTERS_JVM_CLASS_FIELDS_H
#define ADAPTERS_JVM_CLASS_FIELDS_H

#include "adapters/jvm/jvm.h"

struct class_field {
    jfieldID id;
    jint index; /* as FollowReferences would number it */
};

typedef VEC(struct class_field) class_field_list;

/* Adds those that hold references. `meta` is the class java.lang.Class. */
hl_status class_fields_find(jvmtiEnv *jvmti, jclass meta, class_field_list *list);

#endif
