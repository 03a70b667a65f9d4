#include "adapters/common/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_BYTES = 256 };

/* The text is empty if the file cannot be read. */
static void read_start(const char *path, char text[LINE_BYTES])
{
    FILE *file = fopen(path, "re");
    text[file ? fread(text, 1, LINE_BYTES - 1, file) : 0] = '\0';
    if (file)
        fclose(file);
}

struct process_status process_status(pid_t id)
{
    char path[LINE_BYTES], text[LINE_BYTES];
    snprintf(path, sizeof path, "/proc/%d/task/%d/stat", id, id);
    read_start(path, text);
    /* "1234 (any name) S 1000 ..." */
    const char *rest = strrchr(text, ')');
    if (!rest || strlen(rest) < sizeof ") S ")
        return (struct process_status){0};
    return (struct process_status){rest[2], (pid_t)strtol(rest + 4, NULL, 10)};
}

uint64_t waited_for_core_ns(void)
{
    char text[LINE_BYTES];
    read_start("/proc/thread-self/schedstat", text);
    const char *second_field = strchr(text, ' ');
    return second_field ? strtoull(second_field, NULL, 10) : 0;
}
