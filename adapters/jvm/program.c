/* The name of a Java program, without its options and arguments, which may hold passwords. */
#include "adapters/jvm/jvm.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

void name_java_program(const char *command, const char *class_path, char name[PROGRAM_NAME_BYTES])
{
    static const char source_launcher[] = "jdk.compiler/com.sun.tools.javac.launcher.";
    size_t length = strcspn(command, " "), jar_length = strlen(class_path);
    /* With -jar the class path is the jar, whose own path may have spaces. */
    bool is_file = jar_length > 0 && strncmp(command, class_path, jar_length) == 0 &&
                   (command[jar_length] == ' ' || !command[jar_length]);
    if (is_file) {
        length = jar_length;
    } else if (command[length] && strncmp(command, source_launcher, strlen(source_launcher)) == 0) {
        command += length + 1;
        length = strcspn(command, " ");
        is_file = true;
    }
    const char *slash = is_file ? memrchr(command, '/', length) : NULL;
    const char *start = slash ? slash + 1 : command;
    snprintf(name, PROGRAM_NAME_BYTES, "%s%.*s", length ? "java " : "",
             (int)(command + length - start), start);
}
