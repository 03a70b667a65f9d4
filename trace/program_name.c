#include "trace/program_name.h"

#include <stdbool.h>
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
