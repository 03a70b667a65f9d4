/* Stands in for the interpreter in a build that has no Lua. */
#include "workloads/scenario/language.h"

#define NO_LUA                                                                            \
    "%s: this heaplab was built without Lua; install Lua 5.4 (liblua5.4-dev on Debian), " \
    "and build again with -Dlua=enabled"

void scenario_play(struct player *player, const char *path)
{
    player_fail(player, HL_UNSUPPORTED, NO_LUA, path);
}

hl_status scenario_configure(const char *path, struct settings *settings, uint64_t *seed,
                             bool seed_given, struct hl_error *error)
{
    (void)settings;
    (void)seed;
    (void)seed_given;
    return FAIL(error, HL_UNSUPPORTED, NO_LUA, path);
}
