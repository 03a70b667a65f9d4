/* `settings` and `seed`. The VM is made from them, so they are read in a run of their own that ends
 * at the first use of the heap. In the real run they only check that they came before it. */
#include "workloads/scenario/script.h"

/* NULL in the real run. */
static struct preamble *preamble_for(lua_State *lua, const char *function)
{
    const struct script *script = script_of(lua);
    if (script->begun)
        script_stop(lua, HL_INVALID, "%s() must come first, before any class or profiler",
                    function);
    return script->preamble;
}

static int apply_settings(lua_State *lua)
{
    struct preamble *preamble = preamble_for(lua, "settings");
    struct hl_error error;
    if (lua_type(lua, 1) != LUA_TSTRING)
        script_error(lua, "settings are one string, as in settings \"gc.gen0=64k gc.verify=1\"");
    if (!preamble)
        return 0;
    if (settings_parse(preamble->settings, lua_tostring(lua, 1), &error) != HL_OK)
        script_stop(lua, HL_INVALID, "%s", error.message);
    settings_restore_assigned(preamble->settings, &preamble->given);
    script_read_limits(script_of(lua));
    return 0;
}

/* Both runs must draw the same numbers from here on. */
static int apply_seed(lua_State *lua)
{
    struct script *script = script_of(lua);
    struct preamble *preamble = preamble_for(lua, "seed");
    uint64_t seed = check_count(lua, 1, "the seed", 0, INT64_MAX);
    if (preamble && !preamble->seed_given)
        script->player->seed = *preamble->seed = seed;
    script->random = random_stream(script->player->seed, "scenario");
    return 0;
}

void open_preamble(lua_State *lua)
{
    lua_register(lua, "settings", apply_settings);
    lua_register(lua, "seed", apply_seed);
}
