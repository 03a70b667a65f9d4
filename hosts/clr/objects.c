/* Keeps the mirror true. An object gets there when the profiler first hears of it, and from then on
 * the collector's ranges move it, provided that the profiler takes ranges or writes in headers. Any
 * other profiler learns a new address only from the host, which describes the object afresh. */
#include "hosts/clr/state.h"

static bool mirror_did(struct hl_env *env, hl_status status)
{
    return carry_on(env, status, &clr_host.mirror.failure);
}

void show_untyped(struct hl_env *env, hl_address object, uint64_t bytes)
{
    if (!mirror_did(env, mirror_map(&clr_host.mirror, object, bytes)))
        return;
    mirror_clear_header(object);
    mirror_describe(object, bytes, 0, 0);
}

void show_typed(struct hl_env *env, hl_address object, uint64_t bytes, uint32_t number)
{
    if (!number || !mirror_did(env, mirror_map(&clr_host.mirror, object, bytes)))
        return;
    class_numbered(&clr_host.catalog, number)->bytes = bytes;
    mirror_describe(object, bytes, id_in(CLASSES, number),
                    catalog_length(&clr_host.catalog, number, bytes));
    if (clr_host.following)
        mirror_did(env, mirror_follow(&clr_host.mirror, object));
}

void follow_if_tagged(struct hl_env *env, hl_address object)
{
    if (clr_host.following || profiler_of(env)->stopped != HL_OK || !mirror_has_header(object))
        return;
    clr_host.following = true;
    if (resubscribe(env) == HL_OK)
        mirror_did(env, mirror_follow(&clr_host.mirror, object));
}

int32_t generation_of(struct hl_env *env, hl_address object)
{
    struct hl_clr_bound bound = {0};
    return PEEK(GetObjectGeneration, object, &bound) == HL_OK ? bound.generation : -1;
}

/* Gives the object's size, or 0 if there is none at that address. */
static uint64_t describe(struct hl_env *env, hl_address object)
{
    hl_class_id type = 0;
    uint64_t bytes = 0;
    if (PEEK(GetClassFromObject, object, &type) != HL_OK ||
        PEEK(GetObjectSize2, object, &bytes) != HL_OK)
        return 0;
    show_typed(env, object, bytes, class_number(env, type));
    return bytes;
}

uint64_t show(struct hl_env *env, hl_address object)
{
    if (object && object != clr_host.untyped && !mirror_follows(&clr_host.mirror, object))
        describe(env, object);
    return object_id(object);
}

void note_collection_start(struct hl_env *env, const bool collected[HL_CLR_GENERATIONS])
{
    clr_host.in_transit = true;
    clr_host.latest_sample = 0;
    clr_host.collecting_everything = collected[HL_CLR_GEN2];
    clr_host.condemned.count = clr_host.ranges.count = 0;
    uint32_t count = 0;
    if (!clr_host.following || PEEK(GetGenerationBounds, 0, &count, NULL) != HL_OK)
        return;
    if (!vec_reserve(&system_allocator, &clr_host.condemned, count)) {
        carry_on(env, HL_NO_MEMORY, NULL);
        return;
    }
    struct hl_clr_bound *bounds = clr_host.condemned.items;
    (void)PEEK(GetGenerationBounds, count, &count, bounds);
    for (uint32_t i = 0; i < count; i++)
        if (collected[bounds[i].generation])
            bounds[clr_host.condemned.count++] = bounds[i];
}

/* A young collection in a background one's first pause has no Started of its own. */
void note_collection_kind(struct hl_env *env, uint32_t generation, uint32_t type)
{
    if (type == HL_CLR_GC_BACKGROUND)
        clr_host.in_transit = clr_host.collecting_everything = false;
    else if (!clr_host.in_transit)
        note_collection_start(env, (bool[HL_CLR_GENERATIONS]){true, generation >= HL_CLR_GEN1});
}

void note_range(struct hl_env *env, struct hl_clr_moved_range range)
{
    if (!vec_push(&system_allocator, &clr_host.ranges, range))
        carry_on(env, HL_NO_MEMORY, NULL);
}

/* A range tells the profiler of objects, whether or not their births did. */
static void show_survivors(struct hl_env *env)
{
    for (size_t i = 0; i < clr_host.ranges.count; i++) {
        struct hl_clr_moved_range range = clr_host.ranges.items[i];
        for (uint64_t at = 0, bytes;
             at < range.length && (bytes = describe(env, range.new_start + at));)
            at += round_up(bytes, 8);
    }
}

static void move_mirror(struct hl_env *env)
{
    for (size_t i = 0; i < clr_host.ranges.count; i++)
        if (!mirror_did(env, mirror_lift(&clr_host.mirror, clr_host.ranges.items[i])))
            return;
    for (size_t i = 0; i < clr_host.condemned.count; i++)
        mirror_erase(&clr_host.mirror, clr_host.condemned.items[i].start,
                     clr_host.condemned.items[i].length);
    if (!mirror_did(env, mirror_land(&clr_host.mirror)))
        return;
    if (clr_host.started_late || !(profiler_of(env)->mask_low & HL_CLR_MONITOR_OBJECT_ALLOCATED))
        show_survivors(env);
}

void settle(struct hl_env *env)
{
    if (clr_host.in_transit) {
        clr_host.in_transit = false;
        move_mirror(env);
    }
    if (clr_host.must_resubscribe)
        resubscribe(env);
}

static bool note_survivor(void *env, hl_address object)
{
    note_range(env, (struct hl_clr_moved_range){object, object, sizeof(uint64_t)});
    return true;
}

/* New objects will take the memory of the dead before any range tells of them, so the host finds
 * the survivors by a walk of its own. */
void erase_swept_objects(struct hl_env *env)
{
    if (!clr_host.following)
        return;
    uint64_t visits = hub_env_of(env)->visits;
    note_collection_start(env, (bool[HL_CLR_GENERATIONS]){true, true, true, true, true});
    clr_host.in_transit = clr_host.collecting_everything = false;
    if (PEEK(EnumerateGCHeapObjects, note_survivor, env) == HL_OK)
        move_mirror(env);
    hub_env_of(env)->visits = visits;
}
