/* What a heap walk sets up beforehand.
 *
 * HotSpot names an object's class only by the class's tag in the walking environment, where tags
 * belong to the profiler. So for the length of a walk each class carries a mark, and the profiler's
 * own tag for it is kept aside.
 *
 * FollowReferences also leaves out the instance fields of Class objects. So the object in each such
 * field carries a mark too, and is held by one JNI global reference for each field. The walk meets
 * these as roots, and shows them as the fields that they stand for. */
#ifndef ADAPTERS_JVM_MARKS_H
#define ADAPTERS_JVM_MARKS_H

#include "adapters/jvm/tags.h"

/* A mark is this, plus the object's place in `marked`. No owner has this salt. */
#define FIRST_MARK ((uint64_t)FIRST_SALT << SALT_SHIFT)

struct marked {
    jlong own_tag;
    size_t next_field; /* the place + 1 in `fields` of one that holds it, or 0 */

    /* These are for a class, and otherwise zero. */
    hl_class_id id;
    jint weak_field;        /* or NO_FIELD */
    unsigned element_bytes; /* 0 unless it is an array class */
    bool is_filler;         /* The collector covers free space with its objects. */
};

struct held_field {
    jobject value;
    jlong owner; /* the mark of the Class object */
    jint index;
    size_t next_field; /* another with the same value, as in struct marked */
};

/* Set `env` and the two wishes, and leave the rest zero. */
struct marks {
    struct hl_env *env;
    bool wants_weak_fields, wants_class_fields;

    VEC(struct marked) marked;
    VEC(struct held_field) fields;
    jlong meta; /* the mark of the class java.lang.Class */
};

/* Both need the walk lock. Remove the marks whatever the status of setting them. */
hl_status marks_set(struct marks *marks);
hl_status marks_remove(struct marks *marks);

/* NULL if the tag is not a mark. */
static inline struct marked *marked_with(const struct marks *marks, jlong tag)
{
    uint64_t index = (uint64_t)tag - FIRST_MARK;
    return index < marks->marked.count ? &marks->marked.items[index] : NULL;
}

/* class_fields.c */
struct class_field {
    jfieldID id;
    jint index; /* as FollowReferences would number it */
};

typedef VEC(struct class_field) class_field_list;

/* Adds those that hold references. `meta` is the class java.lang.Class. */
hl_status class_fields_find(jvmtiEnv *jvmti, jclass meta, class_field_list *list);

/* referents.c */
enum { NO_FIELD = -1 };

/* All zeros finds no weak field in any class. */
struct referents {
    jclass reference, soft;
    jint place; /* of `referent` among the fields of Reference */
};

hl_status referents_find(struct jvm *jvm, const jclass loaded[], size_t count,
                         struct referents *referents);

/* The index of the field that holds nothing, or NO_FIELD. */
hl_status weak_field_of(const struct jvm *jvm, JNIEnv *jni, const struct referents *referents,
                        jclass type, jint *index);

#endif
