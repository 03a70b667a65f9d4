/* Follows each object of a scenario without keeping it alive, and without a profiler seeing it.
 * After every operation the watches agree with the heap. A young collection costs only the young
 * ones. */
#include "workloads/scenario/script.h"

/* What is charged to the limits. A watch's bytes include its root, handle and map entries. */
enum { STEPS_IN_AN_OPERATION = 10, STEPS_IN_A_VISIT = 2, BYTES_IN_A_STEP = 32, WATCH_BYTES = 192 };

static void require_memory(lua_State *lua, bool obtained)
{
    if (!obtained)
        script_stop(lua, HL_NO_MEMORY, "out of memory");
}

static void file_watch(lua_State *lua, uint32_t number)
{
    struct script *script = script_of(lua);
    struct watches *watches = &script->watches;
    hl_ref at = watches->all.items[number].at;
    watch_list *list = !at                                                  ? &watches->spare
                       : hl_generation_of(script->player->vm, at) < HL_GEN2 ? &watches->young
                                                                            : &watches->old;
    require_memory(lua, vec_push(&system_allocator, list, number));
    require_memory(
        lua, !at || map_put(&system_allocator, &watches->by_place_in_heap, (uintptr_t)at, number));
}

static void follow(struct script *script, struct watch *watch)
{
    hl_ref now = player_peek(script->player, 0, watch->place);
    if (now == watch->at)
        return;
    map_remove(&script->watches.by_place_in_heap, (uintptr_t)watch->at);
    if (!now)
        map_remove(&script->watches.by_serial, watch->serial);
    watch->at = now;
    watch->moved_in = script->watches.collections;
}

static struct hl_vm_stats measure_heap(struct script *script)
{
    struct hl_vm_stats stats = {.size = sizeof stats};
    hl_vm_get_stats(script->player->vm, &stats);
    script->heap_bytes = stats.region_bytes;
    script->allocated_since_measuring = 0;
    return stats;
}

/* All leave their old places before any takes its new one, which may have been another's. Filing
 * adds no more young ones than have been read, so that list is rewritten in place. */
static void catch_up(lua_State *lua, struct script *script)
{
    struct watches *watches = &script->watches;
    uint64_t full_collections = measure_heap(script).collections[HL_GEN2];
    while (full_collections != watches->full_collections && watches->old.count)
        require_memory(lua, vec_push(&system_allocator, &watches->young,
                                     watches->old.items[--watches->old.count]));
    watches->full_collections = full_collections;
    watches->collections = vm_collections(script->player->vm);
    size_t count = watches->young.count;
    for (size_t i = 0; i < count; i++)
        follow(script, &watches->all.items[watches->young.items[i]]);
    watches->young.count = 0;
    for (size_t i = 0; i < count; i++)
        file_watch(lua, watches->young.items[i]);
    script_spend(lua, count * STEPS_IN_A_VISIT);
}

/* A full heap leaves the VM usable. A lost object does not, but it is the point of a lesson. */
static bool may_be_caught(const struct player *player, hl_status status)
{
    return status == HL_HEAP_FULL || (status == HL_CORRUPT && player->may_lose_objects &&
                                      !settings_find(player->settings, "gc.barrier")->value);
}

static void play_or_raise(lua_State *lua, struct op op, uint32_t spare_if_full)
{
    struct script *script = script_begin(lua);
    struct player *player = script->player;
    script_resume_line(lua);
    script_spend(lua, STEPS_IN_AN_OPERATION);
    if (*vm_corruption(player->vm))
        script_stop(lua, HL_CORRUPT, "the heap cannot be used once an object has been lost");
    op.thread = script->thread;
    play(player, &op);
    hl_status status = player->status;
    player->status = HL_OK;
    if (status != HL_OK && !may_be_caught(player, status))
        script_stop(lua, status, "%s", player->error.message);
    if (vm_collections(player->vm) != script->watches.collections)
        catch_up(lua, script);
    if (status == HL_OK)
        return;
    if (op.kind == OP_NEW)
        file_watch(lua, spare_if_full);
    script_error(lua, "%s", player->error.message);
}

void script_play(lua_State *lua, struct op op)
{
    play_or_raise(lua, op, 0);
}

/* A spare one's root has cleared, and is used again as it is. */
static uint32_t take_watch(lua_State *lua, struct script *script)
{
    struct watches *watches = &script->watches;
    if (watches->spare.count)
        return watches->spare.items[--watches->spare.count];
    script_need_memory(lua, WATCH_BYTES);
    script->other_bytes += WATCH_BYTES;
    struct watch watch = {.place = player_take_root(script->player)};
    script_play(lua, (struct op){OP_HOLD, .to = watch.place, .subject = HOLD_UNSEEN,
                                 .mode = ROOT_WEAK_LONG});
    require_memory(lua, vec_push(&system_allocator, &watches->all, watch));
    return (uint32_t)watches->all.count - 1;
}

void script_allocate(lua_State *lua, struct op op)
{
    struct script *script = script_of(lua);
    if ((script->allocated_since_measuring += op.bytes) >= 64 * KIB) {
        measure_heap(script);
        script_need_memory(lua, op.bytes);
    }
    script_spend(lua, op.bytes / BYTES_IN_A_STEP);
    uint32_t number = take_watch(lua, script);
    struct watch *watch = &script->watches.all.items[number];
    op.to = watch->place;
    play_or_raise(lua, op, number);
    watch->serial = script->player->objects_allocated;
    watch->at = player_peek(script->player, 0, watch->place);
    watch->type = op.subject;
    watch->moved_in = 0;
    file_watch(lua, number);
    require_memory(lua,
                   map_put(&system_allocator, &script->watches.by_serial, watch->serial, number));
    push_value(lua, AN_OBJECT, watch->serial);
}

struct watch *find_watch(const struct script *script, uint64_t serial)
{
    const uint64_t *number = map_find(&script->watches.by_serial, serial);
    return number ? &script->watches.all.items[*number] : NULL;
}

struct watch *check_object(lua_State *lua, int index)
{
    struct watch *watch = find_watch(script_of(lua), check_value(lua, index, AN_OBJECT));
    if (!watch)
        script_error(lua,
                     "'%.200s' has been collected. A Lua variable is not a root: use keep(), or "
                     "store it in something that is alive",
                     push_text(lua, index));
    return watch;
}

struct place check_reference(lua_State *lua, int index)
{
    return lua_isnoneornil(lua, index) ? NOWHERE : check_object(lua, index)->place;
}

void push_reference(lua_State *lua, hl_ref object)
{
    const struct watches *watches = &script_of(lua)->watches;
    const uint64_t *number =
        object ? map_find(&watches->by_place_in_heap, (uintptr_t)object) : NULL;
    if (number)
        push_value(lua, AN_OBJECT, watches->all.items[*number].serial);
    else if (object)
        script_error(lua, "this reference dangles: the collector lost its object");
    else
        lua_pushnil(lua);
}

void watches_free(struct watches *watches)
{
    vec_free(&system_allocator, &watches->all);
    vec_free(&system_allocator, &watches->young);
    vec_free(&system_allocator, &watches->old);
    vec_free(&system_allocator, &watches->spare);
    map_free(&system_allocator, &watches->by_serial);
    map_free(&system_allocator, &watches->by_place_in_heap);
}
