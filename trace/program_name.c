#include "trace/program_name.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static const char *without_folder(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool is_file_of_kind(const char *word, const char *extension)
{
    const char *dot = strrchr(word, '.');
    return word[0] != '-' && dot && strcmp(dot, extension) == 0;
}

/* The same word further on would be an argument, so its place counts as much as its ending. */
static bool names_program(const char *executable, const char *previous, const char *word)
{
    if (strcmp(executable, "dotnet") == 0)
        return (previous == executable || strcmp(previous, "exec") == 0) &&
               is_file_of_kind(word, ".dll");
    return strcmp(executable, "java") == 0 && strcmp(previous, "-jar") == 0 &&
           is_file_of_kind(word, ".jar");
}

void keep_program_name(char *command_line)
{
    char *rest = command_line;
    const char *executable = without_folder(strsep(&rest, " "));
    const char *previous = executable, *word = NULL;
    while ((word = strsep(&rest, " ")) && !names_program(executable, previous, word))
        previous = word;

    size_t length = strlen(executable);
    memmove(command_line, executable, length + 1);
    if (word) {
        word = without_folder(word);
        command_line[length] = ' ';
        memmove(command_line + length + 1, word, strlen(word) + 1);
    }
}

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
