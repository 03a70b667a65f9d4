/* Loads a scenario, runs it within its limits, and puts the file and line on whatever goes wrong.
 * It runs as a coroutine, because then the stack is still there to be read after an error. */
#include "workloads/scenario/script.h"
#include "workloads/text_file.h"

#include <stdarg.h>

/* Lua would cut a long path short, so its messages begin with this instead. */
#define CHUNK "scenario"

enum { STEPS_BETWEEN_CHECKS = 1000, BYTES_IN_A_STEP = 64 };

struct script *script_of(lua_State *lua)
{
    void *script;
    lua_getallocf(lua, &script);
    return script;
}

int script_line(lua_State *lua)
{
    lua_Debug frame;
    for (int level = 0; lua_getstack(lua, level, &frame); level++)
        if (lua_getinfo(lua, "l", &frame) && frame.currentline > 0)
            return frame.currentline;
    return 0;
}

static void fail_here(lua_State *lua, hl_status status, const char *message)
{
    const struct script *script = script_of(lua);
    int line = script_line(lua);
    if (line)
        player_fail(script->player, status, "%s:%d: %s", script->path, line, message);
    else
        player_fail(script->player, status, "%s: %s", script->path, message);
}

static _Noreturn void raise_top(lua_State *lua)
{
    lua_error(lua);
    __builtin_unreachable();
}

void script_error(lua_State *lua, const char *format, ...)
{
    struct hl_error error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    lua_pushfstring(lua, CHUNK ":%d: %s", script_line(lua), error.message);
    raise_top(lua);
}

void script_stop(lua_State *lua, hl_status status, const char *format, ...)
{
    struct hl_error error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    fail_here(lua, status, error.message);
    lua_pushnil(lua);
    raise_top(lua);
}

struct script *script_begin(lua_State *lua)
{
    struct script *script = script_of(lua);
    if (script->preamble)
        script->preamble->ended |= player_ok(script->player);
    if (script->preamble || !player_ok(script->player))
        script_stop(lua, HL_FORBIDDEN, "the script has ended");
    script->begun = true;
    return script;
}

void script_read_limits(struct script *script)
{
    const struct settings *settings = script->player->settings;
    script->step_limit = settings_get(settings, &scenario_steps_setting);
    script->memory_limit = settings_get(settings, &scenario_memory_setting);
    script->lenient = settings_get(settings, &scenario_lenient_setting);
}

void script_spend(lua_State *lua, uint64_t steps)
{
    struct script *script = script_of(lua);
    script->steps += min_u64(steps, script->step_limit + 1);
    if (script->steps > script->step_limit || !player_ok(script->player))
        script_stop(lua, HL_LIMIT,
                    "stopped at the limit of %" PRIu64
                    " steps; if this is no runaway loop, raise scenario.steps",
                    script->step_limit);
}

static void finish_line(struct player *player)
{
    if (player->lines.finished)
        player->lines.finished(player->lines.user);
}

static void start_line(lua_State *lua, int line)
{
    struct player *player = script_of(lua)->player;
    finish_line(player);
    if (!player_ok(player))
        script_stop(lua, HL_FORBIDDEN, "the script has ended");
    player->lines.number = (uint32_t)line;
    player->lines.run++;
}

void script_resume_line(lua_State *lua)
{
    const struct played_lines *lines = &script_of(lua)->player->lines;
    if (lines->are_counted && script_line(lua) != (int)lines->number)
        start_line(lua, script_line(lua));
}

static void watch_lua(lua_State *lua, lua_Debug *event)
{
    if (event->event == LUA_HOOKLINE)
        start_line(lua, event->currentline);
    else
        script_spend(lua, STEPS_BETWEEN_CHECKS);
}

static bool has_room(const struct script *script, uint64_t bytes)
{
    uint64_t used = script->lua_bytes + script->other_bytes + script->heap_bytes;
    return used <= script->memory_limit && bytes <= script->memory_limit - used;
}

static void fail_for_memory(lua_State *lua)
{
    struct hl_error error;
    error_set(&error, "stopped at the limit of %s of memory; if it needs more, raise %s",
              setting_format(&scenario_memory_setting, script_of(lua)->memory_limit).text,
              scenario_memory_setting.key);
    fail_here(lua, HL_LIMIT, error.message);
}

void script_need_memory(lua_State *lua, uint64_t bytes)
{
    if (has_room(script_of(lua), bytes))
        return;
    lua_gc(lua, LUA_GCCOLLECT);
    if (has_room(script_of(lua), bytes))
        return;
    fail_for_memory(lua);
    lua_pushnil(lua);
    raise_top(lua);
}

static void *resize(void *user, void *block, size_t old_size, size_t size)
{
    struct script *script = user;
    old_size = block ? old_size : 0;
    if (size > old_size && !has_room(script, size - old_size))
        return NULL;
    void *resized = system_allocator.resize(NULL, block, old_size, size);
    if (resized || size == 0)
        script->lua_bytes += (uint64_t)size - old_size;
    /* One instruction can copy a long string, which must not count as one step. */
    if (size > old_size)
        script->steps += (size - old_size) / BYTES_IN_A_STEP;
    return resized;
}

void script_pass_on(lua_State *lua, int outcome)
{
    if (outcome == LUA_ERRMEM)
        fail_for_memory(lua);
    if (!player_ok(script_of(lua)->player))
        raise_top(lua);
}

bool script_try(lua_State *lua, int arguments)
{
    int outcome = lua_pcall(lua, arguments, LUA_MULTRET, 0);
    script_pass_on(lua, outcome);
    return outcome == LUA_OK;
}

struct reading {
    struct text_file file;
    bool newline_due;
};

static const char *read_piece(lua_State *lua, void *user, size_t *size)
{
    (void)lua;
    struct reading *reading = user;
    const char *line = reading->newline_due ? "" : text_file_next(&reading->file, size);
    reading->newline_due =
        line && *line && !(reading->file.line == 1 && strncmp(line, "#!", 2) == 0);
    if (!line || reading->newline_due)
        return line;
    *size = 1;
    return "\n";
}

static int load(lua_State *lua, const struct script *script)
{
    struct reading reading = {0};
    text_file_open(&reading.file, script->player, script->path);
    int outcome = lua_load(lua, read_piece, &reading, "=" CHUNK, "t");
    text_file_close(&reading.file);
    return outcome;
}

static void report(lua_State *lua, int outcome)
{
    const struct script *script = script_of(lua);
    const char *message = lua_type(lua, -1) == LUA_TSTRING
                              ? lua_tostring(lua, -1)
                              : "the script raised an error that is not a string";
    if (outcome == LUA_ERRMEM)
        fail_for_memory(lua);
    else if (strncmp(message, CHUNK ":", sizeof CHUNK) == 0)
        player_fail(script->player, HL_INVALID, "%s:%s%s", script->path, message + sizeof CHUNK,
                    sandbox_hint(message));
    else
        fail_here(lua, HL_INVALID, message);
}

static int furnish(lua_State *lua)
{
    open_sandbox(lua);
    lua_pushglobaltable(lua);
    open_preamble(lua);
    open_objects(lua);
    open_roots(lua);
    open_threads(lua);
    open_questions(lua);
    open_background(lua);
    open_lesson(lua);
    int events = LUA_MASKCOUNT | (script_of(lua)->player->lines.are_counted ? LUA_MASKLINE : 0);
    lua_sethook(lua_newthread(lua), watch_lua, events, STEPS_BETWEEN_CHECKS);
    return 1;
}

static void run_in(lua_State *host, struct script *script)
{
    lua_pushcfunction(host, furnish);
    int outcome = lua_pcall(host, 0, 1, 0), results;
    lua_State *lua = outcome == LUA_OK ? lua_tothread(host, -1) : host;
    if (outcome == LUA_OK)
        outcome = load(lua, script);
    if (outcome == LUA_OK && player_ok(script->player))
        outcome = lua_resume(lua, host, 0, &results);
    if (outcome != LUA_OK)
        report(lua, outcome);
    finish_line(script->player);
    require_answers(script);
}

static void run(struct player *player, const char *path, struct preamble *preamble)
{
    struct question_list unwanted = {0};
    struct script script = {.player = player,
                            .path = path,
                            .preamble = preamble,
                            .questions = player->questions ? player->questions : &unwanted,
                            .random = random_stream(player->seed, "scenario")};
    script_read_limits(&script);
    lua_State *host = lua_newstate(resize, &script);
    if (!host) {
        player_fail(player, HL_NO_MEMORY, "out of memory");
        return;
    }
    run_in(host, &script);
    lua_close(host);
    if (script.log)
        event_log_stop(script.log);
    question_list_free(&unwanted);
    watches_free(&script.watches);
    vec_free(&system_allocator, &script.classes);
    vec_free(&system_allocator, &script.method_locals);
}

void scenario_play(struct player *player, const char *path)
{
    run(player, path, NULL);
}

hl_status scenario_configure(const char *path, struct settings *settings, uint64_t *seed,
                             bool seed_given, struct hl_error *error)
{
    struct preamble preamble = {settings, *settings, seed, seed_given};
    struct player player = {.settings = settings, .seed = *seed};
    run(&player, path, &preamble);
    return preamble.ended || player_ok(&player)
               ? HL_OK
               : FAIL(error, player.status, "%s", player.error.message);
}
