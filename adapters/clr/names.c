#include "adapters/clr/names.h"

#include "base/error.h"

#include <errno.h>

enum {
    NAME_UNITS = 2048,
    IDENTIFIER_UNITS = 1024, /* the runtime's own limit */
    MOST_ARGUMENTS = 32,
    MOST_DEPTH = 32, /* of type arguments, and of nested types */
};

struct spelling {
    struct com *info;
    unsigned depth;
    size_t length;
    char16_t text[NAME_UNITS];
};

/* Type arguments. A nested type has those of the types around it first, and then its own. */
struct arguments {
    hl_class_id types[MOST_ARGUMENTS];
    uint32_t count, spelled;
};

static void append(struct spelling *name, const char16_t *text)
{
    while (*text && name->length < NAME_UNITS)
        name->text[name->length++] = *text++;
}

/* Metadata ends a generic type's name with ` and the number of its own arguments. Removes that
 * from what was appended since `start`, and returns the number. */
static uint32_t cut_arity(struct spelling *name, size_t start)
{
    size_t at = name->length;
    uint32_t arity = 0;
    for (uint32_t unit = 1; at > start && name->text[at - 1] - (unsigned)'0' < 10; unit *= 10)
        arity += unit * (name->text[--at] - (unsigned)'0');
    if (at == start || name->text[at - 1] != '`')
        return 0;
    name->length = at - 1;
    return arity;
}

/* Not inlined, so that its buffer is off the stack during the recursion. */
__attribute__((noinline)) static uint32_t spell_identifier(struct spelling *name,
                                                           struct com *metadata, uint32_t token)
{
    char16_t identifier[IDENTIFIER_UNITS];
    uint32_t length, flags, base;
    hresult result = COM_CALL(GetTypeDefProps, metadata, token, identifier, COUNT_OF(identifier),
                              &length, &flags, &base);
    size_t start = name->length;
    append(name, com_failed(result) ? u"?" : identifier);
    return cut_arity(name, start);
}

struct com *clr_open_metadata(struct com *info, uint64_t module)
{
    static const struct guid iid = IID_METADATA_IMPORT_2;
    struct com *metadata = NULL;
    return com_failed(COM_CALL(GetModuleMetaData, info, module, 0, &iid, &metadata)) ? NULL
                                                                                     : metadata;
}

// NOLINTBEGIN(misc-no-recursion): types nest, and MOST_DEPTH bounds it
static void spell_class(struct spelling *name, hl_class_id type);

static void spell_arguments(struct spelling *name, struct arguments *arguments, uint32_t wanted)
{
    uint32_t count = (uint32_t)min_u64(wanted, arguments->count - arguments->spelled);
    for (uint32_t i = 0; i < count; i++) {
        append(name, i == 0 ? u"<" : u", ");
        spell_class(name, arguments->types[arguments->spelled++]);
    }
    if (count > 0)
        append(name, u">");
}

static void spell_definition(struct spelling *name, struct com *metadata, uint32_t token,
                             struct arguments *arguments)
{
    uint32_t nest[MOST_DEPTH] = {token};
    size_t count = 1;
    while (count < MOST_DEPTH &&
           COM_CALL(GetNestedClassProps, metadata, nest[count - 1], &nest[count]) == S_OK)
        count++;
    while (count-- > 0) {
        uint32_t arity = spell_identifier(name, metadata, nest[count]);
        spell_arguments(name, arguments, count > 0 ? arity : MOST_ARGUMENTS);
        if (count > 0)
            append(name, u".");
    }
}

/* Only a pointer, as the element of an array, has no definition. */
static void spell_element(struct spelling *name, hl_class_id type)
{
    struct arguments arguments = {0};
    uint64_t module;
    uint32_t token;
    hl_class_id parent;
    hresult result = COM_CALL(GetClassIDInfo2, name->info, type, &module, &token, &parent,
                              MOST_ARGUMENTS, &arguments.count, arguments.types);
    struct com *metadata = com_failed(result) ? NULL : clr_open_metadata(name->info, module);
    if (!metadata) {
        append(name, result == CORPROF_E_CLASSID_IS_COMPOSITE ? u"void*" : u"?");
        return;
    }
    arguments.count = (uint32_t)min_u64(arguments.count, MOST_ARGUMENTS);
    spell_definition(name, metadata, token, &arguments);
    COM_CALL(Release, metadata);
}

/* If the type is an array, replaces it with its element type and returns its rank; else 0. */
static uint32_t peel_array(struct com *info, hl_class_id *type)
{
    uint32_t kind, rank;
    hl_class_id element;
    if (COM_CALL(IsArrayClass, info, *type, &kind, &element, &rank) != S_OK)
        return 0;
    *type = element;
    return rank;
}

/* C# writes the outermost array's brackets first: int[][,] is a vector of matrices. */
static void spell_class(struct spelling *name, hl_class_id type)
{
    if (name->depth == MOST_DEPTH || name->length == NAME_UNITS) {
        append(name, u"...");
        return;
    }
    hl_class_id element = type;
    while (peel_array(name->info, &element)) {
    }
    name->depth++;
    spell_element(name, element);
    name->depth--;
    for (uint32_t rank; (rank = peel_array(name->info, &type));) {
        append(name, u"[");
        while (--rank > 0)
            append(name, u",");
        append(name, u"]");
    }
}
// NOLINTEND(misc-no-recursion)

/* Instantiations share code, so the type is spelled without its arguments. */
static void spell_function(struct spelling *name, hl_function_id function)
{
    char16_t identifier[IDENTIFIER_UNITS] = u"?";
    hl_class_id type;
    uint64_t module;
    uint32_t token, owner, length;
    com_bool dynamic = false;
    COM_CALL(IsFunctionDynamic, name->info, function, &dynamic);
    if (dynamic) {
        COM_CALL(GetDynamicFunctionInfo, name->info, function, NULL, NULL, NULL,
                 COUNT_OF(identifier), &length, identifier);
    } else if (!com_failed(
                   COM_CALL(GetFunctionInfo, name->info, function, &type, &module, &token))) {
        struct com *metadata = clr_open_metadata(name->info, module);
        if (metadata &&
            !com_failed(COM_CALL(GetMethodProps, metadata, token, &owner, identifier,
                                 COUNT_OF(identifier), &length, NULL, NULL, NULL, NULL, NULL))) {
            spell_definition(name, metadata, owner, &(struct arguments){0});
            append(name, u".");
        }
        if (metadata)
            COM_CALL(Release, metadata);
    }
    append(name, identifier);
}

/* Needs the lock. iconv stops at half a surrogate pair, which only cutting a name can leave. */
static bool intern(struct clr_names *names, struct spelling *name, uint32_t *index)
{
    static const char cut[] = "...";
    char text[3 * NAME_UNITS + sizeof cut];
    char *from = (char *)name->text, *to = text;
    size_t from_left = name->length * sizeof *name->text, to_left = sizeof text;
    iconv(names->to_utf8, &from, &from_left, &to, &to_left);
    if (name->length == NAME_UNITS)
        to = stpcpy(to, cut);
    return names_intern(&system_allocator, &names->texts, text, (size_t)(to - text), index);
}

static hl_status name_of(struct clr_names *names, uint64_t id,
                         void (*spell)(struct spelling *, uint64_t), const char **text)
{
    if (!id)
        return HL_INVALID;
    pthread_mutex_lock(&names->lock);
    const uint64_t *known = map_find(&names->by_id, id);
    *text = known ? names->texts.texts.items[*known] : NULL;
    pthread_mutex_unlock(&names->lock);
    if (*text)
        return HL_OK;

    struct spelling name = {.info = names->info};
    spell(&name, id);
    uint32_t index;
    pthread_mutex_lock(&names->lock);
    if (intern(names, &name, &index) &&
        (map_find(&names->first_by_id, id) ||
         map_put(&system_allocator, &names->first_by_id, id, index)) &&
        map_put(&system_allocator, &names->by_id, id, index))
        *text = names->texts.texts.items[index];
    pthread_mutex_unlock(&names->lock);
    return *text ? HL_OK : HL_NO_MEMORY;
}

hl_status clr_class_name(struct clr_names *names, hl_class_id type, const char **name)
{
    return name_of(names, type, spell_class, name);
}

/* The runtime's ids are aligned addresses, so an odd number is free to hold a name's index. */
static hl_function_id id_of_name(uint64_t index)
{
    return index << 1 | 1;
}

hl_function_id clr_lasting_function(struct clr_names *names, hl_function_id function)
{
    const char *name;
    if (!names->has_forgotten || name_of(names, function, spell_function, &name) != HL_OK)
        return function;
    pthread_mutex_lock(&names->lock);
    const uint64_t *now = map_find(&names->by_id, function);
    if (now && *now != *map_find(&names->first_by_id, function))
        function = id_of_name(*now);
    pthread_mutex_unlock(&names->lock);
    return function;
}

hl_function_id clr_dynamic_function(struct clr_names *names, hl_function_id function)
{
    struct spelling name = {.info = names->info};
    spell_function(&name, function);
    uint32_t index;
    pthread_mutex_lock(&names->lock);
    bool kept = intern(names, &name, &index);
    pthread_mutex_unlock(&names->lock);
    return kept ? id_of_name(index) : 0;
}

hl_status clr_function_name(struct clr_names *names, hl_function_id function, const char **name)
{
    if (function % 2 == 0)
        return name_of(names, function, spell_function, name);
    pthread_mutex_lock(&names->lock);
    *name = function / 2 < names->texts.texts.count ? names->texts.texts.items[function / 2] : NULL;
    pthread_mutex_unlock(&names->lock);
    return *name ? HL_OK : HL_INVALID;
}

/* The compiler calls the field behind the property Name "<Name>k__BackingField". */
static void spell_field(struct spelling *name, char16_t *identifier, uint32_t length)
{
    static const char16_t ending[] = u">k__BackingField";
    bool backs_property =
        identifier[0] == '<' && length > COUNT_OF(ending) &&
        memcmp(identifier + length - COUNT_OF(ending), ending, sizeof ending) == 0;
    if (backs_property)
        identifier[length - COUNT_OF(ending)] = 0;
    append(name, identifier + backs_property);
}

const char *clr_field_name(struct clr_names *names, struct com *metadata, uint32_t field,
                           bool with_class)
{
    struct spelling name = {.info = names->info};
    char16_t identifier[IDENTIFIER_UNITS];
    uint32_t owner, length, index;
    if (COM_CALL(GetFieldProps, metadata, field, &owner, identifier, COUNT_OF(identifier), &length,
                 NULL, NULL, NULL, NULL, NULL, NULL) != S_OK)
        return NULL;
    if (with_class) {
        spell_definition(&name, metadata, owner, &(struct arguments){0});
        append(&name, u".");
    }
    spell_field(&name, identifier, length);
    pthread_mutex_lock(&names->lock);
    const char *text = intern(names, &name, &index) ? names->texts.texts.items[index] : NULL;
    pthread_mutex_unlock(&names->lock);
    return text;
}

void clr_names_forget_ids(struct clr_names *names)
{
    pthread_mutex_lock(&names->lock);
    map_clear(&names->by_id);
    names->has_forgotten = true;
    pthread_mutex_unlock(&names->lock);
}

hl_status clr_names_init(struct clr_names *names, struct com *info, struct hl_error *error)
{
    *names = (struct clr_names){.to_utf8 = iconv_open("UTF-8", "UTF-16LE")};
    if ((intptr_t)names->to_utf8 == -1)
        return FAIL(error, HL_UNSUPPORTED, "the C library cannot convert UTF-16 names: %s",
                    strerror(errno));
    names->info = info;
    pthread_mutex_init(&names->lock, NULL);
    return HL_OK;
}

void clr_names_destroy(struct clr_names *names)
{
    if (!names->info)
        return;
    iconv_close(names->to_utf8);
    names_free(&system_allocator, &names->texts);
    map_free(&system_allocator, &names->by_id);
    map_free(&system_allocator, &names->first_by_id);
    pthread_mutex_destroy(&names->lock);
}
