/* Class ids and names. A class's id is the number of its name, kept as a tag on the class. So ids
 * outlast unloading, and classes that different loaders gave one name share one. */
#ifndef ADAPTERS_JVM_NAMES_H
#define ADAPTERS_JVM_NAMES_H

#include "adapters/jvm/jvm.h"

hl_status class_id_of(struct jvm *jvm, jclass type, hl_class_id *id);
hl_status class_id_named(struct jvm *jvm, const char *name, hl_class_id *id);

/* Names last for ever. */
hl_status class_name_of(struct jvm *jvm, hl_class_id id, const char **name);
/* Such as "java.lang.String.concat". */
hl_status method_name_of(struct jvm *jvm, hl_function_id method, const char **name);

#endif
