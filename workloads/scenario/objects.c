/* Classes, and the objects that calling one makes: their slots and fields. */
#include "workloads/scenario/script.h"

#include <inttypes.h>

enum { LARGE_SIZE = 85000 };

/* Pushes the option unless it is nil. */
static bool push_option(lua_State *lua, int options, const char *key)
{
    if (lua_getfield(lua, options, key) != LUA_TNIL)
        return true;
    lua_pop(lua, 1);
    return false;
}

/* A misspelt option would otherwise do nothing. The first `fields` numbers are keys too. */
static void check_options(lua_State *lua, int options, lua_Integer fields, const char *const *known)
{
    luaL_checktype(lua, options, LUA_TTABLE);
    for (lua_Integer i = 1, count = push_keys(lua, options); i <= count; i++) {
        lua_rawgeti(lua, -1, i);
        if (!lua_isinteger(lua, -1) || lua_tointeger(lua, -1) != i || i > fields)
            check_word(lua, -1, "an option", known);
        lua_pop(lua, 1);
    }
    lua_pop(lua, 1);
}

static void read_shape(lua_State *lua, int options, struct shape *shape)
{
    if (push_option(lua, options, "slots"))
        shape->slots = (uint32_t)check_count(lua, -1, "slots", 0, UINT32_MAX);
    if (push_option(lua, options, "heap"))
        shape->heap =
            HL_POH + check_word(lua, -1, "heap", (const char *[]){"pinned", "frozen", NULL});
    if (!push_option(lua, options, "size"))
        return;
    shape->size = check_size(lua, -1, "size");
    if (shape->size < VM_MIN_OBJECT_SIZE || shape->size > VM_MAX_OBJECT_SIZE)
        script_error(lua, "size must be from %d bytes to %" PRIu64 " GiB, not %" PRIu64,
                     VM_MIN_OBJECT_SIZE, VM_MAX_OBJECT_SIZE / GIB, shape->size);
}

static uint64_t size_for(lua_State *lua, struct shape shape, bool finalized)
{
    uint64_t least = VM_HEADER_SIZE + VM_SLOT_SIZE * ((uint64_t)shape.slots + finalized);
    if (shape.size && shape.size < least)
        script_error(
            lua, "size %" PRIu64 " is too small: a header%s and %" PRIu32 " slots need %" PRIu64,
            shape.size, finalized ? ", a word for the finalizer" : "", shape.slots, least);
    if (shape.heap == HL_FROZEN && (shape.slots || finalized || shape.size >= LARGE_SIZE))
        script_error(lua, "a frozen object has no slots and no finalizer, and is under %d bytes",
                     LARGE_SIZE);
    return shape.size ? shape.size : max_u64(least, VM_MIN_OBJECT_SIZE);
}

static void name_fields(lua_State *lua, int options, lua_Integer fields, uint32_t class)
{
    push_hidden(lua, CLASS_FIELDS);
    lua_newtable(lua);
    for (lua_Integer slot = 1; slot <= fields; slot++) {
        lua_rawgeti(lua, options, slot);
        const char *field = check_name(lua, -1);
        if (lua_getfield(lua, -2, field) != LUA_TNIL)
            script_error(lua, "the field '%.200s' is named twice", field);
        lua_pop(lua, 1);
        lua_pushinteger(lua, slot);
        lua_rawset(lua, -3);
    }
    lua_rawseti(lua, -2, class);
}

/* After name_fields has checked them, and the class is defined. */
static void name_slots(lua_State *lua, int options, lua_Integer fields, uint32_t class)
{
    struct script *script = script_of(lua);
    for (lua_Integer slot = 1; slot <= fields; slot++) {
        lua_rawgeti(lua, options, slot);
        size_t bytes = sizeof(char *) + lua_rawlen(lua, -1);
        script_need_memory(lua, bytes);
        script->other_bytes += bytes;
        player_name_slot(script->player, class, lua_tostring(lua, -1));
        lua_pop(lua, 1);
    }
}

static int define_class(lua_State *lua)
{
    enum { NAME = 1, OPTIONS };
    struct script *script = script_begin(lua);
    struct op op = {OP_TYPE, .name = check_name(lua, NAME)};
    if (lua_gettop(lua) < OPTIONS)
        lua_newtable(lua);
    lua_Integer fields = (lua_Integer)lua_rawlen(lua, OPTIONS);
    check_options(lua, OPTIONS, fields,
                  (const char *[]){"size", "slots", "heap", "finalizer", "resurrect", NULL});
    struct shape shape = {.slots = (uint32_t)fields};
    read_shape(lua, OPTIONS, &shape);
    if (push_option(lua, OPTIONS, "finalizer") && lua_toboolean(lua, -1)) {
        if (!lua_isboolean(lua, -1))
            script_error(lua, "finalizer must be true or false");
        op.mode = FINALIZED;
    }
    if (push_option(lua, OPTIONS, "resurrect")) {
        op.mode = RESURRECTED;
        op.to = check_root(lua, lua_gettop(lua));
    }
    size_for(lua, shape, op.mode != NOT_FINALIZED);
    uint32_t class = (uint32_t)script->classes.count;
    name_fields(lua, OPTIONS, fields, class);
    script_need_memory(lua, DEFINITION_BYTES + strlen(op.name));
    script->other_bytes += DEFINITION_BYTES + strlen(op.name);
    script_play(lua, op);
    name_slots(lua, OPTIONS, fields, class);
    if (!vec_push(&system_allocator, &script->classes, shape))
        script_stop(lua, HL_NO_MEMORY, "out of memory");
    push_value(lua, A_CLASS, class);
    return 1;
}

static void name_newest(lua_State *lua, const char *name)
{
    const struct player *player = script_of(lua)->player;
    push_hidden(lua, OBJECT_NAMES);
    lua_pushstring(lua, name);
    lua_rawseti(lua, -2, (lua_Integer)player->objects_allocated);
    lua_pop(lua, 1);
    if (player->named)
        player->named(player->named_user, name);
}

/* Class([name] [, options]) */
static int allocate(lua_State *lua)
{
    const struct script *script = script_begin(lua);
    struct op op = {OP_NEW, .subject = (uint32_t)check_value(lua, 1, A_CLASS)};
    struct shape shape = script->classes.items[op.subject];
    const char *name = lua_isnoneornil(lua, 2) || lua_istable(lua, 2) ? NULL : check_name(lua, 2);
    int options = lua_istable(lua, 2) ? 2 : 3;
    if (!lua_isnoneornil(lua, options)) {
        check_options(lua, options, 0, (const char *[]){"size", "slots", "heap", NULL});
        read_shape(lua, options, &shape);
    }
    op.slots = shape.slots;
    op.mode = shape.heap;
    op.bytes =
        size_for(lua, shape, script->player->types.items[op.subject].finalization != NOT_FINALIZED);
    script_allocate(lua, op);
    if (name)
        name_newest(lua, name);
    return 1;
}

static int call(lua_State *lua)
{
    if (kind_of_value(lua, 1) == AN_OBJECT)
        script_error(lua, "an object cannot be called; a class with options is written "
                          "class(\"Name\", { ... }), with the brackets");
    return kind_of_value(lua, 1) == A_CLASS ? allocate(lua) : call_method(lua);
}

static uint32_t slot_count(lua_State *lua, const struct watch *object)
{
    return hl_slot_count(script_of(lua)->player->vm, object->at);
}

/* The slot that the key at index 2 names, from 0. */
static uint32_t check_slot(lua_State *lua, const struct watch *object)
{
    uint32_t count = slot_count(lua, object);
    if (lua_type(lua, 2) == LUA_TSTRING) {
        push_hidden(lua, CLASS_FIELDS);
        lua_rawgeti(lua, -1, object->type);
        if (lua_getfield(lua, -1, lua_tostring(lua, 2)) == LUA_TNIL) {
            push_value(lua, A_CLASS, object->type);
            const char *class = push_text(lua, -1), *field = lua_tostring(lua, 2);
            script_error(
                lua,
                "%.200s has no field '%.200s'; declare it as in class(\"%.200s\", { \"%.200s\" })",
                class, field, class, field);
        }
        lua_replace(lua, 2);
        lua_pop(lua, 2);
    }
    if (lua_isinteger(lua, 2) && lua_tointeger(lua, 2) == 0)
        script_error(lua, "there is no slot 0; slots count from 1");
    uint64_t slot = check_count(lua, 2, "a slot", 1, UINT32_MAX + UINT64_C(1)) - 1;
    if (slot >= count && !script_of(lua)->lenient)
        script_error(lua, "'%.200s' has no slot %" PRIu64 "; it was made with slots = %" PRIu32,
                     push_text(lua, 1), slot + 1, count);
    return (uint32_t)(count ? slot % count : 0);
}

static int read_slot(lua_State *lua)
{
    const struct watch *object = check_object(lua, 1);
    uint32_t slot = check_slot(lua, object);
    push_reference(lua, slot_count(lua, object) ? hl_load(object->at, slot) : NULL);
    return 1;
}

static int write_slot(lua_State *lua)
{
    const struct watch *object = check_object(lua, 1);
    uint32_t slot = check_slot(lua, object);
    script_play(lua, (struct op){OP_STORE, .to = object->place, .from = check_reference(lua, 3),
                                 .slots = slot});
    return 0;
}

static int count_slots(lua_State *lua)
{
    lua_pushinteger(lua, slot_count(lua, check_object(lua, 1)));
    return 1;
}

static int join(lua_State *lua)
{
    for (int side = 1; side <= 2; side++) {
        if (kind_of_value(lua, side) == NOT_OURS && !lua_isstring(lua, side))
            script_error(lua, "attempt to concatenate a %s value", luaL_typename(lua, side));
        push_text(lua, side);
    }
    lua_concat(lua, 2);
    return 1;
}

static int do_nothing(lua_State *lua)
{
    (void)lua;
    return 0;
}

void open_objects(lua_State *lua)
{
    lua_register(lua, "class", define_class);
    push_value(lua, AN_OBJECT, 0);
    give_behaviour(lua, (const luaL_Reg[]){{"__call", call},
                                           {"__index", read_slot},
                                           {"__newindex", write_slot},
                                           {"__len", count_slots},
                                           {"__concat", join},
                                           {NULL}});
    lua_pop(lua, 1);
    if (!script_of(lua)->lenient)
        return;
    lua_pushnil(lua);
    give_behaviour(lua,
                   (const luaL_Reg[]){{"__index", do_nothing}, {"__newindex", do_nothing}, {NULL}});
    lua_pop(lua, 1);
}
