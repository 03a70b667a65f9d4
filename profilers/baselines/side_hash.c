/* A hash table for each generation, rebuilt when that generation is collected.
 *
 * An entry's table is never older than its object, so a collection finds in the tables of the
 * collected generations every object that it can move or free. Survival does not imply promotion:
 * where an entry goes is read from the bounds. New objects wait in a short queue for each thread,
 * which then takes the lock once to enter them all. */
#include "base/sort.h"
#include "profilers/baselines/address_hash.h"
#include "profilers/baselines/range_index.h"

/* The oldest table also has the large, pinned and frozen objects. */
enum { TABLES = 3, OLDEST = TABLES - 1, QUEUE_LENGTH = 128 };

struct hash_thread {
    struct baseline_thread base;
    size_t queued;
    struct entry queue[QUEUE_LENGTH];
};

struct side_hash {
    struct baseline base;
    struct address_hash tables[TABLES];
};

struct home {
    hl_address start, end;
    unsigned table;
};

struct rebuild {
    struct hl_env *env;
    struct range_index index;
    VEC(struct home) homes;      /* the bounds after the collection, by address */
    VEC(uint8_t) table_of_range; /* where each range's objects go */
    size_t bound_for[TABLES];    /* how many survivors go to each table */
};

static bool enter_queue(struct hl_env *env, struct hash_thread *thread)
{
    struct side_hash *hash = env->profiler;
    pthread_mutex_lock(&hash->base.lock);
    bool ok = address_hash_reserve(&hash->tables[0], env, thread->queued);
    if (ok)
        address_hash_insert(&hash->tables[0], env, thread->queue, thread->queued);
    pthread_mutex_unlock(&hash->base.lock);
    thread->queued = 0;
    return ok;
}

static void object_allocated(struct hl_env *env, hl_address object, hl_class_id type)
{
    struct hash_thread *thread = baseline_admit(env, object, type);
    if (!thread)
        return;
    thread->queue[thread->queued++] = (struct entry){object, thread->base.newborn.id};
    if (thread->queued == QUEUE_LENGTH && !enter_queue(env, thread))
        out_of_memory(env);
}

static bool read_homes(struct rebuild *rebuild)
{
    struct hl_env *env = rebuild->env;
    bound_list bounds = {0};
    bool ok = read_bounds(env, &bounds) == HL_OK;
    for (size_t i = 0; ok && i < bounds.count; i++) {
        struct hl_clr_bound bound = bounds.items[i];
        struct home home = {bound.start, bound.start + bound.length,
                            (unsigned)min_u64((uint32_t)bound.generation, OLDEST)};
        ok = bound.length == 0 || vec_push(env->host->identity, &rebuild->homes, home);
    }
    vec_free(env->host->memory, &bounds);
    return ok && vec_sort(env->host->identity, &rebuild->homes);
}

/* The table for the addresses from `start` up to `end`, if one bound holds them all. */
static unsigned table_for(const struct rebuild *rebuild, hl_address start, hl_address end,
                          unsigned otherwise)
{
    size_t after = vec_count_up_to(&rebuild->homes, start);
    const struct home *homes = rebuild->homes.items;
    return after > 0 && end <= homes[after - 1].end ? homes[after - 1].table : otherwise;
}

/* A range that lands across two generations goes to the youngest table, which is always safe. */
static bool place_ranges(struct rebuild *rebuild, const struct range_log *log)
{
    if (!vec_extend(rebuild->env->host->identity, &rebuild->table_of_range, log->ranges.count))
        return false;
    for (size_t i = 0; i < log->ranges.count; i++) {
        struct shifted_span range = log->ranges.items[i];
        rebuild->table_of_range.items[i] =
            (uint8_t)table_for(rebuild, range.start + range.shift, range.end + range.shift, 0);
    }
    return true;
}

/* Reports the dead of a batch and writes the others at `kept`, with their new addresses. Addresses
 * are multiples of 8, so the low bits have room for the new table. Returns the next `kept`. */
static struct entry *sift_batch(struct rebuild *rebuild, const struct entry *batch, size_t count,
                                struct entry *kept)
{
    uint32_t found[RANGE_INDEX_BATCH];
    range_index_find(&rebuild->index, batch, count, found);
    uint8_t living[RANGE_INDEX_BATCH] = {0};
    hl_id dead[RANGE_INDEX_BATCH];
    size_t survivors = 0;
    for (size_t i = 0; i < count; i++) {
        living[survivors] = (uint8_t)i;
        dead[i - survivors] = batch[i].id;
        survivors += found[i] != FOUND_DEAD;
    }
    if (survivors < count)
        rebuild->env->host->died(rebuild->env, dead, count - survivors);
    for (size_t i = 0; i < survivors; i++) {
        struct entry entry = batch[living[i]];
        uint32_t range = found[living[i]];
        unsigned table;
        if (range == FOUND_UNCOLLECTED) {
            table = table_for(rebuild, entry.address, entry.address + 1, OLDEST);
        } else {
            table = rebuild->table_of_range.items[range];
            entry.address += rebuild->index.log->ranges.items[range].shift;
        }
        rebuild->bound_for[table]++;
        *kept++ = (struct entry){entry.address | table, entry.id};
    }
    return kept;
}

/* Leaves the survivors in the first `count` slots. */
static void sift(struct rebuild *rebuild, struct address_hash *old)
{
    if (old->count == 0)
        return;
    address_hash_pack(old);
    struct entry *kept = old->slots;
    for (size_t at = 0; at < old->count; at += RANGE_INDEX_BATCH)
        kept =
            sift_batch(rebuild, old->slots + at, min_u64(old->count - at, RANGE_INDEX_BATCH), kept);
    rebuild->env->touched += old->count;
    old->count = (size_t)(kept - old->slots);
}

static void enter_survivors(struct hl_env *env, const struct address_hash *old)
{
    struct side_hash *hash = env->profiler;
    struct entry queues[TABLES][2 * QUEUE_LENGTH];
    size_t queued[TABLES] = {0};
    for (size_t i = 0; i < old->count; i++) {
        struct entry entry = old->slots[i];
        unsigned table = entry.address & 3;
        queues[table][queued[table]++] = (struct entry){entry.address - table, entry.id};
        if (queued[table] == COUNT_OF(queues[0])) {
            address_hash_insert(&hash->tables[table], env, queues[table], queued[table]);
            queued[table] = 0;
        }
    }
    for (unsigned table = 0; table < TABLES; table++)
        address_hash_insert(&hash->tables[table], env, queues[table], queued[table]);
}

static bool rebuild_tables(struct rebuild *rebuild, size_t collected)
{
    struct hl_env *env = rebuild->env;
    struct side_hash *hash = env->profiler;
    struct address_hash old[TABLES];
    /* The next collection is likely to find as many young objects, so their table need not grow. */
    rebuild->bound_for[0] = hash->tables[0].count;
    for (size_t table = 0; table < collected; table++) {
        old[table] = hash->tables[table];
        hash->tables[table] = (struct address_hash){0};
        sift(rebuild, &old[table]);
    }
    bool ok = true;
    for (size_t table = 0; ok && table < TABLES; table++)
        ok = address_hash_reserve(&hash->tables[table], env, rebuild->bound_for[table]);
    for (size_t table = 0; table < collected; table++) {
        if (ok)
            enter_survivors(env, &old[table]);
        address_hash_free(&old[table], env);
    }
    return ok;
}

static bool apply(struct hl_env *env)
{
    struct side_hash *hash = env->profiler;
    const struct range_log *log = &hash->base.log;
    for (struct baseline_thread *thread = hash->base.threads; thread; thread = thread->next)
        if (!enter_queue(env, (struct hash_thread *)thread))
            return false;
    struct rebuild rebuild = {.env = env};
    bool ok = range_index_build(&rebuild.index, log, env) && read_homes(&rebuild) &&
              place_ranges(&rebuild, log) &&
              rebuild_tables(&rebuild, min_u64(log->oldest_collected, OLDEST) + 1);
    range_index_free(&rebuild.index, env);
    vec_free(env->host->identity, &rebuild.homes);
    vec_free(env->host->identity, &rebuild.table_of_range);
    return ok;
}

static hl_id id_at(struct hl_env *env, hl_address object)
{
    const struct side_hash *hash = env->profiler;
    for (size_t table = TABLES; table-- > 0;) {
        hl_id id = address_hash_find(&hash->tables[table], object);
        if (id)
            return id;
    }
    for (const struct baseline_thread *each = hash->base.threads; each; each = each->next) {
        const struct hash_thread *thread = (const struct hash_thread *)each;
        for (size_t i = 0; i < thread->queued; i++)
            if (thread->queue[i].address == object)
                return thread->queue[i].id;
    }
    return 0;
}

static hl_status list(struct hl_env *env, hl_tracked_visitor *visit, void *user)
{
    const struct side_hash *hash = env->profiler;
    for (const struct address_hash *table = hash->tables; table < hash->tables + TABLES; table++)
        baseline_visit(env, table->slots, table->capacity, visit, user);
    for (const struct baseline_thread *each = hash->base.threads; each; each = each->next) {
        const struct hash_thread *thread = (const struct hash_thread *)each;
        baseline_visit(env, thread->queue, thread->queued, visit, user);
    }
    return HL_OK;
}

static hl_status initialize(struct hl_env *env)
{
    return baseline_initialize(env, sizeof(struct side_hash), sizeof(struct hash_thread));
}

static void destroy(struct hl_env *env)
{
    struct side_hash *hash = env->profiler;
    for (size_t table = 0; table < TABLES; table++)
        address_hash_free(&hash->tables[table], env);
    baseline_destroy(env);
}

BASELINE_STRATEGY(side_hash_strategy, "side-hash",
                  "a hash table for each generation, rebuilt by its collections");
