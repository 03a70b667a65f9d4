/* What follows from a class's entry: its objects' layout, and its name in events. */
#include "hosts/clr/catalog.h"

#include <stdio.h>

enum { ARRAY_BASE = 24, STRING_BASE = 22, BYTES_PER_RANK = 8 };

uint32_t catalog_base_bytes(const struct catalog *catalog, uint32_t number)
{
    const struct class_entry *class = class_numbered(catalog, number);
    if (class->definition == STRING_CLASS)
        return STRING_BASE;
    return class->rank > 1 ? ARRAY_BASE + BYTES_PER_RANK * class->rank : ARRAY_BASE * class->rank;
}

uint32_t catalog_length(const struct catalog *catalog, uint32_t number, uint64_t bytes)
{
    uint32_t base = catalog_base_bytes(catalog, number);
    uint32_t element = class_numbered(catalog, number)->element;
    if (!base || bytes <= base)
        return 0;
    size_t stride = element ? class_numbered(catalog, element)->stride : sizeof(uint16_t);
    return (uint32_t)min_u64((bytes - base) / stride, INT32_MAX);
}

static void append(char *text, size_t size, const char *more)
{
    size_t used = strlen(text);
    snprintf(text + used, size - used, "%s", more);
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than the name was read
static void spell(const struct catalog *catalog, uint32_t number, char *text, size_t size)
{
    const struct class_entry *class = class_numbered(catalog, number);
    if (class->rank)
        spell(catalog, class->element, text, size);
    else
        append(text, size,
               class->definition ? definition_numbered(catalog, class->definition)->name
                                 : "System.Void*");
    uint32_t count = class->rank ? class->rank : class->argument_count;
    for (uint32_t i = 0; i < count; i++) {
        append(text, size, i == 0 ? "[" : ",");
        if (!class->rank)
            spell(catalog, catalog->arguments.items[class->first_argument + i], text, size);
    }
    if (count > 0)
        append(text, size, "]");
}

void catalog_spell(const struct catalog *catalog, uint32_t number, char *text, size_t size)
{
    text[0] = '\0';
    spell(catalog, number, text, size);
}
