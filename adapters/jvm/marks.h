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
    size_t next_held; /* the place + 1 in `held` of a field that holds it, or 0 */

    /* The rest are for a class, and otherwise zero. */
    hl_class_id id;
    unsigned element_bytes; /* 0 unless it is an array class */
    bool is_filler;         /* The collector covers free space with its objects. */

    /* These are set only with `wants_fields`. */
    jlong parent;       /* the mark of its superclass */
    size_t first_field; /* the place in `fields` of its own */
    jint own_fields, inherited_fields, interface_fields;
    bool is_soft_reference;
    bool is_permanent; /* Its loader is one of the JDK's two, which are never unloaded. */
};

struct field {
    jfieldID id;
    const char *name; /* NULL unless it holds a reference */
    bool is_static, is_referent;
};

struct held_field {
    jobject value;
    jlong owner; /* the mark of the Class object */
    jint index;
    size_t next_held; /* another with the same value, as in struct marked */
};

/* Set `env` and the two wishes, and leave the rest zero. The second needs the first. */
struct marks {
    struct hl_env *env;
    bool wants_fields, wants_roots;

    VEC(struct marked) marked;
    VEC(struct field) fields;
    VEC(struct held_field) held;
    jlong meta; /* the mark of the class java.lang.Class */
};

/* Both need the walk lock. Remove the marks whatever the status of setting them. */
hl_status marks_set(struct marks *marks);
hl_status marks_remove(struct marks *marks);

static inline bool is_mark(const struct marks *marks, jlong tag)
{
    return (uint64_t)tag - FIRST_MARK < marks->marked.count;
}

/* NULL if the tag is not a mark. */
static inline struct marked *marked_with(const struct marks *marks, jlong tag)
{
    return is_mark(marks, tag) ? &marks->marked.items[(uint64_t)tag - FIRST_MARK] : NULL;
}

/* fields.c */
/* Call it once every class has its mark. */
hl_status fields_list(struct marks *marks, JNIEnv *jni, jclass type, struct marked *marked);

/* Sets `field` and `weak` from `index`. `type` may be NULL, and then they stay as they are. */
void fields_describe(const struct marks *marks, const struct marked *type,
                     struct hl_jvmti_reference *reference);

#endif
