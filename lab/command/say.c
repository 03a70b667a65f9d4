#include "lab/command/say.h"

#include "base/text.h"

#include <string.h>

void say_line(const char *line)
{
    fputs("heaplab: ", stderr);
    print_harmless(stderr, line, strlen(line));
    fputc('\n', stderr);
}
