/* Which field lies at an offset or an address. The runtime gives the offsets of a class's own
 * fields, but not their classes. So the class of a struct that lies inside another is worked out
 * from the field's signature (ECMA-335, II.23.2). */
#include "adapters/clr/graph.h"
#include "base/error.h"

enum { MOST_DEPTH = 16, MOST_TYPE_ARGUMENTS = 32, IDENTIFIER_UNITS = 1024 };

/* A token's top byte says which table it is in. */
enum {
    TYPE_REFERENCE = 0x01000000,
    TYPE_DEFINITION = 0x02000000,
    FIELD_DEFINITION = 0x04000000,
    TABLE_BITS = 0x7F000000
};

void field_namer_open(struct field_namer *namer, struct clr_names *names)
{
    struct com *modules;
    struct loaded_module module;
    *namer = (struct field_namer){names};
    if (com_failed(COM_CALL(EnumModules, names->info, &modules)))
        return;
    for (uint32_t got; COM_CALL(Next, modules, 1, &module.id, &got) == S_OK;) {
        if (com_failed(COM_CALL(GetModuleInfo2, names->info, module.id, NULL, 0, NULL, NULL,
                                &module.assembly, &module.flags)) ||
            !(module.metadata = clr_open_metadata(names->info, module.id)))
            continue;
        if (!vec_push(&system_allocator, &namer->modules, module))
            COM_CALL(Release, module.metadata);
    }
    COM_CALL(Release, modules);
}

void field_namer_close(struct field_namer *namer)
{
    for (size_t i = 0; i < namer->modules.count; i++)
        COM_CALL(Release, namer->modules.items[i].metadata);
    vec_free(&system_allocator, &namer->modules);
}

/* ---- From a signature to a class ---- */

/* `module` is NULL if there is none. */
struct definition {
    const struct loaded_module *module;
    uint32_t token;
};

struct class_parts {
    struct definition definition;
    hl_class_id parent, arguments[MOST_TYPE_ARGUMENTS];
    uint32_t argument_count;
};

static bool take_apart(const struct field_namer *namer, hl_class_id type, struct class_parts *parts)
{
    uint64_t module;
    *parts = (struct class_parts){0};
    if (com_failed(COM_CALL(GetClassIDInfo2, namer->names->info, type, &module,
                            &parts->definition.token, &parts->parent, MOST_TYPE_ARGUMENTS,
                            &parts->argument_count, parts->arguments)))
        return false;
    for (size_t i = 0; i < namer->modules.count; i++)
        if (namer->modules.items[i].id == module)
            parts->definition.module = &namer->modules.items[i];
    return parts->definition.module && parts->argument_count <= MOST_TYPE_ARGUMENTS;
}

/* A reference names an assembly that often only forwards to another, so all are searched. */
static struct definition find_definition(const struct field_namer *namer, const char16_t *name)
{
    for (size_t i = 0; i < namer->modules.count; i++) {
        struct definition found = {&namer->modules.items[i]};
        if (COM_CALL(FindTypeDefByName, found.module->metadata, name, 0, &found.token) == S_OK)
            return found;
    }
    return (struct definition){0};
}

static hl_class_id class_of(const struct field_namer *namer, struct definition definition,
                            uint32_t count, const hl_class_id arguments[])
{
    hl_class_id type;
    return definition.module && !com_failed(COM_CALL(GetClassFromTokenAndTypeArgs,
                                                     namer->names->info, definition.module->id,
                                                     definition.token, count, arguments, &type))
               ? type
               : 0;
}

struct signature {
    const struct field_namer *namer;
    const struct class_parts *owner;
    const uint8_t *next, *end;
};

/* 0 past the end. The first byte's top bits say whether a number has 1, 2 or 4 bytes. */
static uint32_t take_compressed(struct signature *signature)
{
    if (signature->next >= signature->end)
        return 0;
    uint32_t first = *signature->next++;
    unsigned more = first < 0x80 ? 0 : first < 0xC0 ? 1 : 3;
    uint32_t value = more ? first & 0x3F : first;
    for (; more > 0 && signature->next < signature->end; more--)
        value = value << 8 | *signature->next++;
    return value;
}

static uint32_t take_token(struct signature *signature)
{
    uint32_t coded = take_compressed(signature);
    return coded >> 2 | ((coded & 3) == 0 ? TYPE_DEFINITION : TYPE_REFERENCE);
}

// NOLINTBEGIN(misc-no-recursion): types nest, and MOST_DEPTH bounds it
static struct definition resolve(const struct signature *signature, uint32_t token, unsigned depth)
{
    const struct loaded_module *module = signature->owner->definition.module;
    char16_t name[IDENTIFIER_UNITS];
    uint32_t scope, length;
    if ((token & TABLE_BITS) == TYPE_DEFINITION)
        return (struct definition){module, token};
    if (depth == MOST_DEPTH || com_failed(COM_CALL(GetTypeRefProps, module->metadata, token, &scope,
                                                   name, COUNT_OF(name), &length)))
        return (struct definition){0};
    if ((scope & TABLE_BITS) != TYPE_REFERENCE)
        return find_definition(signature->namer, name);
    struct definition outer = resolve(signature, scope, depth + 1);
    bool found = outer.module && COM_CALL(FindTypeDefByName, outer.module->metadata, name,
                                          outer.token, &outer.token) == S_OK;
    return found ? outer : (struct definition){0};
}

enum element {
    ELEMENT_STRING = 0x0E,
    ELEMENT_VALUE_TYPE = 0x11,
    ELEMENT_CLASS = 0x12,
    ELEMENT_TYPE_PARAMETER = 0x13,
    ELEMENT_GENERIC = 0x15,
    ELEMENT_OBJECT = 0x1C,
    ELEMENT_VECTOR = 0x1D,
    ELEMENT_REQUIRED_MODIFIER = 0x1F,
    ELEMENT_OPTIONAL_MODIFIER = 0x20
};

/* A struct has the same layout whichever classes its arguments are, so each class is given as
 * System.__Canon. The runtime has loaded that instantiation already, to lay the owner out. */
static hl_class_id take_type(struct signature *signature, unsigned depth)
{
    static const char16_t *const primitives[] = {[0x02] = u"System.Boolean",
                                                 u"System.Char",
                                                 u"System.SByte",
                                                 u"System.Byte",
                                                 u"System.Int16",
                                                 u"System.UInt16",
                                                 u"System.Int32",
                                                 u"System.UInt32",
                                                 u"System.Int64",
                                                 u"System.UInt64",
                                                 u"System.Single",
                                                 u"System.Double",
                                                 [0x18] = u"System.IntPtr",
                                                 u"System.UIntPtr"};
    const struct field_namer *namer = signature->namer;
    const char16_t *name = u"System.__Canon";
    uint32_t element = depth < MOST_DEPTH ? take_compressed(signature) : 0, token = 0, count = 0;
    hl_class_id arguments[MOST_TYPE_ARGUMENTS];
    switch (element) {
    case ELEMENT_REQUIRED_MODIFIER:
    case ELEMENT_OPTIONAL_MODIFIER:
        take_token(signature);
        return take_type(signature, depth + 1);
    case ELEMENT_TYPE_PARAMETER:
        count = take_compressed(signature);
        return count < signature->owner->argument_count ? signature->owner->arguments[count] : 0;
    case ELEMENT_GENERIC:
        element = take_compressed(signature);
        token = take_token(signature);
        count = take_compressed(signature);
        for (uint32_t i = 0; i < count; i++)
            if (i == MOST_TYPE_ARGUMENTS || !(arguments[i] = take_type(signature, depth + 1)))
                return 0;
        break;
    case ELEMENT_VALUE_TYPE:
    case ELEMENT_CLASS:
        token = take_token(signature);
        break;
    case ELEMENT_VECTOR:
        if (!take_type(signature, depth + 1))
            return 0;
        break;
    case ELEMENT_STRING:
    case ELEMENT_OBJECT:
        break;
    default:
        if (element >= COUNT_OF(primitives) || !(name = primitives[element]))
            return 0;
    }
    return element == ELEMENT_VALUE_TYPE
               ? class_of(namer, resolve(signature, token, 0), count, arguments)
               : class_of(namer, find_definition(namer, name), 0, arguments);
}
// NOLINTEND(misc-no-recursion)

/* 0 if the field is not a struct, or its class could not be found. */
static hl_class_id struct_in(const struct field_namer *namer, const struct class_parts *owner,
                             uint32_t field)
{
    struct signature signature = {namer, owner};
    uint32_t size, in_box;
    if (com_failed(COM_CALL(GetFieldProps, owner->definition.module->metadata, field, NULL, NULL, 0,
                            NULL, NULL, &signature.next, &size, NULL, NULL, NULL)))
        return 0;
    signature.end = signature.next + size;
    take_compressed(&signature); /* says that it is a field's */
    /* A generic class's arguments would be loaded for nothing. */
    if (size > 2 && signature.next[0] == ELEMENT_GENERIC && signature.next[1] == ELEMENT_CLASS)
        return 0;
    hl_class_id type = signature.next[0] == ELEMENT_VECTOR ? 0 : take_type(&signature, 0);
    return type && COM_CALL(GetBoxClassLayout, namer->names->info, type, &in_box) == S_OK ? type
                                                                                          : 0;
}

/* ---- From an offset to a field ---- */

struct found_field {
    struct class_parts owner;
    struct com_field_offset field; /* its token is 0 if there is none */
};

/* The last field that starts at or before the offset, in the class or its parents. */
static struct found_field field_at(const struct field_namer *namer, hl_class_id type,
                                   uint64_t offset)
{
    struct com *info = namer->names->info;
    struct found_field found = {0};
    VEC(struct com_field_offset) fields = {0};
    for (struct class_parts parts; type && take_apart(namer, type, &parts); type = parts.parent) {
        uint32_t count, bytes;
        if (com_failed(COM_CALL(GetClassLayout, info, type, NULL, 0, &count, &bytes)) ||
            !vec_extend(&system_allocator, &fields, count) ||
            com_failed(COM_CALL(GetClassLayout, info, type, fields.items, count, &count, &bytes))) {
            found.field.token = 0;
            break;
        }
        for (size_t i = 0; i < count && i < fields.count; i++)
            if (fields.items[i].offset <= offset &&
                (!found.field.token || fields.items[i].offset > found.field.offset))
                found = (struct found_field){parts, fields.items[i]};
    }
    vec_free(&system_allocator, &fields);
    return found;
}

struct hl_error field_path(struct field_namer *namer, hl_class_id type, uint64_t offset)
{
    struct com *info = namer->names->info;
    struct hl_error path = {""};
    uint32_t kind, rank, in_box, count, bytes;
    hl_class_id element;
    if (COM_CALL(IsArrayClass, info, type, &kind, &element, &rank) == S_OK)
        type = element && COM_CALL(GetBoxClassLayout, info, element, &in_box) == S_OK ? element : 0;
    else if (COM_CALL(GetBoxClassLayout, info, type, &in_box) == S_OK)
        offset -= in_box;
    for (unsigned depth = 0; type && depth < MOST_DEPTH; depth++) {
        struct found_field found = field_at(namer, type, offset);
        const char *name =
            found.field.token
                ? clr_field_name(namer->names, found.owner.definition.module->metadata,
                                 found.field.token, false)
                : NULL;
        if (!name)
            break;
        error_append(&path, "%s%s", depth ? "." : "", name);
        type = struct_in(namer, &found.owner, found.field.token);
        offset -= found.field.offset;
        /* An inline array declares only its first element. */
        if (type && COM_CALL(GetClassLayout, info, type, NULL, 0, &count, &bytes) == S_OK && bytes)
            offset %= bytes;
    }
    return path;
}

/* ---- Statics ---- */

static bool is_generic(struct com *metadata, uint32_t type)
{
    void *enumeration = NULL;
    uint32_t parameter, count = 0;
    hresult result =
        COM_CALL(EnumGenericParams, metadata, &enumeration, type, &parameter, 1, &count);
    COM_CALL(CloseEnum, metadata, enumeration);
    return com_failed(result) || count > 0;
}

/* The runtime wants a class with each field, but uses it only to find the module. So the module's
 * own class serves for all, and no class of the program's is loaded just to be asked about. */
static void visit_statics_of(const struct field_namer *namer, const struct loaded_module *module,
                             static_visitor *visit, void *user)
{
    enum { STATIC = 0x10, LITERAL = 0x40, HAS_RVA = 0x100 };
    struct com *info = namer->names->info;
    uint64_t domain, address;
    uint32_t owner, attributes;
    hl_class_id any_class;
    if (com_failed(
            COM_CALL(GetAssemblyInfo, info, module->assembly, 0, NULL, NULL, &domain, NULL)) ||
        com_failed(COM_CALL(GetClassFromToken, info, module->id, TYPE_DEFINITION + 1, &any_class)))
        return;
    for (uint32_t field = FIELD_DEFINITION + 1;
         COM_CALL(GetFieldProps, module->metadata, field, &owner, NULL, 0, NULL, &attributes, NULL,
                  NULL, NULL, NULL, NULL) == S_OK;
         field++)
        if ((attributes & (STATIC | LITERAL | HAS_RVA)) == STATIC &&
            !is_generic(module->metadata, owner) &&
            COM_CALL(GetAppDomainStaticAddress, info, any_class, field, domain, &address) == S_OK)
            visit(user, address, module->metadata, field);
}

/* A module that can be unloaded keeps its statics in an ordinary array, and they are no roots. */
void visit_statics(struct field_namer *namer, static_visitor *visit, void *user)
{
    for (size_t i = 0; i < namer->modules.count; i++)
        if (!(namer->modules.items[i].flags &
              (COR_PRF_MODULE_DYNAMIC | COR_PRF_MODULE_COLLECTIBLE)))
            visit_statics_of(namer, &namer->modules.items[i], visit, user);
}
