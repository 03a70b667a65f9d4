/* A stand-in runtime runs background collections in a crowded heap, so swept memory is soon taken
 * again. The side table must follow them as they happen, and every exact strategy must be right on
 * the recording. */
#include "profapi/answers.h"
#include "profilers/registry.h"
#include "tests/trace/fixtures.h"

#include <unistd.h>

/* Each space is an array of words, and the third holds large objects. */
enum { YOUNG, OLD, LARGE, SPACES, WORDS = 12000, WORD = 8, TYPE = 7, FROZEN_BYTES = 24 };
enum { RUNS = 12, BACKGROUNDS = 4 };

struct object {
    hl_address address;
    uint64_t bytes;
    hl_id id; /* 0 if it is not followed */
};

struct runtime {
    struct stage stage;
    struct random random;
    struct hl_profiler *table;
    struct recorder *recorder;
    struct hub_thread *program, *background, *server;
    VEC(struct object) objects;
    bool taken[SPACES][WORDS];
    uint32_t number;
    uint64_t followed, deaths, reuses;
    bool swept[SPACES][WORDS];
};

static hl_address start_of(int space)
{
    return (hl_address)(space + 1) << 24;
}

static int space_of(hl_address address)
{
    return (int)(address >> 24) - 1;
}

static void occupy(struct runtime *runtime, struct object object, bool taken)
{
    int space = space_of(object.address);
    size_t first = (object.address - start_of(space)) / WORD;
    memset(&runtime->taken[space][first], taken, object.bytes / WORD);
    runtime->reuses += taken && runtime->swept[space][first];
}

/* 0 if a few tries find no gap. */
static hl_address find_gap(struct runtime *runtime, int space, uint64_t bytes)
{
    for (int tries = 0; tries < 50; tries++) {
        size_t first = random_below(&runtime->random, WORDS - bytes / WORD);
        if (!memchr(&runtime->taken[space][first], true, bytes / WORD))
            return start_of(space) + first * WORD;
    }
    return 0;
}

static hl_id announce(struct runtime *runtime, hl_address address, uint64_t bytes)
{
    struct hl_tracked found;
    stage_allocate(runtime->program, address, TYPE, bytes);
    if (runtime->table->host.share < 1 && !runtime->program->envs[0].chose)
        return 0;
    assert_ok(profiler_find(runtime->table, runtime->program, address, NULL, &found));
    runtime->followed++;
    return found.id;
}

static void look_up_all(struct runtime *runtime, struct hub_thread *thread)
{
    for (size_t i = 0; i < runtime->objects.count; i++) {
        struct hl_tracked found;
        hl_status status =
            profiler_find(runtime->table, thread, runtime->objects.items[i].address, NULL, &found);
        assert_int_equal(status == HL_OK ? found.id : 0, runtime->objects.items[i].id);
    }
}

static void allocate(struct runtime *runtime)
{
    for (uint64_t left = random_below(&runtime->random, 400); left > 0; left--) {
        bool large = random_one_in(&runtime->random, 4);
        struct object object = {.bytes =
                                    WORD * random_between(&runtime->random, 3, large ? 60 : 12)};
        object.address = find_gap(runtime, large ? LARGE : YOUNG, object.bytes);
        if (!object.address)
            continue;
        object.id = announce(runtime, object.address, object.bytes);
        occupy(runtime, object, true);
        assert_true(vec_push(&system_allocator, &runtime->objects, object));
    }
    look_up_all(runtime, runtime->background); /* before any pause has evicted the swept */
}

static void suspend(struct hub_thread *thread, uint32_t reason)
{
    clr_runtime_suspend_started(thread, reason);
    clr_runtime_suspend_finished(thread);
}

static void resume_and_check(struct runtime *runtime, struct hub_thread *thread)
{
    clr_runtime_resume_started(thread);
    look_up_all(runtime, thread);
    clr_runtime_resume_finished(thread);
}

/* Half of the young objects move to gaps among the old ones, and the rest die. */
static void collect_young(struct runtime *runtime, uint32_t type)
{
    size_t kept = 0;
    clr_gc_start(runtime->program, ++runtime->number, HL_CLR_GEN0, HL_CLR_ALLOC_SMALL, type);
    for (size_t i = 0; i < runtime->objects.count; i++) {
        struct object object = runtime->objects.items[i];
        if (space_of(object.address) == YOUNG) {
            struct hl_clr_moved_range range = {object.address, 0, object.bytes};
            occupy(runtime, object, false);
            if (random_one_in(&runtime->random, 2) ||
                !(object.address = range.new_start = find_gap(runtime, OLD, object.bytes)))
                continue;
            occupy(runtime, object, true);
            clr_gc_bulk_moved_object_ranges(runtime->program, 1, &range);
        }
        runtime->objects.items[kept++] = object;
    }
    runtime->objects.count = kept;
    clr_garbage_collection_finished(runtime->program);
    clr_gc_end(runtime->program, runtime->number, HL_CLR_GEN0);
}

static void start_collection(struct runtime *runtime, bool full)
{
    const bool collected[HL_CLR_GENERATIONS] = {true, full, full, full, full};
    suspend(runtime->program, HL_CLR_SUSPEND_FOR_GC);
    clr_gc_triggered(runtime->program, HL_CLR_ALLOC_SMALL);
    clr_garbage_collection_started(runtime->program, collected, false);
}

/* Among young collections come the pauses in which server GC considers its number of heaps. */
static void run_program(struct runtime *runtime)
{
    for (allocate(runtime); !random_one_in(&runtime->random, 3); allocate(runtime)) {
        if (random_one_in(&runtime->random, 3)) {
            suspend(runtime->server, HL_CLR_SUSPEND_FOR_GC_PREP);
            resume_and_check(runtime, runtime->server);
        } else {
            start_collection(runtime, false);
            collect_young(runtime, HL_CLR_GC_DURING_BACKGROUND);
            resume_and_check(runtime, runtime->program);
        }
    }
}

static void end_marking(struct runtime *runtime)
{
    size_t kept = 0;
    suspend(runtime->background, HL_CLR_SUSPEND_FOR_GC_PREP);
    memcpy(runtime->swept, runtime->taken, sizeof runtime->swept);
    for (size_t i = 0; i < runtime->objects.count; i++) {
        if (random_one_in(&runtime->random, 2))
            runtime->objects.items[kept++] = runtime->objects.items[i];
        else
            occupy(runtime, runtime->objects.items[i], false);
    }
    runtime->objects.count = kept;
    resume_and_check(runtime, runtime->background);
}

static void send_late_ranges(struct runtime *runtime)
{
    uint64_t followed = 1; /* the frozen object, if it was chosen */
    struct hl_tracked found;
    suspend(runtime->background, HL_CLR_SUSPEND_FOR_GC_PREP);
    for (size_t i = 0; i < runtime->objects.count; i++) {
        struct object object = runtime->objects.items[i];
        clr_gc_bulk_surviving_object_ranges(
            runtime->background, 1, &(struct hl_clr_surviving_range){object.address, object.bytes});
        followed += object.id != 0;
    }
    resume_and_check(runtime, runtime->background);
    followed -=
        profiler_find(runtime->table, runtime->program, STAGE_FROZEN, NULL, &found) != HL_OK;
    assert_int_equal(runtime->followed - runtime->deaths, followed);
    memset(runtime->swept, 0, sizeof runtime->swept);
}

static void collect_in_background(struct runtime *runtime, bool to_the_end)
{
    uint32_t number = ++runtime->number;
    allocate(runtime);
    start_collection(runtime, true);
    clr_gc_start(runtime->program, number, HL_CLR_GEN2, HL_CLR_ALLOC_LARGE, HL_CLR_GC_BACKGROUND);
    if (random_one_in(&runtime->random, 2))
        collect_young(runtime, HL_CLR_GC_BLOCKING);
    resume_and_check(runtime, runtime->background);
    run_program(runtime);
    end_marking(runtime);
    run_program(runtime);
    if (!to_the_end)
        return;
    send_late_ranges(runtime);
    clr_garbage_collection_finished(runtime->background);
    clr_gc_end(runtime->background, number, HL_CLR_GEN2);
}

static void count_deaths(void *user, const hl_id *ids, size_t count)
{
    (void)ids;
    ((struct runtime *)user)->deaths += count;
}

static void start(struct runtime *runtime, const struct scratch *scratch, const char *assignments)
{
    static const int32_t generations[SPACES] = {HL_CLR_GEN0, HL_CLR_GEN2, HL_CLR_LOH};
    struct settings settings = {0};
    struct hub *hub = &runtime->stage.hub;
    assert_ok(strategies_declare_settings(&settings));
    assert_ok(settings_parse(&settings, assignments, NULL));
    stage_open(&runtime->stage, &system_allocator);
    for (int space = 0; space < SPACES; space++)
        runtime->stage.bounds[runtime->stage.bound_count++] = (struct hl_clr_bound){
            generations[space], start_of(space), (uint64_t)WORDS * WORD, (uint64_t)WORDS * WORD};
    assert_ok(
        hub_attach(hub, hl_strategy_named("side-table"), &settings, 1, &runtime->table, NULL));
    runtime->table->died = count_deaths;
    runtime->table->died_user = runtime;
    runtime->recorder = record_into(scratch, hub, runtime->table, RECORDED_CLR);
    runtime->program = hub_thread_acquire(hub, NULL);
    runtime->background = hub_thread_acquire(hub, NULL);
    runtime->server = hub_thread_acquire(hub, NULL);
    announce(runtime, STAGE_FROZEN, FROZEN_BYTES);
}

static void check_replays(const struct scratch *scratch, const struct runtime *runtime, bool whole)
{
    static const char *const names[] = {"side-table", "side-sorted", "header-tag", "weak-handle"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct replayed result =
            replay_file(scratch->path, hl_strategy_named(names[i]), NULL, &system_allocator);
        assert_string_equal(result.error.message, "");
        assert_string_equal(result.breach.message, "");
        assert_string_equal(result.finding.message, "");
        assert_true(result.checks > 0);
        if (whole) {
            assert_int_equal(result.present.objects, runtime->objects.count + 1);
            assert_int_equal(result.collections, runtime->number);
        }
    }
}

static void run_all(const char *assignments, bool whole)
{
    uint64_t seed = test_seed(), reuses = 0;
    for (uint64_t run = 0; run < RUNS; run++) {
        struct scratch scratch = scratch_new();
        struct runtime *runtime = test_calloc(1, sizeof *runtime);
        runtime->random = random_stream(seed + run, "background");
        start(runtime, &scratch, assignments);
        for (int i = 1; i <= BACKGROUNDS; i++)
            collect_in_background(runtime, whole || i < BACKGROUNDS);
        assert_ok(recorder_finish(runtime->recorder, NULL));
        check_replays(&scratch, runtime, whole);
        reuses += runtime->reuses;
        hub_destroy(&runtime->stage.hub);
        vec_free(&system_allocator, &runtime->objects);
        test_free(runtime);
        close(scratch.file);
    }
    assert_true(reuses > 1000);
}

TEST(the_table_and_the_replay_follow_background_collections)
{
    run_all(NULL, true);
}

TEST(an_object_that_is_passed_over_evicts_too)
{
    run_all("track.fraction=0.5", true);
}

TEST(a_recording_that_ends_during_a_sweep_replays)
{
    run_all(NULL, false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_table_and_the_replay_follow_background_collections),
        cmocka_unit_test(an_object_that_is_passed_over_evicts_too),
        cmocka_unit_test(a_recording_that_ends_during_a_sweep_replays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
