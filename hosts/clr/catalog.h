/* The surface's flat names, taken apart into what .NET's metadata would hold: a definition has a
 * token, a name such as "List`1" and perhaps an enclosing definition; a class is a definition with
 * its type arguments, or an array of another class.
 *
 * Everything is numbered from 1 in the order it was first met, and 0 is none. */
#ifndef HOSTS_CLR_CATALOG_H
#define HOSTS_CLR_CATALOG_H

#include "base/names.h"

#include <heaplab/strategy.h>

enum { CATALOG_MAX = 1 << 24 }; /* of each kind, as a token has 24 bits */
enum { LONGEST_NAME = 4200 };   /* of one definition; the rest is cut */

/* The values of CorElementType. */
enum { ELEMENT_POINTER = 0x0F, ELEMENT_CLASS = 0x12, ELEMENT_ARRAY = 0x14, ELEMENT_VECTOR = 0x1D };

/* There from the start, as definitions and as classes. */
enum { OBJECT_CLASS = 1, VALUE_TYPE_CLASS, ARRAY_CLASS, STRING_CLASS };

struct definition {
    const char *name; /* with its namespace, unless it is nested */
    uint32_t enclosing;
    uint32_t parent; /* both a definition and a class */
    bool in_core_library;
};

struct class_entry {
    uint32_t definition;    /* 0 for an array or a pointer */
    uint32_t element, rank; /* of an array */
    uint32_t first_argument, argument_count;
    uint8_t kind, stride; /* as an array's element */
    uint64_t bytes;       /* of its latest object */
    hl_class_id source;   /* the surface's class, or 0 if it is only a part of another's name */
    bool is_part, unloaded, announced;
};

struct function {
    const char *name;
    uint32_t owner; /* a class */
    uint64_t mapped;
    bool is_mapped, hooked;
};

/* All zeros, then catalog_init. */
struct catalog {
    struct names names;
    VEC(struct definition) definitions;
    VEC(struct class_entry) classes;
    VEC(uint32_t) arguments;
    VEC(struct function) functions;
    struct map definitions_by_name, classes_by_name, classes_by_source, functions_by_source;
};

/* Those that add return false or 0 when memory or CATALOG_MAX runs out. */
bool catalog_init(struct catalog *catalog);
void catalog_free(struct catalog *catalog);

/* Two of the surface's classes stay two even if they have one name. A class that has the surface's
 * id of one that was unloaded takes its number too. */
uint32_t catalog_add_class(struct catalog *catalog, hl_class_id source, const char *name);
uint32_t catalog_add_function(struct catalog *catalog, hl_function_id source, const char *name);

/* A class that is a part of others stays, and only loses its tie to the surface's. */
void catalog_unload_class(struct catalog *catalog, uint32_t number);

uint32_t catalog_find_class(const struct catalog *catalog, hl_class_id source);
uint32_t catalog_find_function(const struct catalog *catalog, hl_function_id source);

static inline struct class_entry *class_numbered(const struct catalog *catalog, uint32_t number)
{
    return &catalog->classes.items[number - 1];
}

static inline struct definition *definition_numbered(const struct catalog *catalog, uint32_t number)
{
    return &catalog->definitions.items[number - 1];
}

static inline struct function *function_numbered(const struct catalog *catalog, uint32_t number)
{
    return &catalog->functions.items[number - 1];
}

/* As events name a class: "N.Map`2[A,B][]", without the types around a nested one. */
void catalog_spell(const struct catalog *catalog, uint32_t number, char *text, size_t size);

/* The bytes of an array or string before its first element, the header included; else 0. */
uint32_t catalog_base_bytes(const struct catalog *catalog, uint32_t number);
/* The length that gives an array or string this size on .NET; else 0. */
uint32_t catalog_length(const struct catalog *catalog, uint32_t number, uint64_t bytes);

#endif
