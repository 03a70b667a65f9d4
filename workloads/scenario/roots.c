/* What keeps objects alive, and the calls that go to the collector. */
#include "workloads/scenario/script.h"

enum { STEPS_IN_A_COLLECTION = 2000, ROOT_BYTES = 64 };

struct place check_root(lua_State *lua, int index)
{
    struct script *script = script_begin(lua);
    if (lua_type(lua, index) != LUA_TSTRING && lua_type(lua, index) != LUA_TNUMBER)
        script_error(lua, "a root is named by a string or a number");
    push_hidden(lua, ROOT_NUMBERS);
    lua_pushvalue(lua, index);
    bool known = lua_rawget(lua, -2) != LUA_TNIL;
    struct place root = known ? ROOT(lua_tointeger(lua, -1)) : player_take_root(script->player);
    if (!known) {
        script->other_bytes += ROOT_BYTES;
        lua_pushvalue(lua, index);
        lua_pushinteger(lua, root.index);
        lua_rawset(lua, -4);
    }
    lua_pop(lua, 2);
    return root;
}

static int read_root(lua_State *lua)
{
    push_reference(lua, player_peek(script_of(lua)->player, 0, check_root(lua, 2)));
    return 1;
}

static int write_root(lua_State *lua)
{
    struct place root = check_root(lua, 2);
    script_play(lua, (struct op){OP_COPY, .to = root, .from = check_reference(lua, 3)});
    return 0;
}

static int value_of(lua_State *lua)
{
    push_reference(lua, player_peek(script_of(lua)->player, 0, VALUE_OF(check_root(lua, 1).index)));
    return 1;
}

static int hold(lua_State *lua)
{
    struct op op = {OP_HOLD, .to = check_root(lua, 1)};
    op.mode = check_word(lua, 2, "a root's kind", root_kind_words);
    op.from = check_reference(lua, 3);
    op.value = check_reference(lua, 4);
    /* The player names the other statics by number, in brackets. */
    if (op.mode == ROOT_STATIC && lua_type(lua, 1) == LUA_TSTRING && *lua_tostring(lua, 1) != '(')
        op.name = check_name(lua, 1);
    if (op.mode == ROOT_UNSEEN) {
        op.mode = ROOT_WEAK_LONG;
        op.subject = HOLD_UNSEEN;
    }
    script_play(lua, op);
    lua_settop(lua, 3);
    return 1;
}

/* Returns the object to the script. */
static int set_grip(lua_State *lua, const struct watch *object, struct grip *grip,
                    enum root_kind kind)
{
    if (grip->root.kind == PLACE_NULL)
        grip->root = player_take_root(script_of(lua)->player);
    grip->holds = kind != ROOT_UNUSED;
    script_play(lua, (struct op){OP_HOLD, .to = grip->root, .from = object->place, .mode = kind});
    lua_settop(lua, 1);
    return 1;
}

static int keep(lua_State *lua)
{
    struct watch *object = check_object(lua, 1);
    return set_grip(lua, object, &object->kept, ROOT_STRONG);
}

static int pin(lua_State *lua)
{
    struct watch *object = check_object(lua, 1);
    return set_grip(lua, object, &object->pinned, ROOT_PINNED);
}

static int unpin(lua_State *lua)
{
    struct watch *object = check_object(lua, 1);
    if (!object->pinned.holds)
        script_error(lua, "pin() does not hold '%.200s'", push_text(lua, 1));
    return set_grip(lua, object, &object->pinned, ROOT_UNUSED);
}

static int drop(lua_State *lua)
{
    struct watch *object = check_object(lua, 1);
    if (!object->kept.holds && !object->pinned.holds)
        script_error(lua,
                     "neither keep() nor pin() holds '%.200s'; a root, local or slot lets go when "
                     "it is set to nil",
                     push_text(lua, 1));
    if (object->kept.holds)
        set_grip(lua, object, &object->kept, ROOT_UNUSED);
    if (object->pinned.holds)
        set_grip(lua, object, &object->pinned, ROOT_UNUSED);
    return 0;
}

/* collect([generation] [, how...]) */
static int collect(lua_State *lua)
{
    struct op op = {OP_COLLECT, .subject = HL_GEN2};
    int next = 1;
    if (lua_type(lua, next) == LUA_TNUMBER)
        op.subject = (uint32_t)check_count(lua, next++, "the generation", HL_GEN0, HL_GEN2);
    for (; next <= lua_gettop(lua); next++)
        op.mode |= 1U << check_word(lua, next, "a way to collect", collect_flag_words);
    if ((op.mode & HL_COLLECT_COMPACT) && (op.mode & HL_COLLECT_SWEEP))
        script_error(lua, "a collection can compact or sweep, but not both");
    script_spend(lua, STEPS_IN_A_COLLECTION);
    script_play(lua, op);
    return 0;
}

static int finalize(lua_State *lua)
{
    script_play(lua, (struct op){OP_FINALIZE});
    return 0;
}

static int pressure(lua_State *lua)
{
    bool removing = lua_type(lua, 1) == LUA_TNUMBER && lua_tonumber(lua, 1) < 0;
    lua_settop(lua, 1);
    if (removing)
        lua_arith(lua, LUA_OPUNM);
    script_play(lua, (struct op){removing ? OP_REMOVE_PRESSURE : OP_ADD_PRESSURE,
                                 .bytes = check_size(lua, 1, "pressure")});
    return 0;
}

static int postpone(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TBOOLEAN);
    script_play(lua, (struct op){OP_POSTPONE, .mode = (uint32_t)lua_toboolean(lua, 1)});
    return 0;
}

void open_roots(lua_State *lua)
{
    static const luaL_Reg functions[] = {{"keep", keep},
                                         {"drop", drop},
                                         {"pin", pin},
                                         {"unpin", unpin},
                                         {"hold", hold},
                                         {"value_of", value_of},
                                         {"collect", collect},
                                         {"finalize", finalize},
                                         {"pressure", pressure},
                                         {"postpone", postpone},
                                         {NULL}};
    luaL_setfuncs(lua, functions, 0);
    define_proxy(lua, "root", read_root, write_root);
}
