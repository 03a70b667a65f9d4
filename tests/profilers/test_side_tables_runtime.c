/* Delivers events, and works out the right answers one object at a time. */
#include "tests/profilers/test_side_tables_runtime.h"

#include "base/sort.h"
#include "profapi/answers.h"
#include "profapi/clr_events.h"
#include "profilers/registry.h"

static hl_status get_bounds(struct hl_env *env, uint32_t capacity, uint32_t *count,
                            struct hl_clr_bound bounds[])
{
    const struct runtime *runtime = hub_runtime_of(env);
    *count = 0;
    for (int generation = HL_CLR_POH; generation >= 0; generation--)
        for (size_t i = REGIONS; i-- > 0;) {
            struct region region = runtime->regions[i];
            if (region.generation == generation && (*count)++ < capacity)
                bounds[*count - 1] =
                    (struct hl_clr_bound){generation, region.start, region.end - region.start};
        }
    return HL_OK;
}

static const struct hl_clr_info info = {.size = sizeof info, .GetGenerationBounds = get_bounds};
static const struct hub_backend backend = {.clr = &info};

static void note_deaths(void *user, const hl_id *ids, size_t count)
{
    struct runtime *runtime = user;
    for (size_t i = 0; i < count; i++)
        PUSH(&runtime->reported, ids[i]);
}

static void lay_out_regions(struct runtime *runtime)
{
    struct random *random = &runtime->random;
    hl_address next = 8;
    for (size_t i = 0; i < REGIONS; i++) {
        if (random_one_in(random, 2))
            next += 8 * random_below(random, random_one_in(random, 2) ? 100 : UINT64_C(1) << 41);
        uint64_t bytes = i == REGIONS - 1 ? 4096 * GIB : 8 * random_between(random, 100, 50000);
        int generation = i == 1 ? FROZEN : (int)random_below(random, HL_CLR_GENERATIONS);
        runtime->regions[i] = (struct region){next, next + bytes, generation};
        next += bytes;
    }
}

hl_status runtime_start(struct runtime *runtime, const char *strategy, const char *settings,
                        const struct hl_allocator *allocator)
{
    struct settings values = {0};
    struct hl_error error;
    assert_ok(strategies_declare_settings(&values));
    assert_ok(settings_parse(&values, settings, &error));
    lay_out_regions(runtime);
    TRY(hub_init(&runtime->hub, &backend, runtime, allocator));
    for (size_t i = 0; i < THREADS; i++) {
        runtime->threads[i] = hub_thread_acquire(&runtime->hub, NULL);
        if (!runtime->threads[i])
            return HL_NO_MEMORY;
    }
    TRY(hub_attach(&runtime->hub, hl_strategy_named(strategy), &values, 1, &runtime->profiler,
                   &error));
    runtime->profiler->died = note_deaths;
    runtime->profiler->died_user = runtime;
    return HL_OK;
}

void runtime_destroy(struct runtime *runtime)
{
    hub_destroy(&runtime->hub);
    vec_free(&system_allocator, &runtime->objects);
    vec_free(&system_allocator, &runtime->births);
    vec_free(&system_allocator, &runtime->ranges);
    vec_free(&system_allocator, &runtime->reported);
    map_free(&system_allocator, &runtime->ids_given);
}

struct task {
    struct runtime *runtime;
    unsigned thread;
    size_t batch;
};

static void on_every_thread(struct runtime *runtime, void *(*work)(void *), size_t batch)
{
    struct task tasks[THREADS];
    pthread_t threads[THREADS] = {0};
    for (unsigned i = 0; i < THREADS; i++) {
        tasks[i] = (struct task){runtime, i, batch};
        if (runtime->real_threads)
            assert_int_equal(pthread_create(&threads[i], NULL, work, &tasks[i]), 0);
        else
            work(&tasks[i]);
    }
    for (unsigned i = 0; runtime->real_threads && i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

/* cmocka cannot fail on another thread, so a wrong answer is left as this id. */
#define WRONG_ID UINT64_MAX

static void *announce_own(void *user)
{
    const struct task *task = user;
    struct runtime *runtime = task->runtime;
    struct hub_thread *thread = runtime->threads[task->thread];
    for (size_t i = 0; i < runtime->births.count; i++) {
        struct object *object = &runtime->births.items[i];
        if (object->thread != task->thread)
            continue;
        thread->newborn = object->address;
        thread->newborn_bytes = object->bytes;
        clr_object_allocated(thread, object->address, object->type, false);
        if (runtime->profiler->host.share < 1 && !thread->envs[0].chose)
            continue;
        struct hl_tracked found;
        bool right =
            profiler_find(runtime->profiler, thread, object->address, NULL, &found) == HL_OK &&
            found.id != 0 && found.type == object->type && found.bytes == object->bytes;
        object->id = right ? found.id : WRONG_ID;
    }
    return NULL;
}

void runtime_announce(struct runtime *runtime)
{
    on_every_thread(runtime, announce_own, 0);
    for (size_t i = 0; i < runtime->births.count; i++) {
        struct object object = runtime->births.items[i];
        PUSH(&runtime->objects, object);
        if (object.id && !runtime->profiler->stopped) {
            assert_true(object.id != WRONG_ID);
            assert_null(map_find(&runtime->ids_given, object.id));
            assert_true(map_put(&system_allocator, &runtime->ids_given, object.id, 1));
        }
    }
    runtime->births.count = 0;
    assert_true(vec_sort(&system_allocator, &runtime->objects));
}

/* Raises both the classic callback and the event; a profiler subscribes to one. */
static void raise_batch(struct hub_thread *thread, const struct hl_clr_moved_range *ranges,
                        uint32_t count)
{
    hl_address from[HL_CLR_BATCH], to[HL_CLR_BATCH];
    uint64_t lengths[HL_CLR_BATCH];
    struct hl_clr_surviving_range surviving[HL_CLR_BATCH];
    bool moves = false;
    for (uint32_t i = 0; i < count; i++) {
        surviving[i].start = from[i] = ranges[i].old_start;
        surviving[i].length = lengths[i] = ranges[i].length;
        to[i] = ranges[i].new_start;
        moves |= from[i] != to[i];
    }
    if (moves) {
        clr_moved_references(thread, count, from, to, lengths);
        clr_gc_bulk_moved_object_ranges(thread, count, ranges);
    } else if (count > 0) {
        clr_surviving_references(thread, count, from, lengths);
        clr_gc_bulk_surviving_object_ranges(thread, count, surviving);
    }
}

static void *raise_own_ranges(void *user)
{
    const struct task *task = user;
    const struct runtime *runtime = task->runtime;
    for (size_t at = task->thread * task->batch; at < runtime->ranges.count;
         at += THREADS * task->batch)
        raise_batch(runtime->threads[task->thread], runtime->ranges.items + at,
                    (uint32_t)min_u64(task->batch, runtime->ranges.count - at));
    return NULL;
}

typedef VEC(hl_id) id_list;

static void apply_to_objects(struct runtime *runtime, int oldest, id_list *dead)
{
    assert_true(vec_sort(&system_allocator, &runtime->ranges));
    const struct hl_clr_moved_range *ranges = runtime->ranges.items;
    size_t kept = 0, next = 0;
    for (size_t i = 0; i < runtime->objects.count; i++) {
        struct object object = runtime->objects.items[i];
        while (next < runtime->ranges.count &&
               ranges[next].old_start + ranges[next].length <= object.address)
            next++;
        if (next < runtime->ranges.count && ranges[next].old_start <= object.address) {
            runtime->moves += object.id && ranges[next].new_start != ranges[next].old_start;
            object.address += ranges[next].new_start - ranges[next].old_start;
        } else if (is_collected_by(oldest, region_of(runtime, object.address)->generation)) {
            if (object.id)
                PUSH(dead, object.id);
            continue;
        }
        runtime->objects.items[kept++] = object;
    }
    runtime->objects.count = kept;
    runtime->ranges.count = 0;
    assert_true(vec_sort(&system_allocator, &runtime->objects));
}

void runtime_deliver(struct runtime *runtime, int oldest)
{
    struct random *random = &runtime->random;
    bool collected[HL_CLR_GENERATIONS];
    for (int generation = 0; generation < HL_CLR_GENERATIONS; generation++)
        collected[generation] = is_collected_by(oldest, generation);
    if (random_one_in(random, 3))
        clr_garbage_collection_finished(runtime->threads[2]);
    clr_garbage_collection_started(runtime->threads[0], collected, false);
    on_every_thread(runtime, raise_own_ranges,
                    random_one_in(random, 2) ? HL_CLR_BATCH : random_between(random, 1, 9));
    id_list dead = {0};
    apply_to_objects(runtime, oldest, &dead);
    for (size_t i = 0; i < REGIONS; i++)
        if (is_collected_by(oldest, runtime->regions[i].generation))
            runtime->regions[i].generation = (int)random_below(random, 4);
    clr_garbage_collection_finished(runtime->threads[1]);

    if (!runtime->profiler->stopped) {
        assert_int_equal(runtime->reported.count, dead.count);
        assert_true(vec_sort(&system_allocator, &dead) &&
                    vec_sort(&system_allocator, &runtime->reported));
        for (size_t i = 0; i < dead.count; i++)
            assert_int_equal(runtime->reported.items[i], dead.items[i]);
    }
    runtime->deaths += dead.count;
    runtime->reported.count = 0;
    vec_free(&system_allocator, &dead);
}

static uint64_t fingerprint(hl_id id, hl_class_id type, uint64_t bytes)
{
    return mix64(mix64(mix64(id) + type) + bytes);
}

static void subtract_listed(void *sum, const struct hl_tracked *object)
{
    *(uint64_t *)sum -= fingerprint(object->id, object->type, object->bytes);
}

void runtime_check(struct runtime *runtime)
{
    struct hl_profiler *profiler = runtime->profiler;
    if (profiler->stopped)
        return;
    uint64_t sum = 0;
    for (size_t i = 0; i < runtime->objects.count; i++) {
        struct object object = runtime->objects.items[i];
        struct hub_thread *thread = runtime->threads[i % THREADS];
        struct hl_tracked found;
        assert_status(profiler_find(profiler, thread, object.address, NULL, &found),
                      object.id ? HL_OK : HL_NOT_FOUND);
        if (object.id) {
            assert_int_equal(found.id, object.id);
            assert_int_equal(found.type, object.type);
            assert_int_equal(found.bytes, object.bytes);
            assert_true(found.weight == 1 / profiler->host.share);
            sum += fingerprint(object.id, object.type, object.bytes);
        }
        if (i % 7 == 0)
            assert_status(
                profiler_find(profiler, thread, object.address + (i % 2 ? 8 : 4), NULL, &found),
                HL_NOT_FOUND);
    }
    assert_ok(hl_profiler_list(profiler, subtract_listed, &sum));
    assert_int_equal(sum, 0);
}
