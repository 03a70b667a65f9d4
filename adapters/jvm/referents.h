/* FollowReferences shows a Reference's referent as a field like any other, known only by its index.
 * A soft referent is held until memory runs short. A weak, phantom or finalizer's one is not held.
 * Nothing here runs Java code or allocates an object, and the caller frees the local references. */
#ifndef ADAPTERS_JVM_REFERENTS_H
#define ADAPTERS_JVM_REFERENTS_H

#include "adapters/jvm/jvm.h"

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
