/* Threads, methods, locals and exceptions. A Lua function that is a method's body ends when its
 * frame does: a throw leaves it by way of a Lua error, which the call takes up again. */
#include "workloads/scenario/script.h"

#include <inttypes.h>

enum { USUAL_LOCALS = 4 };

/* Of a thread that has not started, an empty one. */
static struct played_thread played(const struct script *script, uint32_t thread)
{
    const struct player *player = script->player;
    return thread < player->threads.count ? player->threads.items[thread]
                                          : (struct played_thread){0};
}

static bool is_unwound(const struct script *script, const struct call *call)
{
    return call && played(script, call->thread).frames.count < call->depth;
}

static int leave_unwound_body(lua_State *lua)
{
    if (is_unwound(script_of(lua), script_of(lua)->call))
        script_error(lua, "the method has been unwound");
    return 0;
}

/* thread(number [, body]) */
static int switch_thread(lua_State *lua)
{
    struct script *script = script_begin(lua);
    uint32_t before = script->thread;
    script->thread = (uint32_t)check_count(lua, 1, "a thread", 1, VM_MAX_THREADS) - 1;
    script_play(lua, (struct op){OP_COPY}); /* starts it */
    if (lua_gettop(lua) == 1)
        return 0;
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    bool succeeded = script_try(lua, lua_gettop(lua) - 2);
    script->thread = before;
    return succeeded ? lua_gettop(lua) - 1 : lua_error(lua);
}

static int end_thread(lua_State *lua)
{
    script_play(lua, (struct op){OP_END_THREAD});
    return leave_unwound_body(lua);
}

static uint32_t check_locals(lua_State *lua, int index, uint32_t usual)
{
    return lua_isnoneornil(lua, index) ? usual
                                       : (uint32_t)check_count(lua, index, "locals", 0, UINT32_MAX);
}

static int define_method(lua_State *lua)
{
    struct script *script = script_begin(lua);
    const char *name = check_name(lua, 1);
    uint32_t locals = check_locals(lua, 2, USUAL_LOCALS);
    script_need_memory(lua, DEFINITION_BYTES + strlen(name));
    script->other_bytes += DEFINITION_BYTES + strlen(name);
    script_play(lua, (struct op){OP_METHOD, .name = name});
    if (!vec_push(&system_allocator, &script->method_locals, locals))
        script_stop(lua, HL_NO_MEMORY, "out of memory");
    push_value(lua, A_METHOD, script->method_locals.count - 1);
    return 1;
}

/* The method is the first argument. `locals` is the index of their number, or of nothing. */
static void enter_with(lua_State *lua, int locals)
{
    uint32_t method = (uint32_t)check_value(lua, 1, A_METHOD);
    uint32_t count = check_locals(lua, locals, script_of(lua)->method_locals.items[method]);
    script_play(lua, (struct op){OP_ENTER, .subject = method, .slots = count});
}

static int enter(lua_State *lua)
{
    enter_with(lua, 2);
    return 0;
}

static int leave(lua_State *lua)
{
    const struct script *script = script_begin(lua);
    if (!script->lenient && played(script, script->thread).frames.count == 0)
        script_error(lua, "no method is running on thread %" PRIu32, script->thread + 1);
    script_play(lua, (struct op){OP_LEAVE});
    return leave_unwound_body(lua);
}

int call_method(lua_State *lua)
{
    struct script *script = script_begin(lua);
    if (lua_gettop(lua) == 1)
        return enter(lua) + leave(lua);
    if (!lua_isfunction(lua, 2))
        script_error(lua, "a method is called with its body, a function");
    enter_with(lua, lua_gettop(lua) + 1);
    struct call call = {script->thread, played(script, script->thread).frames.count, script->call};
    script->call = &call;
    int outcome = lua_pcall(lua, lua_gettop(lua) - 2, LUA_MULTRET, 0);
    script->call = call.outer;
    script_pass_on(lua, outcome);
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    if (is_unwound(script, &call))
        return leave_unwound_body(lua);

    uint32_t current = script->thread;
    for (script->thread = call.thread; !is_unwound(script, &call);)
        script_play(lua, (struct op){OP_LEAVE});
    script->thread = current;
    return outcome == LUA_OK ? lua_gettop(lua) - 1 : lua_error(lua);
}

static struct place check_local(lua_State *lua, int index)
{
    const struct script *script = script_begin(lua);
    struct played_thread thread = played(script, script->thread);
    uint64_t number = check_count(lua, index, "a local's number", 1, UINT32_MAX + UINT64_C(1));
    if (!script->lenient && thread.frames.count == 0)
        script_error(lua, "no method is running on thread %" PRIu32 ", so it has no locals",
                     script->thread + 1);
    if (!script->lenient && number > thread.running.count)
        script_error(lua, "there is no local %" PRIu64 "; the running method has %" PRIu32, number,
                     thread.running.count);
    return LOCAL(number - 1);
}

static int read_local(lua_State *lua)
{
    const struct script *script = script_of(lua);
    push_reference(lua, player_peek(script->player, script->thread, check_local(lua, 2)));
    return 1;
}

static int write_local(lua_State *lua)
{
    struct place local = check_local(lua, 2);
    script_play(lua, (struct op){OP_COPY, .to = local, .from = check_reference(lua, 3)});
    return 0;
}

/* catch(local [, class]) */
static int catch_next(lua_State *lua)
{
    struct op op = {OP_CATCH, .to = check_local(lua, 1)};
    if (!lua_isnoneornil(lua, 2))
        op.subject = (uint32_t)check_value(lua, 2, A_CLASS) + 1;
    script_play(lua, op);
    return 0;
}

static int throw_object(lua_State *lua)
{
    if (!script_of(lua)->lenient)
        check_object(lua, 1);
    script_play(lua, (struct op){OP_THROW, .from = check_reference(lua, 1)});
    return leave_unwound_body(lua);
}

void open_threads(lua_State *lua)
{
    static const luaL_Reg functions[] = {{"thread", switch_thread}, {"end_thread", end_thread},
                                         {"method", define_method}, {"enter", enter},
                                         {"leave", leave},          {"catch", catch_next},
                                         {"throw", throw_object},   {NULL}};
    luaL_setfuncs(lua, functions, 0);
    define_proxy(lua, "locals", read_local, write_local);
}
