/* Lets a script take a background collection step by step, and see how far it has got. */
#include "workloads/scenario/script.h"

/* What is charged to the limits for an advance, which may take many steps of the collector. */
enum { STEPS_IN_AN_ADVANCE = 100 };

/* advance([steps]), advance "phase" or advance "end" */
static int advance(lua_State *lua)
{
    static const char *const goals[] = {"phase", "end", NULL};
    static const uint32_t steps_to[] = {ADVANCE_PHASE, ADVANCE_ALL};
    struct op op = {OP_ADVANCE, .slots = 1};
    if (lua_type(lua, 1) == LUA_TSTRING)
        op.slots = steps_to[check_word(lua, 1, "a point to advance to", goals)];
    else if (!lua_isnoneornil(lua, 1))
        op.slots = (uint32_t)check_count(lua, 1, "the number of steps", 1, ADVANCE_ALL);
    const struct script *script = script_begin(lua);
    if (!script->lenient && vm_background_phase(script->player->vm) == BACKGROUND_IDLE)
        script_error(lua, "no background collection is running. One starts at collect(2, \"not "
                          "forced\") under vm.background=1, unless a profiler turns them off");
    script_spend(lua, STEPS_IN_AN_ADVANCE);
    script_play(lua, op);
    return 0;
}

static int background(lua_State *lua)
{
    static const char *const phases[] = {[BACKGROUND_MARKING] = "marking",
                                         [BACKGROUND_SWEEPING] = "sweeping",
                                         [BACKGROUND_FINISHING] = "finishing"};
    lua_pushstring(lua, phases[vm_background_phase(script_begin(lua)->player->vm)]);
    return 1;
}

static int color(lua_State *lua)
{
    static const char *const colors[] = {
        [COLOR_WHITE] = "white", [COLOR_GREY] = "grey", [COLOR_BLACK] = "black"};
    const struct script *script = script_begin(lua);
    script_spend(lua, script->watches.old.count);
    lua_pushstring(lua, colors[vm_color_of(script->player->vm, check_object(lua, 1)->at)]);
    return 1;
}

void open_background(lua_State *lua)
{
    static const luaL_Reg functions[] = {
        {"advance", advance}, {"background", background}, {"color", color}, {NULL}};
    luaL_setfuncs(lua, functions, 0);
}
