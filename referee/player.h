/* Plays a source's operations on a VM. The first failure sticks and later operations do nothing, so
 * a source need only ask player_ok in its long loops. */
#ifndef REFEREE_PLAYER_H
#define REFEREE_PLAYER_H

#include "base/error.h"
#include "base/random.h"
#include "base/vec.h"
#include "referee/op.h"
#include "toyvm/host.h"

#include <stdio.h>

/* Sees each operation. A status other than HL_OK ends the run, with the message in `error`. */
struct op_observer {
    void (*before)(void *user, const struct op *op);
    /* `created` is the new object after an OP_NEW. */
    hl_status (*after)(void *user, const struct op *op, hl_ref created, struct hl_error *error);
    void (*finalizing)(void *user, hl_ref object);
    void *user;
};

struct progress {
    void (*report)(void *user, const char *label, uint64_t objects);
    void *user;
    const char *label;
};

struct played_frame {
    hl_ref *locals;
    uint32_t count;
};

struct played_thread {
    hl_thread *thread; /* NULL until it starts, and after it ends */
    VEC(struct played_frame) frames;
    struct played_frame running;
};

struct played_root {
    hl_handle handle;
    enum root_kind kind;
};

struct played_type {
    hl_type *type;
    enum finalization finalization;
    struct place resurrect_into;
};

/* How far a scenario has come. Counting its lines slows it, so they are counted only if asked. */
struct played_lines {
    bool are_counted;
    /* Optional. Called before the first line, and after each, even one that fails. */
    void (*finished)(void *user);
    void *user;
    uint32_t number; /* of the line that is running, in the file */
    uint64_t run;    /* how many have begun, counting each time that one does */
};

struct player {
    hl_vm *vm;
    const struct settings *settings;
    uint64_t seed;
    struct op_observer observer;
    struct progress progress;
    const void *kept; /* the source's, as in its struct source; may be NULL */
    FILE *transcript; /* where a workload prints, or NULL */
    /* With gc.barrier=0, a scenario may catch the loss of an object. The run then has no ending. */
    bool may_lose_objects;
    /* Optional: hears the name that a source gives to the object that it has just allocated. */
    void (*named)(void *user, const char *name);
    void *named_user;
    struct played_lines lines;
    struct question_list *questions; /* optional: takes a lesson's, as in workloads/lesson.h */

    hl_status status;
    struct hl_error error;
    const char *warning;   /* something that the reader of the results must know */
    uint32_t leaking_site; /* of a leak that the source planted: its method + 1 */
    uint64_t objects_allocated, bytes_allocated;
    bool ending;           /* the source is over, and play_ending has begun */
    uint64_t expectations; /* of a scenario, that have held */
    uint64_t reading_ns;   /* CPU time spent parsing a file, which is no part of the program's */

    VEC(struct played_type) types;
    VEC(hl_method *) methods;
    VEC(struct played_thread) threads;
    VEC(struct played_root) roots;
    VEC(uint32_t) spare_roots;
    uint32_t roots_taken;

    /* If nobody observes and nothing has failed: a copy of the thread that played last, and its
     * number + 1. Otherwise the number is 0. */
    struct played_thread direct;
    uint64_t direct_number;
};

/* Fill in the first fields and leave the rest zero. Once the player has played, it must not move or
 * be given an observer. */
void player_destroy(struct player *player);

void play(struct player *player, const struct op *op);

/* A full collection, finalizers, and another full collection. */
void play_ending(struct player *player);

static inline bool player_ok(const struct player *player)
{
    return player->status == HL_OK;
}

void player_fail(struct player *player, hl_status status, const char *format, ...) PRINTF_LIKE(3);
void player_say(struct player *player, const char *format, ...) PRINTF_LIKE(2);

/* For a source's own checks. The reference is stale after the next operation. */
hl_ref player_peek(const struct player *player, uint32_t thread, struct place place);

/* Root numbers that are not in use. Returning one also releases what it holds. */
struct place player_take_root(struct player *player);
void player_return_root(struct player *player, struct place root);

uint32_t play_type(struct player *player, const char *name);
uint32_t play_finalized_type(struct player *player, const char *name,
                             enum finalization finalization, struct place resurrect_into);
uint32_t play_method(struct player *player, const char *name);

/* As hl_name_slot. It is no operation, since a slot's name changes nothing that a program does. */
void player_name_slot(struct player *player, uint32_t type, const char *name);

/* ---- What the commonest operations do. Sources call play_new and the rest instead. ---- */

enum { OBJECTS_BETWEEN_REPORTS = 1 << 16 };

hl_ref player_peek_root(const struct player *player, struct place place);
void player_put_root(struct player *player, uint32_t number, hl_ref object);
void player_report_progress(const struct player *player);

static inline bool thread_has_local(const struct played_thread *played, struct place place)
{
    return place.kind == PLACE_LOCAL && place.index < played->running.count;
}

static inline hl_ref thread_peek(const struct player *player, const struct played_thread *played,
                                 struct place place)
{
    if (__builtin_expect(thread_has_local(played, place), 1))
        return played->running.locals[place.index];
    if (place.kind == PLACE_NULL)
        return constant_at(place);
    return place.kind == PLACE_LOCAL ? NULL : player_peek_root(player, place);
}

static inline void thread_put(struct player *player, const struct played_thread *played,
                              struct place place, hl_ref object)
{
    if (__builtin_expect(thread_has_local(played, place), 1))
        played->running.locals[place.index] = object;
    else if (place.kind == PLACE_ROOT)
        player_put_root(player, place.index, object);
}

/* Counts a new object, and puts it in its place. */
static inline void thread_receive(struct player *player, const struct played_thread *played,
                                  struct place to, hl_ref object, uint64_t bytes)
{
    player->bytes_allocated += bytes;
    player->objects_allocated++;
    thread_put(player, played, to, object);
    if (__builtin_expect(player->objects_allocated % OBJECTS_BETWEEN_REPORTS == 0, 0))
        player_report_progress(player);
}

/* False if the object is null or has no slots. */
static inline bool wrap_slot(const struct player *player, hl_ref object, uint32_t *slot)
{
    uint32_t count = object ? vm_slot_count(player->vm, object) : 0;
    if (__builtin_expect(*slot < count, 1))
        return true;
    *slot = count ? *slot % count : 0;
    return count > 0;
}

static inline void thread_load(struct player *player, const struct played_thread *played,
                               struct place to, hl_ref object, uint32_t slot)
{
    thread_put(player, played, to, wrap_slot(player, object, &slot) ? hl_load(object, slot) : NULL);
}

static inline void thread_store(struct player *player, const struct played_thread *played,
                                hl_ref object, uint32_t slot, struct place from)
{
    if (wrap_slot(player, object, &slot))
        hl_store(played->thread, object, slot, thread_peek(player, played, from));
}

/* ---- One function for each common operation ----
 *
 * Making a struct op and taking it apart costs more than a store or an allocation does. So while
 * nobody observes, the first four do their work in place. They save the test for an immediate too,
 * so a source whose `object` may be one must call play. */

static inline bool plays_directly(const struct player *player, uint32_t thread)
{
    return __builtin_expect(player->direct_number == thread + UINT64_C(1), 1);
}

/* NULL if the object needs the VM's slow path. */
static inline hl_ref new_directly(const struct player *player, uint32_t type, uint64_t bytes,
                                  uint32_t slots)
{
    const hl_type *defined = player->types.items[type].type;
    hl_ref object;
    if (__builtin_expect(vm_try_new(player->direct.thread, defined, bytes, slots, &object), 1))
        return object;
    return vm_try_new_announced(player->direct.thread, defined, bytes, slots);
}

static inline void play_new(struct player *player, uint32_t thread, struct place to, uint32_t type,
                            uint64_t bytes, uint32_t slots)
{
    hl_ref object;
    if (plays_directly(player, thread) && type < player->types.count &&
        (object = new_directly(player, type, bytes, slots)))
        thread_receive(player, &player->direct, to, object, bytes);
    else
        play(player,
             &(struct op){OP_NEW, thread, to, .subject = type, .bytes = bytes, .slots = slots});
}

static inline void play_copy(struct player *player, uint32_t thread, struct place to,
                             struct place from)
{
    if (plays_directly(player, thread))
        thread_put(player, &player->direct, to, thread_peek(player, &player->direct, from));
    else
        play(player, &(struct op){OP_COPY, thread, to, from});
}

static inline void play_load(struct player *player, uint32_t thread, struct place to,
                             struct place object, uint32_t slot)
{
    if (plays_directly(player, thread))
        thread_load(player, &player->direct, to, thread_peek(player, &player->direct, object),
                    slot);
    else
        play(player, &(struct op){OP_LOAD, thread, to, object, .slots = slot});
}

static inline void play_store(struct player *player, uint32_t thread, struct place object,
                              uint32_t slot, struct place from)
{
    if (plays_directly(player, thread))
        thread_store(player, &player->direct, thread_peek(player, &player->direct, object), slot,
                     from);
    else
        play(player, &(struct op){OP_STORE, thread, object, from, .slots = slot});
}

static inline void play_hold(struct player *player, uint32_t thread, struct place root,
                             enum root_kind kind, struct place from)
{
    play(player, &(struct op){OP_HOLD, thread, root, from, .mode = kind});
}

static inline void play_static(struct player *player, struct place root, const char *name,
                               struct place from)
{
    play(player, &(struct op){OP_HOLD, 0, root, from, .mode = ROOT_STATIC, .name = name});
}

static inline void play_enter(struct player *player, uint32_t thread, uint32_t method,
                              uint32_t locals)
{
    play(player, &(struct op){OP_ENTER, thread, .subject = method, .slots = locals});
}

static inline void play_leave(struct player *player, uint32_t thread)
{
    play(player, &(struct op){OP_LEAVE, thread});
}

#endif
