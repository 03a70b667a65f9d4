/* Names are read as C# writes them: "N.Map<A, B>.Entry[]". A type is nested after "+" or Java's
 * "$", after type arguments, or if the compiler made it ("N.Outer.<>c"); any other dot belongs to
 * the namespace. What does not parse is one plain name, so no name is ever refused. */
#include "hosts/clr/catalog.h"

#include "base/error.h"

#include <ctype.h>
#include <stdio.h>

enum { MOST_DEPTH = 32, MOST_ARGUMENTS = 64, REFERENCE_BYTES = 8 };

struct text {
    const char *start, *end;
};

static const struct primitive {
    const char *name, *keyword;
    uint8_t kind, bytes;
} primitives[] = {
    {"System.Boolean", "boolean", 0x02, 1}, {"System.Char", "char", 0x03, 2},
    {"System.SByte", "sbyte", 0x04, 1},     {"System.Byte", "byte", 0x05, 1},
    {"System.Int16", "short", 0x06, 2},     {"System.UInt16", "ushort", 0x07, 2},
    {"System.Int32", "int", 0x08, 4},       {"System.UInt32", "uint", 0x09, 4},
    {"System.Int64", "long", 0x0A, 8},      {"System.UInt64", "ulong", 0x0B, 8},
    {"System.Single", "float", 0x0C, 4},    {"System.Double", "double", 0x0D, 8},
    {"System.IntPtr", "nint", 0x18, 8},     {"System.UIntPtr", "nuint", 0x19, 8},
};

static struct text text_of(const char *string)
{
    return (struct text){string, string + strlen(string)};
}

static size_t length_of(struct text text)
{
    return (size_t)(text.end - text.start);
}

static bool reads(struct text text, const char *string)
{
    return length_of(text) == strlen(string) && memcmp(text.start, string, length_of(text)) == 0;
}

static const struct primitive *primitive_named(struct text name)
{
    for (size_t i = 0; i < COUNT_OF(primitives); i++)
        if (reads(name, primitives[i].name) || reads(name, primitives[i].keyword))
            return &primitives[i];
    return NULL;
}

static uint32_t number_in(const struct map *map, uint64_t key)
{
    const uint64_t *number = key ? map_find(map, key) : NULL;
    return number ? (uint32_t)*number : 0;
}

/* Passes the number on, or gives 0 if that is 0 or memory runs out. */
static uint32_t file_under(struct map *map, uint64_t key, uint32_t number)
{
    return number && map_put(&system_allocator, map, key, number) ? number : 0;
}

/* Gives the text's place + 1. */
static uint32_t intern(struct catalog *catalog, struct text text)
{
    uint32_t index;
    return names_intern(&system_allocator, &catalog->names, text.start, length_of(text), &index)
               ? index + 1
               : 0;
}

#define ADD(vec, item)                                                        \
    ((vec)->count + 1 < CATALOG_MAX && vec_push(&system_allocator, vec, item) \
         ? (uint32_t)(vec)->count                                             \
         : 0)

static uint32_t define(struct catalog *catalog, uint32_t enclosing, struct text name, size_t arity)
{
    char spelled[LONGEST_NAME];
    snprintf(spelled, sizeof spelled, arity ? "%.*s`%zu" : "%.*s", (int)length_of(name), name.start,
             arity);
    uint32_t place = intern(catalog, text_of(spelled));
    uint64_t key = (uint64_t)enclosing << 32 | place;
    uint32_t number = number_in(&catalog->definitions_by_name, key);
    if (number || !place)
        return place ? number : 0;
    struct definition definition = {
        .name = catalog->names.texts.items[place - 1],
        .enclosing = enclosing,
        .parent = !enclosing && primitive_named(name) ? VALUE_TYPE_CLASS : OBJECT_CLASS,
        .in_core_library = enclosing ? definition_numbered(catalog, enclosing)->in_core_library
                                     : strncmp(spelled, "System.", strlen("System.")) == 0,
    };
    return file_under(&catalog->definitions_by_name, key, ADD(&catalog->definitions, definition));
}

/* The first `wanted` outside all brackets, or the text's end. */
static const char *find_outside(struct text text, char wanted)
{
    size_t depth = 0;
    for (; text.start < text.end && (depth || *text.start != wanted); text.start++)
        if (*text.start == '<' || *text.start == '[')
            depth++;
        else if (depth && (*text.start == '>' || *text.start == ']'))
            depth--;
    return text.start;
}

/* Just past the ">" that closes the "<" at the start; NULL if none does. */
static const char *past_brackets(struct text text)
{
    const char *close = find_outside((struct text){text.start + 1, text.end}, '>');
    return close < text.end ? close + 1 : NULL;
}

static bool nests_at(const char *at, const char *end)
{
    if (at + 1 == end)
        return false;
    return *at == '+' || (*at == '.' && at[1] == '<') ||
           (*at == '$' && isalnum((unsigned char)at[-1]) && isalnum((unsigned char)at[1]));
}

/* One type of a nest: its identifier, and its arguments without their brackets. */
struct level {
    struct text identifier, arguments;
    const char *next;
};

static struct level read_level(struct text name)
{
    const char *at = name.start;
    while (at < name.end) {
        const char *past = *at == '<' ? past_brackets((struct text){at, name.end}) : NULL;
        bool is_last = past == name.end;
        bool has_arguments = past && at > name.start && past - at > 2 &&
                             (is_last || (past + 1 < name.end && (*past == '.' || *past == '+')));
        if (has_arguments)
            return (struct level){{name.start, at}, {at + 1, past - 1}, is_last ? past : past + 1};
        if (at > name.start && nests_at(at, name.end))
            return (struct level){{name.start, at}, {at, at}, at + 1};
        at = past ? past : at + 1;
    }
    return (struct level){name, {at, at}, at};
}

/* Where the brackets at the end start, as in "[][,]"; the name's end if it is no array. */
static const char *start_of_ranks(struct text name)
{
    const char *start = name.end;
    while (start > name.start && start[-1] == ']') {
        const char *open = start - 1;
        while (open > name.start && open[-1] == ',')
            open--;
        if (open - 1 <= name.start || open[-1] != '[')
            break;
        start = open - 1;
    }
    return start;
}

// NOLINTBEGIN(misc-no-recursion): types nest, and MOST_DEPTH bounds it
static uint32_t part_named(struct catalog *catalog, struct text name, unsigned depth);

/* C# writes the outermost array's brackets first: int[][,] is a vector of matrices. */
static bool read_array(struct catalog *catalog, struct text name, const char *ranks, unsigned depth,
                       struct class_entry *class)
{
    const char *close = memchr(ranks, ']', (size_t)(name.end - ranks));
    char element[LONGEST_NAME];
    snprintf(element, sizeof element, "%.*s%.*s", (int)(ranks - name.start), name.start,
             (int)(name.end - close - 1), close + 1);
    class->rank = (uint32_t)(close - ranks);
    class->kind = class->rank == 1 ? ELEMENT_VECTOR : ELEMENT_ARRAY;
    class->element = part_named(catalog, text_of(element), depth + 1);
    return class->element != 0;
}

struct arguments {
    uint32_t classes[MOST_ARGUMENTS];
    size_t count;
};

static bool read_arguments(struct catalog *catalog, struct text list, unsigned depth,
                           struct arguments *arguments)
{
    while (list.start < list.end && arguments->count < MOST_ARGUMENTS) {
        struct text one = {list.start, find_outside(list, ',')};
        list.start = one.end < list.end ? one.end + 1 : one.end;
        while (one.start < one.end && *one.start == ' ')
            one.start++;
        if (!(arguments->classes[arguments->count++] = part_named(catalog, one, depth + 1)))
            return false;
    }
    return true;
}

/* A nested type has the arguments of the types around it first, and then its own. */
static bool read_nest(struct catalog *catalog, struct text name, unsigned depth,
                      struct class_entry *class)
{
    struct arguments arguments = {0};
    do {
        struct level level = read_level(name);
        size_t outer = arguments.count;
        if (!read_arguments(catalog, level.arguments, depth, &arguments))
            return false;
        class->definition =
            define(catalog, class->definition, level.identifier, arguments.count - outer);
        name.start = level.next;
    } while (class->definition && name.start < name.end);
    class->first_argument = (uint32_t)catalog->arguments.count;
    class->argument_count = (uint32_t)arguments.count;
    for (size_t i = 0; i < arguments.count; i++)
        if (!ADD(&catalog->arguments, arguments.classes[i]))
            return false;
    return class->definition != 0;
}

static bool read_class(struct catalog *catalog, struct text name, unsigned depth,
                       struct class_entry *class)
{
    *class = (struct class_entry){.kind = ELEMENT_CLASS, .stride = REFERENCE_BYTES};
    const struct primitive *primitive = primitive_named(name);
    const char *ranks = start_of_ranks(name);
    if (primitive) {
        class->kind = primitive->kind;
        class->stride = primitive->bytes;
    }
    if (depth == MOST_DEPTH)
        return (class->definition = define(catalog, 0, name, 0)) != 0;
    if (ranks < name.end)
        return read_array(catalog, name, ranks, depth, class);
    if (depth > 0 && reads(name, "void*")) {
        class->kind = ELEMENT_POINTER;
        return true;
    }
    return read_nest(catalog, name, depth, class);
}

static struct text in_dotnet_words(struct text name)
{
    const struct primitive *primitive = primitive_named(name);
    return primitive ? text_of(primitive->name) : name;
}

static uint32_t class_named(struct catalog *catalog, struct text name, unsigned depth)
{
    name = in_dotnet_words(name);
    uint32_t key = intern(catalog, name), number = number_in(&catalog->classes_by_name, key);
    struct class_entry class;
    if (number || !key || !read_class(catalog, name, depth, &class))
        return number;
    return file_under(&catalog->classes_by_name, key, ADD(&catalog->classes, class));
}

static uint32_t part_named(struct catalog *catalog, struct text name, unsigned depth)
{
    uint32_t number = class_named(catalog, name, depth);
    if (number)
        class_numbered(catalog, number)->is_part = true;
    return number;
}
// NOLINTEND(misc-no-recursion)

void catalog_unload_class(struct catalog *catalog, uint32_t number)
{
    struct class_entry *class = class_numbered(catalog, number);
    struct map *names = &catalog->classes_by_name;
    if (class->is_part) {
        map_remove(&catalog->classes_by_source, class->source);
        class->source = 0;
        return;
    }
    class->unloaded = true;
    for (size_t i = 0; i < names->capacity; i++)
        if (names->entries[i].key && names->entries[i].value == number)
            map_remove(names, names->entries[i].key);
}

static uint32_t place_class(struct catalog *catalog, hl_class_id source, struct text name)
{
    uint32_t unloaded = number_in(&catalog->classes_by_source, source);
    uint32_t named = unloaded ? 0 : class_named(catalog, name, 0);
    if (named && !class_numbered(catalog, named)->source)
        return named;
    struct class_entry class;
    if (!read_class(catalog, in_dotnet_words(name), 0, &class))
        return 0;
    if (!unloaded)
        return ADD(&catalog->classes, class);
    *class_numbered(catalog, unloaded) = class;
    return unloaded;
}

uint32_t catalog_add_class(struct catalog *catalog, hl_class_id source, const char *name)
{
    uint32_t number = place_class(catalog, source, text_of(name));
    if (!file_under(&catalog->classes_by_source, source, number))
        return 0;
    class_numbered(catalog, number)->source = source;
    return number;
}

uint32_t catalog_find_class(const struct catalog *catalog, hl_class_id source)
{
    uint32_t number = number_in(&catalog->classes_by_source, source);
    return number && !class_numbered(catalog, number)->unloaded ? number : 0;
}

/* The dot before the method's own name, which may start with one, as ".ctor" does. */
static const char *end_of_owner(struct text name)
{
    const char *last = NULL;
    for (const char *dot; (dot = find_outside(name, '.')) < name.end; name.start = dot + 1)
        if (!last || dot != last + 1)
            last = dot;
    return last;
}

uint32_t catalog_add_function(struct catalog *catalog, hl_function_id source, const char *name)
{
    const char *dot = end_of_owner(text_of(name));
    bool has_owner = dot && dot > name;
    uint32_t place = intern(catalog, text_of(has_owner ? dot + 1 : name));
    uint32_t owner =
        part_named(catalog, has_owner ? (struct text){name, dot} : text_of("<Module>"), 0);
    if (owner && !class_numbered(catalog, owner)->definition)
        owner = ARRAY_CLASS;
    if (!place || !owner)
        return 0;
    struct function function = {.name = catalog->names.texts.items[place - 1], .owner = owner};
    return file_under(&catalog->functions_by_source, source, ADD(&catalog->functions, function));
}

uint32_t catalog_find_function(const struct catalog *catalog, hl_function_id source)
{
    return number_in(&catalog->functions_by_source, source);
}

bool catalog_init(struct catalog *catalog)
{
    static const char *const first[] = {"System.Object", "System.ValueType", "System.Array",
                                        "System.String"};
    for (size_t i = 0; i < COUNT_OF(first); i++)
        if (!part_named(catalog, text_of(first[i]), 0))
            return false;
    definition_numbered(catalog, OBJECT_CLASS)->parent = 0;
    return true;
}

void catalog_free(struct catalog *catalog)
{
    names_free(&system_allocator, &catalog->names);
    vec_free(&system_allocator, &catalog->definitions);
    vec_free(&system_allocator, &catalog->classes);
    vec_free(&system_allocator, &catalog->arguments);
    vec_free(&system_allocator, &catalog->functions);
    map_free(&system_allocator, &catalog->definitions_by_name);
    map_free(&system_allocator, &catalog->classes_by_name);
    map_free(&system_allocator, &catalog->classes_by_source);
    map_free(&system_allocator, &catalog->functions_by_source);
}
