#include "lab/report/long_names.h"

#include "lab/analysis/type_names.h"

#include <stdlib.h>
#include <string.h>

/* Bytes in the first `columns` characters. */
static size_t prefix_length(const char *text, size_t columns)
{
    size_t length = 0;
    while (text[length] && (((unsigned char)text[length] & 0xC0) == 0x80 || columns-- > 0))
        length++;
    return length;
}

static struct fitted fit(const char *name, size_t width, unsigned parts)
{
    struct fitted out;
    char *plain = text_width(name, strlen(name)) > width ? without_namespaces(name, parts) : NULL;
    name = plain ? plain : name;
    size_t columns = text_width(name, strlen(name)), tail = width / 3;
    if (columns <= width)
        snprintf(out.text, sizeof out.text, "%s", name);
    else
        snprintf(out.text, sizeof out.text, "%.*s...%s", (int)prefix_length(name, width - tail - 3),
                 name, name + prefix_length(name, columns - tail));
    free(plain);
    return out;
}

struct fitted fitted_type(const char *name, size_t width)
{
    return fit(name, width, 1);
}

struct fitted fitted_method(const char *name, size_t width)
{
    return fit(name, width, 2);
}
