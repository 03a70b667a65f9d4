#include "adapters/common/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct process_status process_status(pid_t id)
{
    char text[256];
    snprintf(text, sizeof text, "/proc/%d/task/%d/stat", id, id);
    FILE *file = fopen(text, "re");
    if (!file)
        return (struct process_status){0};
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    /* "1234 (any name) S 1000 ..." */
    const char *rest = strrchr(text, ')');
    if (!rest || strlen(rest) < sizeof ") S ")
        return (struct process_status){0};
    return (struct process_status){rest[2], (pid_t)strtol(rest + 4, NULL, 10)};
}
