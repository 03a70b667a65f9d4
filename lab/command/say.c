/* The program's own remarks: a line each, on stderr, in which control characters do nothing. */
#include "lab/command/output.h"

#include "base/text.h"

#include <string.h>

void say_line(const char *line)
{
    fputs("heaplab: ", stderr);
    print_harmless(stderr, line, strlen(line));
    fputc('\n', stderr);
}
