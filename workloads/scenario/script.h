/* A scenario while it runs. For this folder alone.
 *
 * Objects, classes and methods are numbers dressed as light userdata. Lua owns nothing of ours and
 * runs no finalizer, so its collector cannot change a result.
 *
 * Any function here that takes a lua_State may raise an error. An ordinary one can be caught by
 * pcall. Once the player has failed, nothing can. */
#ifndef WORKLOADS_SCENARIO_SCRIPT_H
#define WORKLOADS_SCENARIO_SCRIPT_H

#include "base/map.h"
#include "workloads/event_log.h"
#include "workloads/lesson.h"
#include "workloads/scenario/language.h"

#include <lauxlib.h>

/* An object that is in the heap. An unseen weak root follows it, and is its place in operations. */
struct watch {
    uint64_t serial;
    hl_ref at;
    uint64_t moved_in; /* the last collection that moved it, or 0 */
    uint32_t type;
    struct place place;
    struct grip {
        struct place root; /* NOWHERE until it is first needed */
        bool holds;
    } kept, pinned;
};

typedef VEC(uint32_t) watch_list;

struct watches {
    VEC(struct watch) all;
    watch_list young, old, spare;
    struct map by_serial, by_place_in_heap;
    uint64_t collections, full_collections; /* as of which all this is right */
};

/* What a class or method is charged, beside its name. */
enum { DEFINITION_BYTES = 256 };

struct shape {
    uint64_t size; /* 0 for the least that will do */
    uint32_t slots;
    uint32_t heap; /* 0, HL_POH or HL_FROZEN */
};

/* The settings and seed, while scenario_configure is reading them. */
struct preamble {
    struct settings *settings;
    struct settings given;
    uint64_t *seed;
    bool seed_given, ended;
};

/* A method whose body is a Lua function that is running. */
struct call {
    uint32_t thread;
    size_t depth;
    struct call *outer;
};

struct script {
    struct player *player;
    const char *path;
    struct preamble *preamble; /* or NULL */
    bool begun;                /* it has used the heap */

    uint64_t steps;
    uint64_t lua_bytes, other_bytes, heap_bytes, allocated_since_measuring;
    uint64_t step_limit, memory_limit;
    bool lenient;
    struct random random;

    uint32_t thread;
    struct call *call;
    struct watches watches;
    VEC(struct shape) classes;
    VEC(uint32_t) method_locals;
    struct event_log *log; /* once it listens */
    struct question_list *questions;
};

/* ---- run.c ---- */

struct script *script_of(lua_State *lua);
/* For all that needs the VM. While only the preamble is wanted, this ends the script. */
struct script *script_begin(lua_State *lua);
void script_read_limits(struct script *script);
/* 0 if no line of the script is running. */
int script_line(lua_State *lua);

_Noreturn void script_error(lua_State *lua, const char *format, ...) PRINTF_LIKE(2);
/* Fails the run, at the current line. */
_Noreturn void script_stop(lua_State *lua, hl_status status, const char *format, ...)
    PRINTF_LIKE(3);
void script_spend(lua_State *lua, uint64_t steps);
/* Lua does not say when a line goes on after a function that it called. That counts as running it
 * again, so that an operation always belongs to the line that asked for it. */
void script_resume_line(lua_State *lua);
/* Stops the script unless there is room for this much more. */
void script_need_memory(lua_State *lua, uint64_t bytes);
/* After a lua_pcall: raises again what may not be caught. */
void script_pass_on(lua_State *lua, int outcome);
/* Both. Returns whether the call succeeded. */
bool script_try(lua_State *lua, int arguments);

/* ---- values.c ---- */

enum value_kind { NOT_OURS, AN_OBJECT, A_CLASS, A_METHOD };

void push_value(lua_State *lua, enum value_kind kind, uint64_t number);
enum value_kind kind_of_value(lua_State *lua, int index);
uint64_t check_value(lua_State *lua, int index, enum value_kind kind);
/* As tostring does it, without any address. The text is left on the stack. */
const char *push_text(lua_State *lua, int index);

const char *check_name(lua_State *lua, int index);
uint64_t check_count(lua_State *lua, int index, const char *what, uint64_t least, uint64_t most);
/* A number, or text such as "64k". */
uint64_t check_size(lua_State *lua, int index, const char *what);
/* `words` ends with NULL. */
unsigned check_word(lua_State *lua, int index, const char *what, const char *const *words);
void set_count(lua_State *lua, const char *key, uint64_t count);

/* Gives the value on top of the stack a metatable that the script cannot see. */
void give_behaviour(lua_State *lua, const luaL_Reg *metamethods);
/* A global that is indexed like a table. */
void define_proxy(lua_State *lua, const char *name, lua_CFunction read, lua_CFunction write);

/* Pushes one of the tables that the script cannot see. */
enum hidden_table { OBJECT_NAMES, CLASS_FIELDS, ROOT_NUMBERS, QUESTION_CHOICES };
void push_hidden(lua_State *lua, enum hidden_table table);

/* ---- watches.c ---- */

/* Plays it on the current thread, and catches up with any collection. */
void script_play(lua_State *lua, struct op op);
/* Plays an OP_NEW, and pushes the object. */
void script_allocate(lua_State *lua, struct op op);
/* NULL once it has been collected. Stale after the next allocation. */
struct watch *find_watch(const struct script *script, uint64_t serial);
struct watch *check_object(lua_State *lua, int index);
/* NOWHERE for nil. */
struct place check_reference(lua_State *lua, int index);
void push_reference(lua_State *lua, hl_ref object);
void watches_free(struct watches *watches);

/* ---- order.c: the functions whose stock versions depend on addresses or the clock ---- */

/* Pushes a list of the table's keys, in order, and returns how many there are. */
lua_Integer push_keys(lua_State *lua, int table);
int ordered_pairs(lua_State *lua);
int ordered_next(lua_State *lua);
int stable_sort(lua_State *lua);

/* ---- Each adds its part of the globals ---- */

void open_sandbox(lua_State *lua);
void open_objects(lua_State *lua);
void open_roots(lua_State *lua);
void open_threads(lua_State *lua);
void open_questions(lua_State *lua);
void open_background(lua_State *lua);
void open_lesson(lua_State *lua);
void open_preamble(lua_State *lua);

/* sandbox.c. What to add to Lua's message about a name that is left out on purpose, or "". */
const char *sandbox_hint(const char *message);
/* lesson.c. Fails the run if a question was asked and never answered. */
void require_answers(const struct script *script);
/* roots.c. The root that has this key. */
struct place check_root(lua_State *lua, int index);
/* threads.c. `Method(body)`. */
int call_method(lua_State *lua);

#endif
