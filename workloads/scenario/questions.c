/* What a script may ask of the heap and of the profilers, and what it expects to hear. Asking is
 * no operation and is charged to nobody. */
#include "profapi/answers.h"
#include "profilers/registry.h"
#include "workloads/scenario/script.h"

enum { STEPS_IN_AN_EVENT = 50 };

static const char *push_quoted(lua_State *lua, int index)
{
    const char *text = push_text(lua, index);
    return lua_type(lua, index) == LUA_TSTRING ? lua_pushfstring(lua, "\"%s\"", text) : text;
}

/* expect(condition [, message]) or expect(actual, wanted [, message]) */
static int expect(lua_State *lua)
{
    struct script *script = script_begin(lua);
    luaL_checkany(lua, 1);
    bool compares =
        lua_gettop(lua) > 1 && !(lua_isboolean(lua, 1) && lua_type(lua, 2) == LUA_TSTRING);
    if (!compares && lua_isfunction(lua, 1))
        script_error(lua, "a function is always true; call it, as in expect(alive(a))");
    if (compares ? lua_compare(lua, 1, 2, LUA_OPEQ) : lua_toboolean(lua, 1)) {
        script->player->expectations++;
        return 0;
    }
    const char *message = luaL_optstring(lua, compares ? 3 : 2, "");
    const char *wanted = compares ? push_quoted(lua, 2) : "true";
    script_stop(lua, HL_UNMET, "%.500s%sexpected %.500s, but got %.500s", message,
                *message ? ": " : "", wanted, push_quoted(lua, 1));
}

static hl_vm *vm_of(lua_State *lua)
{
    return script_begin(lua)->player->vm;
}

static int alive(lua_State *lua)
{
    lua_pushboolean(lua, find_watch(script_of(lua), check_value(lua, 1, AN_OBJECT)) != NULL);
    return 1;
}

static int moved(lua_State *lua)
{
    uint64_t moved_in = check_object(lua, 1)->moved_in;
    lua_pushboolean(lua, moved_in && moved_in == vm_collections(vm_of(lua)));
    return 1;
}

static int generation(lua_State *lua)
{
    enum hl_generation found = hl_generation_of(vm_of(lua), check_object(lua, 1)->at);
    if (found <= HL_GEN2)
        lua_pushinteger(lua, found);
    else
        lua_pushstring(lua, vm_generation_name(found));
    return 1;
}

static int address(lua_State *lua)
{
    lua_pushinteger(lua, (lua_Integer)hl_address_of(vm_of(lua), check_object(lua, 1)->at));
    return 1;
}

static int heap(lua_State *lua)
{
    struct hl_vm_stats stats = {.size = sizeof stats};
    hl_vm_get_stats(vm_of(lua), &stats);
    lua_createtable(lua, 0, 4 + HL_GENERATIONS);
    set_count(lua, "collections", stats.collections[HL_GEN0]);
    set_count(lua, "allocated", stats.allocated_bytes);
    set_count(lua, "held", stats.region_bytes);
    lua_pushboolean(lua, stats.compacted);
    lua_setfield(lua, -2, "compacted");
    for (enum hl_generation i = HL_GEN0; i < HL_GENERATIONS; i++) {
        lua_createtable(lua, 0, 3);
        set_count(lua, "objects", stats.objects_after[i]);
        set_count(lua, "bytes", stats.bytes_after[i] - stats.gap_bytes_after[i]);
        set_count(lua, "gaps", stats.gap_bytes_after[i]);
        lua_setfield(lua, -2, vm_generation_name(i));
    }
    return 1;
}

/* The one that the first argument names, or NULL. */
static hl_profiler *find_profiler(lua_State *lua)
{
    const struct hub *hub = vm_hub(vm_of(lua));
    const char *name = check_name(lua, 1);
    for (unsigned i = 0; i < hub->profiler_count; i++)
        if (strcmp(hub->profilers[i]->strategy.name, name) == 0)
            return hub->profilers[i];
    return NULL;
}

static int attach_profiler(lua_State *lua)
{
    const struct player *player = script_begin(lua)->player;
    const struct hl_strategy *strategy;
    struct hl_error error;
    const char *name = check_name(lua, 1);
    if (player->objects_allocated)
        script_error(lua, "profiler() must come before the first object");
    if (!find_profiler(lua) &&
        (strategy_lookup(name, &strategy, &error) != HL_OK ||
         vm_attach(player->vm, strategy, player->settings, NULL, &error) != HL_OK))
        script_error(lua, "%s", error.message);
    lua_settop(lua, 1);
    return 1;
}

static void set_number(lua_State *lua, const char *key, double value)
{
    lua_Integer whole;
    if (lua_numbertointeger(value, &whole) && (double)whole == value)
        lua_pushinteger(lua, whole);
    else
        lua_pushnumber(lua, value);
    lua_setfield(lua, -2, key);
}

static hl_status push_totals(lua_State *lua, hl_profiler *profiler)
{
    struct hl_live live = {.size = sizeof live};
    struct hl_costs costs = {.size = sizeof costs};
    TRY(hl_profiler_live(profiler, &live));
    script_spend(lua, live.tracked);
    hl_profiler_costs(profiler, &costs);
    lua_newtable(lua);
    set_count(lua, "tracked", live.tracked);
    set_number(lua, "objects", live.objects);
    set_number(lua, "bytes", live.bytes);
    set_number(lua, "low", live.low);
    set_number(lua, "high", live.high);
    set_count(lua, "tag_bytes", costs.tag_bytes);
    set_count(lua, "memory", costs.tag_bytes + costs.runtime_bytes + costs.profiler_bytes);
    set_count(lua, "work", costs.callbacks + costs.queries + costs.visits + costs.touched);
    return HL_OK;
}

static hl_status push_belief(lua_State *lua, hl_profiler *profiler, hl_ref object)
{
    struct hl_tracked found;
    hl_status status =
        profiler_find(profiler, profiler->hub->control, hl_address_of(vm_of(lua), object),
                      (hl_jobject)&object, &found);
    if (status == HL_NOT_FOUND) {
        lua_pushnil(lua);
        return HL_OK;
    }
    lua_newtable(lua);
    set_count(lua, "id", found.id);
    set_count(lua, "size", found.bytes);
    set_number(lua, "weight", found.weight);
    set_number(lua, "span", found.span);
    return status;
}

/* believes(strategy [, object]) */
static int believes(lua_State *lua)
{
    hl_profiler *profiler = find_profiler(lua);
    const char *name = lua_tostring(lua, 1);
    if (!profiler)
        script_error(lua, "%.200s is not running; start it with profiler \"%.200s\"", name, name);
    hl_status status = lua_gettop(lua) == 1 ? push_totals(lua, profiler)
                                            : push_belief(lua, profiler, check_object(lua, 2)->at);
    if (status != HL_OK)
        script_error(lua, "%.200s cannot answer: %s", name,
                     profiler->stopped ? profiler->stop_reason.message
                                       : "it does not keep track of that");
    return 1;
}

static int listen_for_events(lua_State *lua)
{
    struct script *script = script_begin(lua);
    struct hl_error error;
    if (!script->log && event_log_attach(script->player->vm, script->player->settings, true,
                                         &script->log, &error) != HL_OK)
        script_error(lua, "%s", error.message);
    event_log_start(script->log);
    return 0;
}

static void push_event(lua_State *lua, const struct event_log *log, const struct logged *event)
{
    lua_newtable(lua);
    lua_pushstring(lua, event->name);
    lua_setfield(lua, -2, "name");
    lua_pushstring(lua, event->surface == SURFACE_CLR ? "clr" : "jvmti");
    lua_setfield(lua, -2, "surface");
    if (event->address)
        set_count(lua, "address", event->address);
    if (event->serial) {
        push_value(lua, AN_OBJECT, event->serial);
        lua_setfield(lua, -2, "object");
    }
    if (event->method) {
        push_value(lua, A_METHOD, event->method - 1);
        lua_setfield(lua, -2, "method");
    }
    if (!event->ranges)
        return;
    lua_newtable(lua);
    for (uint32_t i = 0; i < event->ranges; i++) {
        const struct hl_clr_moved_range *range = &log->ranges.items[event->first_range + i];
        lua_newtable(lua);
        set_count(lua, "from", range->old_start);
        set_count(lua, "to", range->new_start);
        set_count(lua, "length", range->length);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    lua_setfield(lua, -2, "ranges");
}

/* events([name]) */
static int list_events(lua_State *lua)
{
    const struct event_log *log = script_begin(lua)->log;
    if (!log)
        script_error(lua, "no events are being logged; call listen() before the events come");
    const char *wanted =
        lua_isnoneornil(lua, 1) ? NULL : log->names[check_word(lua, 1, "an event", log->names)];
    if (log->dropped)
        script_error(lua, "more than %d events have come since listen()", MOST_LOGGED);
    script_spend(lua, log->events.count);
    lua_newtable(lua);
    lua_Integer count = 0;
    for (size_t i = 0; i < log->events.count; i++) {
        if (!wanted || strcmp(wanted, log->events.items[i].name) == 0) {
            script_spend(lua, STEPS_IN_AN_EVENT);
            push_event(lua, log, &log->events.items[i]);
            lua_rawseti(lua, -2, ++count);
        }
    }
    return 1;
}

void open_questions(lua_State *lua)
{
    static const luaL_Reg functions[] = {{"expect", expect},
                                         {"alive", alive},
                                         {"moved", moved},
                                         {"generation", generation},
                                         {"address", address},
                                         {"heap", heap},
                                         {"profiler", attach_profiler},
                                         {"believes", believes},
                                         {"listen", listen_for_events},
                                         {"events", list_events},
                                         {NULL}};
    luaL_setfuncs(lua, functions, 0);
}
