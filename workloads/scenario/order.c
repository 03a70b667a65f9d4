/* Lua walks a table in the order of hashes that change from run to run, and sorts around a pivot
 * drawn from the clock. Here keys come in order, and equal items stay as they were. */
#include "workloads/scenario/script.h"

enum { STEPS_IN_A_COMPARISON = 4, MOST_SORTED = INT32_MAX };

/* Numbers, strings, booleans, then objects, classes and methods as they were made. */
static int rank_of(lua_State *lua, int index)
{
    static const int types[] = {LUA_TNUMBER, LUA_TSTRING, LUA_TBOOLEAN, LUA_TLIGHTUSERDATA};
    for (int rank = 0; rank < (int)COUNT_OF(types); rank++)
        if (lua_type(lua, index) == types[rank])
            return rank;
    script_error(lua, "keys that are tables or functions have no order, so they cannot be walked");
}

/* The comparisons take the two values on top of the stack, and leave them there. */
typedef bool comparison(lua_State *lua);

static bool key_precedes(lua_State *lua)
{
    int first = rank_of(lua, -2), second = rank_of(lua, -1);
    if (first != second)
        return first < second;
    if (lua_isboolean(lua, -1))
        return lua_toboolean(lua, -2) < lua_toboolean(lua, -1);
    if (lua_islightuserdata(lua, -1))
        return (uintptr_t)lua_touserdata(lua, -2) < (uintptr_t)lua_touserdata(lua, -1);
    return lua_compare(lua, -2, -1, LUA_OPLT);
}

/* By table.sort's second argument. */
static bool item_precedes(lua_State *lua)
{
    if (lua_isnil(lua, 2))
        return lua_compare(lua, -2, -1, LUA_OPLT);
    lua_pushvalue(lua, 2);
    lua_pushvalue(lua, -3);
    lua_pushvalue(lua, -3);
    lua_call(lua, 2, 1);
    bool precedes = lua_toboolean(lua, -1);
    lua_pop(lua, 1);
    return precedes;
}

/* Sorts list[low, high), by way of the table on top of the stack. */
static void merge(lua_State *lua, int list, lua_Integer low, lua_Integer middle, lua_Integer high,
                  comparison *precedes)
{
    int scratch = lua_gettop(lua);
    script_spend(lua, (uint64_t)(high - low) * STEPS_IN_A_COMPARISON);
    for (lua_Integer i = low; i < middle; i++) {
        lua_geti(lua, list, i);
        lua_rawseti(lua, scratch, i - low + 1);
    }
    for (lua_Integer left = low, right = middle, out = low; left < middle; out++) {
        if (right < high)
            lua_geti(lua, list, right);
        lua_rawgeti(lua, scratch, left - low + 1);
        bool from_right = right < high && precedes(lua);
        lua_pop(lua, from_right);
        lua_seti(lua, list, out);
        lua_settop(lua, scratch);
        right += from_right;
        left += !from_right;
    }
}

static void sort_list(lua_State *lua, int list, lua_Integer count, comparison *precedes)
{
    lua_newtable(lua);
    for (lua_Integer width = 1; width < count; width *= 2)
        for (lua_Integer low = 1; low + width <= count; low += 2 * width)
            merge(lua, list, low, low + width,
                  low + 2 * width <= count ? low + 2 * width : count + 1, precedes);
    lua_pop(lua, 1);
}

int stable_sort(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 2);
    lua_Integer count = luaL_len(lua, 1);
    luaL_argcheck(lua, count < MOST_SORTED, 1, "array too big");
    sort_list(lua, 1, count, item_precedes);
    return 0;
}

lua_Integer push_keys(lua_State *lua, int table)
{
    lua_Integer count = 0;
    lua_newtable(lua);
    for (lua_pushnil(lua); lua_next(lua, table);) {
        lua_copy(lua, -2, -1);
        lua_rawseti(lua, -3, ++count);
    }
    sort_list(lua, lua_gettop(lua), count, key_precedes);
    return count;
}

/* Its upvalues are the table, its keys, and how many of those are done. */
static int next_listed(lua_State *lua)
{
    lua_Integer done = lua_tointeger(lua, lua_upvalueindex(3));
    do {
        lua_settop(lua, 0);
        if (lua_rawgeti(lua, lua_upvalueindex(2), ++done) == LUA_TNIL)
            return 1;
        lua_pushvalue(lua, 1);
    } while (lua_rawget(lua, lua_upvalueindex(1)) == LUA_TNIL);
    lua_pushinteger(lua, done);
    lua_replace(lua, lua_upvalueindex(3));
    return 2;
}

int ordered_pairs(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 1);
    if (luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
        lua_insert(lua, 1);
        lua_call(lua, 1, 3);
        return 3;
    }
    push_keys(lua, 1);
    lua_pushinteger(lua, 0);
    lua_pushcclosure(lua, next_listed, 3);
    return 1;
}

static bool precedes_at(lua_State *lua, int first, int second)
{
    lua_pushvalue(lua, first);
    lua_pushvalue(lua, second);
    bool precedes = key_precedes(lua);
    lua_pop(lua, 2);
    return precedes;
}

/* The least key after the given one. */
int ordered_next(lua_State *lua)
{
    enum { TABLE = 1, GIVEN, LEAST, CANDIDATE };
    luaL_checktype(lua, TABLE, LUA_TTABLE);
    lua_settop(lua, GIVEN);
    for (lua_settop(lua, CANDIDATE); lua_next(lua, TABLE); lua_settop(lua, CANDIDATE)) {
        script_spend(lua, STEPS_IN_A_COMPARISON);
        if ((lua_isnil(lua, GIVEN) || precedes_at(lua, GIVEN, CANDIDATE)) &&
            (lua_isnil(lua, LEAST) || precedes_at(lua, CANDIDATE, LEAST)))
            lua_copy(lua, CANDIDATE, LEAST);
    }
    if (lua_isnil(lua, LEAST))
        return 1;
    lua_pushvalue(lua, LEAST);
    lua_rawget(lua, TABLE);
    return 2;
}
