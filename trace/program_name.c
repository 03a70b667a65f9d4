/* What a recording says of the program that it was taken from. A command line may hold passwords,
 * so only the words that name the program are kept, unless the user asks for the rest. */
#include "trace/recorder.h"

#include "base/error.h"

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

static const char *find_assembly(char *rest, const char *separators)
{
    const char *word = strsep(&rest, separators);
    if (word && strcmp(word, "exec") == 0)
        word = strsep(&rest, separators);
    return word && is_file_of_kind(word, ".dll") ? word : NULL;
}

static bool is_followed_by_value(const char *option)
{
    static const char *const options[] = {"-cp",
                                          "-classpath",
                                          "--class-path",
                                          "-p",
                                          "--module-path",
                                          "--upgrade-module-path",
                                          "--add-modules",
                                          "--limit-modules",
                                          "--add-exports",
                                          "--add-opens",
                                          "--add-reads",
                                          "--patch-module",
                                          "--enable-native-access",
                                          "--source"};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (strcmp(option, options[i]) == 0)
            return true;
    return false;
}

/* The first word that is no option names the program, and all later ones are its arguments. An
 * @file may name it too, and then what follows is an argument already. */
static const char *find_java_program(char *rest, const char *separators)
{
    bool whole_words = *separators != ' ', after_file = false;
    for (const char *previous = "", *word; (word = strsep(&rest, separators)); previous = word) {
        after_file |= word[0] == '@';
        if (strncmp(word, "--module=", strlen("--module=")) == 0)
            return NULL;
        if (word[0] == '-' || word[0] == '@' || is_followed_by_value(previous))
            continue;
        if (strcmp(previous, "-jar") == 0 && is_file_of_kind(word, ".jar"))
            return word;
        return whole_words && !after_file ? word : NULL;
    }
    return NULL;
}

void keep_program_name(char *command_line, char separator)
{
    const char separators[] = {separator, '\0'};
    char *rest = command_line;
    const char *executable = without_folder(strsep(&rest, separators));
    const char *word = strcmp(executable, "dotnet") == 0 ? find_assembly(rest, separators)
                       : strcmp(executable, "java") == 0 ? find_java_program(rest, separators)
                                                         : NULL;
    size_t length = strlen(executable);
    memmove(command_line, executable, length + 1);
    if (word) {
        word = without_folder(word);
        command_line[length] = ' ';
        memmove(command_line + length + 1, word, strlen(word) + 1);
    }
}
