/* The part of Lua's library that a scenario gets. Names are let in from lists, so a later Lua adds
 * none. Nothing here reaches outside, shows an address, depends on Lua's collector or on libm's
 * last bits, or loops in C without being charged for it. */
#include "base/text.h"
#include "workloads/scenario/script.h"

#include <lualib.h>

enum { STEPS_IN_A_PRINT = 200 };

/* A guard's upvalue is the stock function. */
static int call_stock(lua_State *lua)
{
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_insert(lua, 1);
    lua_call(lua, lua_gettop(lua) - 1, LUA_MULTRET);
    return lua_gettop(lua);
}

static int to_text(lua_State *lua)
{
    luaL_checkany(lua, 1);
    push_text(lua, 1);
    return 1;
}

static void print_text(FILE *out, const char *text)
{
    while (*text) {
        size_t length = strcspn(text, "\t\n");
        print_harmless(out, text, length);
        text += length;
        if (*text)
            fputc(*text++, out);
    }
}

static int print(lua_State *lua)
{
    FILE *out = script_of(lua)->player->transcript;
    script_spend(lua, STEPS_IN_A_PRINT);
    for (int i = 1, count = lua_gettop(lua); i <= count; i++) {
        const char *text = push_text(lua, i);
        script_spend(lua, strlen(text));
        if (out) {
            fputs(i > 1 ? "\t" : "", out);
            print_text(out, text);
        }
        lua_pop(lua, 1);
    }
    if (out)
        fputc('\n', out);
    return 0;
}

static int protected_call(lua_State *lua)
{
    luaL_checkany(lua, 1);
    bool succeeded = script_try(lua, lua_gettop(lua) - 1);
    luaL_checkstack(lua, 1, NULL);
    lua_pushboolean(lua, succeeded);
    lua_insert(lua, 1);
    return lua_gettop(lua);
}

/* The table gets a copy, so that it cannot be made weak afterwards. */
static int set_metatable(lua_State *lua)
{
    enum { TABLE = 1, GIVEN, COPY };
    luaL_checktype(lua, TABLE, LUA_TTABLE);
    lua_settop(lua, GIVEN);
    if (!lua_isnil(lua, GIVEN)) {
        luaL_checktype(lua, GIVEN, LUA_TTABLE);
        lua_newtable(lua);
        lua_pushvalue(lua, GIVEN);
        lua_setfield(lua, COPY, "__metatable");
        for (lua_pushnil(lua); lua_next(lua, GIVEN); lua_rawset(lua, COPY)) {
            script_spend(lua, 1);
            lua_pushvalue(lua, -2);
            lua_insert(lua, -2);
        }
        if (lua_getfield(lua, COPY, "__gc") != LUA_TNIL ||
            lua_getfield(lua, COPY, "__mode") != LUA_TNIL)
            script_error(lua, "__gc and __mode would let Lua's own collector change the result");
        lua_settop(lua, COPY);
    }
    lua_setmetatable(lua, TABLE);
    lua_settop(lua, TABLE);
    return 1;
}

static int draw(lua_State *lua)
{
    struct random *random = &script_of(lua)->random;
    if (lua_gettop(lua) == 0) {
        lua_pushnumber(lua, 1 - random_unit(random));
        return 1;
    }
    int bounds = lua_gettop(lua);
    if (bounds > 2)
        script_error(lua, "wrong number of arguments to 'random'");
    lua_Integer low = bounds == 2 ? luaL_checkinteger(lua, 1) : 1;
    lua_Integer high = luaL_checkinteger(lua, bounds);
    bool any_integer = bounds == 1 ? high == 0 : low == LUA_MININTEGER && high == LUA_MAXINTEGER;
    luaL_argcheck(lua, any_integer || low <= high, bounds, "interval is empty");
    lua_pushinteger(
        lua, (lua_Integer)(any_integer ? random_next(random)
                                       : random_between(random, (uint64_t)low, (uint64_t)high)));
    return 1;
}

static int restart_draws(lua_State *lua)
{
    struct script *script = script_of(lua);
    uint64_t salt = mix64((uint64_t)luaL_optinteger(lua, 1, 0));
    script->random = random_stream(script->player->seed ^ salt, "scenario");
    return 0;
}

static int format(lua_State *lua)
{
    for (const char *at = luaL_checkstring(lua, 1); (at = strchr(at, '%')); at += *at != '\0') {
        at += 1 + strspn(at + 1, "-+ #.0123456789");
        if (*at == 'p')
            script_error(lua, "%%p would show an address, which differs from run to run");
    }
    for (int i = 2; i <= lua_gettop(lua); i++) {
        if (lua_type(lua, i) >= LUA_TTABLE || lua_islightuserdata(lua, i)) {
            push_text(lua, i);
            lua_replace(lua, i);
        }
    }
    return call_stock(lua);
}

/* A match cannot be stopped half-way, so it pays beforehand for every way of sharing the text among
 * its start and its repetitions. */
static int match(lua_State *lua)
{
    size_t length, pattern_length;
    luaL_checklstring(lua, 1, &length);
    const char *pattern = luaL_checklstring(lua, 2, &pattern_length);
    double ways = (double)length + 1, parts = 1;
    for (size_t i = 0; i < pattern_length; i += pattern[i] == '%' ? 2 : 1) {
        if (pattern[i] == '?') {
            ways *= 2;
        } else if (pattern[i] && strchr("*+-", pattern[i])) {
            parts++;
            ways *= ((double)length + parts) / parts;
        }
    }
    double steps = (double)(length + pattern_length) + ways / 16;
    script_spend(lua, steps < 0x1p63 ? (uint64_t)steps : UINT64_MAX);
    return call_stock(lua);
}

/* Anything longer than the empty string is charged as it is allocated. */
static int repeat(lua_State *lua)
{
    if (luaL_checkinteger(lua, 2) > 1 && lua_rawlen(lua, 1) + lua_rawlen(lua, 3) == 0 &&
        lua_type(lua, 1) == LUA_TSTRING && !lua_isnumber(lua, 3)) {
        lua_settop(lua, 1);
        return 1;
    }
    return call_stock(lua);
}

/* table.insert and table.remove move all that comes after the position. */
static int shift(lua_State *lua, int arguments)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_Integer length = luaL_len(lua, 1);
    lua_Integer position = lua_gettop(lua) == arguments ? luaL_checkinteger(lua, 2) : length;
    if (position > 0 && position < length)
        script_spend(lua, (uint64_t)(length - position));
    return call_stock(lua);
}

static int insert_item(lua_State *lua)
{
    return shift(lua, 3);
}

static int remove_item(lua_State *lua)
{
    return shift(lua, 2);
}

static int move_items(lua_State *lua)
{
    lua_Integer first = luaL_checkinteger(lua, 2), last = luaL_checkinteger(lua, 3);
    if (first < last)
        script_spend(lua, (uint64_t)last - (uint64_t)first);
    return call_stock(lua);
}

/* An entry without a function is the stock one. Leaves the library on the stack. */
static void open_library(lua_State *lua, lua_CFunction open_stock, const luaL_Reg *entries)
{
    lua_pushcfunction(lua, open_stock);
    lua_call(lua, 0, 1);
    lua_newtable(lua);
    for (; entries->name; entries++) {
        lua_getfield(lua, -2, entries->name);
        if (entries->func)
            lua_pushcclosure(lua, entries->func, 1);
        lua_setfield(lua, -2, entries->name);
    }
    lua_remove(lua, -2);
}

/* clang-format off */
static const luaL_Reg base_library[] = {
    {"assert"}, {"error"}, {"getmetatable"}, {"ipairs"}, {"rawequal"}, {"rawget"}, {"rawlen"},
    {"rawset"}, {"select"}, {"tonumber"}, {"type"}, {"_VERSION"},
    {"next", ordered_next}, {"pairs", ordered_pairs}, {"pcall", protected_call}, {"print", print},
    {"setmetatable", set_metatable}, {"tostring", to_text}, {NULL}};
static const luaL_Reg math_library[] = {
    {"abs"}, {"ceil"}, {"floor"}, {"fmod"}, {"huge"}, {"max"}, {"maxinteger"}, {"min"},
    {"mininteger"}, {"modf"}, {"pi"}, {"sqrt"}, {"tointeger"}, {"type"}, {"ult"},
    {"random", draw}, {"randomseed", restart_draws}, {NULL}};
static const luaL_Reg string_library[] = {
    {"byte"}, {"char"}, {"len"}, {"lower"}, {"reverse"}, {"sub"}, {"upper"},
    {"find", match}, {"gmatch", match}, {"gsub", match}, {"match", match}, {"format", format},
    {"rep", repeat}, {NULL}};
static const luaL_Reg table_library[] = {
    {"concat"}, {"pack"}, {"unpack"},
    {"insert", insert_item}, {"move", move_items}, {"remove", remove_item}, {"sort", stable_sort},
    {NULL}};
/* clang-format on */

const char *sandbox_hint(const char *message)
{
    static const struct {
        const char *ending, *hint;
    } hints[] = {
        {"nil value (global 'collectgarbage')", "; collect() collects the scenario's heap"},
        {"nil value (global 'io')", "; a scenario has no files, but it can print()"},
        {"nil value (global 'os')", "; a scenario has no clock and no processes"},
        {"nil value (global 'require')", "; a scenario is one file, and loads no other"},
    };
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if (ends_with(message, hints[i].ending))
            return hints[i].hint;
    return "";
}

void open_sandbox(lua_State *lua)
{
    open_library(lua, luaopen_base, base_library);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, -2, "_G");
    lua_rawseti(lua, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);
    open_library(lua, luaopen_math, math_library);
    lua_setglobal(lua, "math");
    open_library(lua, luaopen_table, table_library);
    lua_setglobal(lua, "table");
    open_library(lua, luaopen_string, string_library);

    /* A string's methods must be these too. */
    lua_pushliteral(lua, "");
    lua_getmetatable(lua, -1);
    lua_pushvalue(lua, -3);
    lua_setfield(lua, -2, "__index");
    lua_pushboolean(lua, false);
    lua_setfield(lua, -2, "__metatable");
    lua_pop(lua, 2);
    lua_setglobal(lua, "string");
}
