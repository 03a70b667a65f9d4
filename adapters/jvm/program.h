/* The name of a Java program, without its options and arguments, which may hold passwords. */
#ifndef ADAPTERS_JVM_PROGRAM_H
#define ADAPTERS_JVM_PROGRAM_H

enum { PROGRAM_NAME_BYTES = 256 };

/* Gives "java" and the main class, module, jar or source file, from the JVM's system properties
 * sun.java.command and java.class.path. The launcher has by then read its options and argument
 * files, which a command line alone does not tell apart. Empty if no launcher started the JVM. */
void name_java_program(const char *command, const char *class_path, char name[PROGRAM_NAME_BYTES]);

#endif
