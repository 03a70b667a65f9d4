/* Between the JVM's spelling of a name and Java's. Java's is in UTF-8, and the JVM's in its
 * modified UTF-8, in which a character past U+FFFF is two surrogates. */
#ifndef RUNTIMES_JAVA_SIGNATURE_H
#define RUNTIMES_JAVA_SIGNATURE_H

#include <stddef.h>

/* How many bytes any of these may write for this text, the NUL included. */
size_t java_name_capacity(const char *text);

/* As Class.getTypeName: "[[Ljava/util/Map$Entry;" gives "java.util.Map$Entry[][]". */
void java_type_name(const char *signature, char *name);

void java_member_name(const char *text, char *name);

/* The other way. A name that is a signature already stays one. */
void java_type_signature(const char *name, char *signature);

/* Writes no NUL, and returns the end. */
char *java_modified_utf8(const char *text, size_t length, char *out);

#endif
