/* Names of types and methods, as people shorten them. */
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

static size_t widest_in(const struct table *table, size_t column)
{
    size_t widest = 0;
    for (size_t i = column; i < table->cells.count; i += table->columns)
        widest = max_u64(widest, text_width(table->cells.items[i], strlen(table->cells.items[i])));
    return widest;
}

static void fit_column(struct table *table, size_t column, size_t width, unsigned parts)
{
    for (size_t i = column; i < table->cells.count; i += table->columns) {
        struct fitted name = fit(table->cells.items[i], width, parts);
        size_t length = strlen(name.text);
        if (length < strlen(table->cells.items[i]))
            memcpy(table->cells.items[i], name.text, length + 1);
    }
}

hl_status table_print_names(struct table *table, const char *alignment, FILE *out)
{
    enum { LEAST_ROOM = 40, GAP = 2 };
    size_t used = 0, types = 0, methods = 0;
    for (size_t column = 0; column < table->columns; column++) {
        size_t *sum = alignment[column] == 't'   ? &types
                      : alignment[column] == 'm' ? &methods
                                                 : &used;
        *sum += widest_in(table, column);
        used += column ? GAP : 0;
    }
    size_t room = TEXT_WIDTH - min_u64(used, TEXT_WIDTH - LEAST_ROOM);
    types = min_u64(types, room - min_u64(methods, room / 2));
    for (size_t column = 0; column < table->columns; column++) {
        if (alignment[column] == 't')
            fit_column(table, column, types, 1);
        else if (alignment[column] == 'm')
            fit_column(table, column, room - types, 2);
    }
    return table_print_text(table, alignment, out);
}
