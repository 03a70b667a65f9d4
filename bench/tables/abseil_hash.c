/* One flat hash map for each generation, rebuilt by its collections, with indexed ranges and
 * prefetched inserts into maps of the right size.
 *
 * It takes every short cut that the model heap allows and side-hash may not: it has no lock, it
 * assumes that every survivor moves up one generation, and its memory is not metered. */
#include "bench/tables/abseil_hash.h"

#include "bench/tables/abseil_map.h"
#include "bench/tables/step.h"
#include "profilers/baselines/range_index.h"

enum { MAPS = 3 };

_Static_assert((int)ABSEIL_BATCH <= (int)RANGE_INDEX_BATCH,
               "the index takes a map's batches whole");

struct abseil_hash {
    struct baseline base;
    struct abseil_map *maps[MAPS];
    size_t queued;
    struct entry queue[ABSEIL_BATCH];
};

struct sifting {
    struct hl_env *env;
    struct range_index index;
    VEC(struct entry) survivors;
};

static void enter_queue(struct abseil_hash *hash)
{
    abseil_map_insert(hash->maps[0], hash->queue, hash->queued);
    hash->queued = 0;
}

static void object_allocated(struct hl_env *env, hl_address object, hl_class_id type)
{
    struct abseil_hash *hash = env->profiler;
    const struct baseline_thread *thread = baseline_admit(env, object, type);
    must(thread, "out of memory");
    hash->queue[hash->queued++] = (struct entry){object, thread->newborn.id};
    if (hash->queued == ABSEIL_BATCH)
        enter_queue(hash);
}

static void sift(void *user, const void *batch, size_t count)
{
    struct sifting *sifting = user;
    const struct entry *entries = batch;
    uint32_t found[ABSEIL_BATCH];
    range_index_find(&sifting->index, entries, count, found);
    uint8_t living[ABSEIL_BATCH] = {0};
    hl_id dead[ABSEIL_BATCH];
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        living[kept] = (uint8_t)i;
        dead[i - kept] = entries[i].id;
        kept += found[i] != FOUND_DEAD;
    }
    sifting->env->host->died(sifting->env, dead, count - kept);
    for (size_t i = 0; i < kept; i++) {
        struct entry entry = entries[living[i]];
        entry.address += sifting->index.log->ranges.items[found[living[i]]].shift;
        sifting->survivors.items[sifting->survivors.count++] = entry;
    }
}

/* Empties the generations from `youngest` to `oldest` into the one above the youngest. */
static void promote(struct sifting *sifting, size_t youngest, size_t oldest)
{
    struct abseil_map **maps = ((struct abseil_hash *)sifting->env->profiler)->maps;
    size_t most = 0;
    for (size_t age = youngest; age <= oldest; age++)
        most += abseil_map_count(maps[age]);
    sifting->survivors.count = 0;
    must(vec_reserve(&system_allocator, &sifting->survivors, most), "out of memory");
    for (size_t age = youngest; age <= oldest; age++) {
        abseil_map_each(maps[age], sift, sifting);
        abseil_map_destroy(maps[age]);
        maps[age] = abseil_map_create();
    }
    abseil_map_reserve(maps[youngest + 1], sifting->survivors.count);
    abseil_map_insert(maps[youngest + 1], sifting->survivors.items, sifting->survivors.count);
}

static bool apply(struct hl_env *env)
{
    struct abseil_hash *hash = env->profiler;
    enter_queue(hash);
    size_t young = abseil_map_count(hash->maps[0]);
    struct sifting sifting = {.env = env};
    must(range_index_build(&sifting.index, &hash->base.log, env), "out of memory");
    if (hash->base.log.oldest_collected > 0)
        promote(&sifting, 1, min_u64(hash->base.log.oldest_collected, MAPS - 1));
    promote(&sifting, 0, 0);
    abseil_map_reserve(hash->maps[0], young + young / 8);
    range_index_free(&sifting.index, env);
    vec_free(&system_allocator, &sifting.survivors);
    return true;
}

static hl_id id_at(struct hl_env *env, hl_address object)
{
    struct abseil_hash *hash = env->profiler;
    if (hash->queued > 0)
        enter_queue(hash);
    hl_id id = 0;
    for (size_t age = MAPS; !id && age-- > 0;)
        id = abseil_map_find(hash->maps[age], object);
    return id;
}

struct listing {
    struct hl_env *env;
    hl_tracked_visitor *visit;
    void *user;
};

static void list_batch(void *user, const void *entries, size_t count)
{
    const struct listing *listing = user;
    baseline_visit(listing->env, entries, count, listing->visit, listing->user);
}

static hl_status list(struct hl_env *env, hl_tracked_visitor *visit, void *user)
{
    struct abseil_hash *hash = env->profiler;
    enter_queue(hash);
    for (size_t age = 0; age < MAPS; age++)
        abseil_map_each(hash->maps[age], list_batch, &(struct listing){env, visit, user});
    return HL_OK;
}

static hl_status initialize(struct hl_env *env)
{
    TRY(baseline_initialize(env, sizeof(struct abseil_hash), sizeof(struct baseline_thread)));
    for (size_t age = 0; age < MAPS; age++)
        ((struct abseil_hash *)env->profiler)->maps[age] = abseil_map_create();
    return HL_OK;
}

static void destroy(struct hl_env *env)
{
    for (size_t age = 0; age < MAPS; age++)
        abseil_map_destroy(((struct abseil_hash *)env->profiler)->maps[age]);
    baseline_destroy(env);
}

BASELINE_STRATEGY(abseil_hash_strategy, "abseil", "side-hash's design on Abseil's flat hash map");
