/* Type names as people shorten them. */
#include "lab/output/long_names.h"

#include <stdlib.h>
#include <string.h>

/* Where the last parts start. A leading dot joins the name to a generic type, and stays, as does
 * the second dot of "..ctor". */
static size_t start_of_parts(const char *dotted, size_t length, unsigned parts)
{
    for (size_t at = length; dotted[0] != '.' && at-- > 1;)
        if (dotted[at] == '.' && dotted[at - 1] != '.' && at + 1 < length && --parts == 0)
            return at + 1;
    return 0;
}

char *without_namespaces(const char *name, unsigned parts)
{
    char *plain = malloc(strlen(name) + 1), *end = plain;
    while (plain && *name) {
        size_t length = strcspn(name, "<>[], "), start = start_of_parts(name, length, parts);
        length += name[length] != '\0';
        end = mempcpy(end, name + start, length - start);
        name += length;
    }
    if (plain)
        *end = '\0';
    return plain;
}
