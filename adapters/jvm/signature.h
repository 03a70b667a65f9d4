/* From the JVM's spelling of a name to Java's. Both functions write UTF-8, and are given the JVM's
 * modified UTF-8, in which a character past U+FFFF is two surrogates. */
#ifndef ADAPTERS_JVM_SIGNATURE_H
#define ADAPTERS_JVM_SIGNATURE_H

#include <stddef.h>

/* How many bytes either function may write for this text, the NUL included. */
size_t java_name_capacity(const char *text);

/* As Class.getTypeName: "[[Ljava/util/Map$Entry;" gives "java.util.Map$Entry[][]". */
void java_type_name(const char *signature, char *name);

void java_member_name(const char *text, char *name);

#endif
