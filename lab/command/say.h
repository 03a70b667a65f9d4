/* The program's own remarks: a line each, on stderr, in which control characters do nothing. */
#ifndef LAB_COMMAND_SAY_H
#define LAB_COMMAND_SAY_H

#include "base/error.h"

void say_line(const char *line);

#define say(...)                        \
    do {                                \
        struct hl_error line_;          \
        error_set(&line_, __VA_ARGS__); \
        say_line(line_.message);        \
    } while (0)

#endif
