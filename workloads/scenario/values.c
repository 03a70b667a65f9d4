/* Between Lua's values and ours. */
#include "workloads/scenario/script.h"

#include <inttypes.h>
#include <jansson.h>

enum { KIND_BITS = 2 };

void push_value(lua_State *lua, enum value_kind kind, uint64_t number)
{
    uintptr_t bits = number << KIND_BITS | kind;
    void *pointer;
    memcpy((void *)&pointer, &bits, sizeof pointer);
    lua_pushlightuserdata(lua, pointer);
}

enum value_kind kind_of_value(lua_State *lua, int index)
{
    return lua_islightuserdata(lua, index)
               ? (enum value_kind)((uintptr_t)lua_touserdata(lua, index) % (1U << KIND_BITS))
               : NOT_OURS;
}

/* Such as "an object", for a message. */
static const char *sort_of(lua_State *lua, int index)
{
    static const char *const ours[] = {NULL, "an object", "a class", "a method"};
    if (kind_of_value(lua, index) != NOT_OURS)
        return ours[kind_of_value(lua, index)];
    return lua_isnoneornil(lua, index) ? "nil"
                                       : lua_pushfstring(lua, "a %s", luaL_typename(lua, index));
}

uint64_t check_value(lua_State *lua, int index, enum value_kind kind)
{
    if (kind_of_value(lua, index) == kind)
        return (uintptr_t)lua_touserdata(lua, index) >> KIND_BITS;
    if (kind == AN_OBJECT && kind_of_value(lua, index) == A_CLASS)
        script_error(
            lua,
            "an object is needed here, not a class; calling the class makes one, as in Node()");
    const char *found = sort_of(lua, index);
    push_value(lua, kind, 0);
    script_error(lua, "%s is needed here, not %s", sort_of(lua, -1), found);
}

static const char *push_object_text(lua_State *lua, uint64_t serial)
{
    push_hidden(lua, OBJECT_NAMES);
    if (lua_rawgeti(lua, -1, (lua_Integer)serial) == LUA_TNIL) {
        lua_pop(lua, 1);
        lua_pushfstring(lua, "object #%I", (lua_Integer)serial);
    }
    lua_remove(lua, -2);
    return lua_tostring(lua, -1);
}

const char *push_text(lua_State *lua, int index)
{
    const struct player *player = script_of(lua)->player;
    enum value_kind kind = kind_of_value(lua, index);
    uint64_t number = kind == NOT_OURS ? 0 : check_value(lua, index, kind);
    if (kind == AN_OBJECT)
        return push_object_text(lua, number);
    if (kind == A_CLASS)
        return lua_pushstring(lua, hl_type_name(player->types.items[number].type));
    if (kind == A_METHOD)
        return lua_pushstring(lua, hl_method_name(player->methods.items[number]));
    if (luaL_getmetafield(lua, index, "__tostring") != LUA_TNIL)
        lua_pop(lua, 1);
    else if (lua_type(lua, index) >= LUA_TTABLE)
        return lua_pushstring(lua, luaL_typename(lua, index));
    return luaL_tolstring(lua, index, NULL);
}

const char *check_name(lua_State *lua, int index)
{
    if (lua_type(lua, index) != LUA_TSTRING)
        script_error(lua, "a name is needed here, not %s", sort_of(lua, index));
    size_t length;
    const char *name = lua_tolstring(lua, index, &length);
    if (length > VM_MAX_NAME)
        script_error(lua, "a name may have at most %d bytes", VM_MAX_NAME);
    json_t *as_utf8 = json_string(name);
    json_decref(as_utf8);
    if (!as_utf8 || strlen(name) != length)
        script_error(lua, "this name is not UTF-8 text; save the file as UTF-8");
    return name;
}

uint64_t check_count(lua_State *lua, int index, const char *what, uint64_t least, uint64_t most)
{
    int whole;
    lua_Integer count = lua_tointegerx(lua, index, &whole);
    if (!whole || count < 0 || (uint64_t)count < least || (uint64_t)count > most)
        script_error(lua, "%s must be a whole number from %" PRIu64 " to %" PRIu64 ", not %.200s",
                     what, least, most, lua_isnone(lua, index) ? "nil" : push_text(lua, index));
    return (uint64_t)count;
}

uint64_t check_size(lua_State *lua, int index, const char *what)
{
    if (lua_type(lua, index) != LUA_TSTRING)
        return check_count(lua, index, what, 0, INT64_MAX);
    struct hl_setting bounds = HL_SETTING(BYTES, what, "", .min = 0);
    struct hl_error error;
    uint64_t size;
    if (setting_parse(&bounds, lua_tostring(lua, index), &size, &error) != HL_OK)
        script_error(lua, "%s", error.message);
    return size;
}

unsigned check_word(lua_State *lua, int index, const char *what, const char *const *words)
{
    struct hl_setting choice = HL_SETTING(CHOICE, what, "", .choices = words);
    struct hl_error error;
    uint64_t chosen;
    const char *word = lua_isnone(lua, index) ? "nil" : push_text(lua, index);
    if (setting_parse(&choice, word, &chosen, &error) != HL_OK)
        script_error(lua, "%s", error.message);
    lua_pop(lua, 1);
    return (unsigned)chosen;
}

void set_count(lua_State *lua, const char *key, uint64_t count)
{
    lua_pushinteger(lua, (lua_Integer)count);
    lua_setfield(lua, -2, key);
}

void push_hidden(lua_State *lua, enum hidden_table table)
{
    static const char *const keys[] = {"object names", "class fields", "root numbers",
                                       "question choices"};
    luaL_getsubtable(lua, LUA_REGISTRYINDEX, keys[table]);
}

void give_behaviour(lua_State *lua, const luaL_Reg *metamethods)
{
    lua_newtable(lua);
    luaL_setfuncs(lua, metamethods, 0);
    lua_pushboolean(lua, false);
    lua_setfield(lua, -2, "__metatable");
    lua_setmetatable(lua, -2);
}

void define_proxy(lua_State *lua, const char *name, lua_CFunction read, lua_CFunction write)
{
    lua_newuserdatauv(lua, 0, 0);
    give_behaviour(lua, (const luaL_Reg[]){{"__index", read}, {"__newindex", write}, {NULL}});
    lua_setglobal(lua, name);
}
