/* Replay against the toy, whose live runs say what every answer and count must be. */
#include "base/meter.h"
#include "profilers/registry.h"
#include "tests/trace/toy_program.h"
#include "tests/trace/watch.h"

#include <unistd.h>

enum { STEPS = 20000 };

static uint64_t seed;
static struct scratch scratch;

static struct toy_result record(const char *strategy, const char *settings)
{
    return toy_profile(hl_strategy_named(strategy), settings, seed, STEPS, &scratch);
}

static struct replayed replay(const struct hl_strategy *strategy, const char *settings)
{
    return replay_file(scratch.path, strategy, settings, &system_allocator);
}

static struct replayed replay_rightly(const char *strategy, const char *settings)
{
    struct replayed replayed = replay(hl_strategy_named(strategy), settings);
    assert_string_equal(replayed.error.message, "");
    assert_string_equal(replayed.warning.message, "");
    assert_string_equal(replayed.breach.message, "");
    assert_string_equal(replayed.finding.message, "");
    assert_true(replayed.checks > 100);
    return replayed;
}

static const struct {
    const char *strategy, *settings;
} cases[] = {
    {"side-table", ""},
    {"side-table", "side.ranges=callbacks"},
    {"side-table", "track.fraction=0.5"},
    {"header-tag", ""},
    {"header-free", ""},
    {"header-free", "track.fraction=0.5"},
    {"header-id", ""},
    {"header-id", "tag.bytes=0"},
    {"sampled", "sample.interval=4k"},
    {"sampled", "sample.interval=0"},
    {"sampled", "sample.interval=4k profiler.surface=clr"},
    {"sampled", "sample.interval=0 profiler.surface=clr"},
};

TEST(a_replay_gives_the_answers_and_counts_of_the_live_run)
{
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        print_message("# %s %s\n", cases[i].strategy, cases[i].settings);
        struct toy_result live =
            toy_profile(hl_strategy_named(cases[i].strategy), cases[i].settings, seed, STEPS, NULL);
        record(cases[i].strategy, cases[i].settings);
        struct replayed replayed = replay_rightly(cases[i].strategy, cases[i].settings);
        assert_true(live.live.tracked > 10 && replayed.collections > 10);
        assert_int_equal(replayed.live.tracked, live.live.tracked);
        assert_true(replayed.live.bytes == live.live.bytes);
        assert_memory_equal(&replayed.costs, &live.costs, sizeof live.costs);
    }
}

/* A replay walks in address order and the toy does not, so the table's own costs may differ. */
TEST(a_replay_takes_the_censuses_of_the_live_run)
{
    struct toy_result live = toy_profile(hl_strategy_named("side-census"), "", seed, STEPS, NULL);
    record("side-census", "");
    struct replayed replayed = replay_rightly("side-census", "");
    assert_true(live.live.tracked > 10 && live.costs.visits >= live.live.tracked);
    assert_int_equal(replayed.live.tracked, live.live.tracked);
    assert_true(replayed.live.bytes == live.live.bytes);
    assert_int_equal(replayed.costs.callbacks, live.costs.callbacks);
    assert_int_equal(replayed.costs.visits, live.costs.visits);
}

TEST(the_census_holds_the_strategys_answer_by_type)
{
    struct toy_result live = record("header-tag", "");
    struct recording recording;
    assert_ok(recording_read(scratch.path, &system_allocator, &recording, NULL));
    assert_string_equal(recording.header.strategy, "header-tag");
    assert_string_equal(recording.header.settings, "gc.gen0=256KiB");
    assert_int_equal(recording.allocations, STEPS);
    assert_int_equal(recording.settled.kind, LANDMARK_CENSUS);
    assert_memory_equal(&recording.census.live, &live.live, sizeof live.live);
    assert_memory_equal(&recording.census.costs, &live.costs, sizeof live.costs);
    double bytes = 0;
    for (size_t i = 0; i < recording.census.rows.count; i++) {
        const struct census_row *row = &recording.census.rows.items[i];
        bytes += row->bytes;
        if (strcmp(row->type, "Node") == 0)
            assert_true(row->bytes == row->objects * 24);
    }
    assert_int_equal(recording.census.rows.count, 3);
    assert_true(bytes == live.live.bytes);
    recording_free(&recording);
}

TEST(tags_handles_and_samples_are_emulated_from_ranges)
{
    struct toy_result live = record("side-table", "");
    assert_true(replay_rightly("header-tag", "").live.bytes == live.live.bytes);
    assert_true(replay_rightly("side-table", "side.ranges=callbacks").live.bytes ==
                live.live.bytes);
    assert_true(replay_rightly("sampled", "sample.interval=0").live.bytes == live.live.bytes);
    struct hl_live estimate = replay_rightly("sampled", "sample.interval=1k").live;
    double width = estimate.high - estimate.low;
    assert_true(estimate.tracked < live.live.tracked);
    assert_true(live.live.bytes > estimate.low - width && live.live.bytes < estimate.high + width);
}

TEST(samples_can_be_thinned_but_not_made_denser)
{
    static const char *const surfaces[] = {"sample.interval=4k",
                                           "sample.interval=4k profiler.surface=clr"};
    for (size_t i = 0; i < COUNT_OF(surfaces); i++) {
        struct toy_result live = record("sampled", surfaces[i]);
        assert_true(replay_rightly("sampled", "sample.interval=16k").live.tracked <
                    live.live.tracked);
        struct replayed denser = replay(hl_strategy_named("sampled"), "sample.interval=1k");
        assert_status(denser.status, HL_UNSUPPORTED);
        assert_contains(denser.error.message, "only samples, taken every 4096 bytes");
        struct replayed table = replay(hl_strategy_named("side-table"), "");
        assert_status(table.status, HL_UNSUPPORTED);
        assert_contains(table.error.message, i ? "does not hold every allocation" : "addresses");
    }
}

/* A profiler that asks for the events of a mask, and counts some of them. */
static uint32_t wanted_mask;
static uint64_t heard;

static hl_status ask_for_mask(struct hl_env *env)
{
    heard = 0;
    return env->clr->SetEventMask2(env, wanted_mask, 0);
}

static void hear(struct hl_env *env, uint64_t value)
{
    (void)env;
    heard = heard * 31 + value;
}

static const struct hl_clr_callbacks listener_callbacks = {
    .size = sizeof listener_callbacks,
    .Initialize = ask_for_mask,
    .ClassLoadFinished = hear,
    .JITCompilationStarted = hear,
    .JITCompilationFinished = hear,
    .ThreadCreated = hear,
    .ThreadDestroyed = hear,
    .ExceptionThrown = hear,
    .ExceptionUnwindFunctionEnter = hear,
};
static const struct hl_strategy listener = {sizeof listener, "listener",
                                            .clr = &listener_callbacks};

TEST(other_events_are_replayed_if_the_strategy_took_them_and_refused_if_not)
{
    static const uint32_t masks[] = {HL_CLR_MONITOR_CLASS_LOADS, HL_CLR_MONITOR_JIT_COMPILATION,
                                     HL_CLR_MONITOR_THREADS, HL_CLR_MONITOR_EXCEPTIONS};
    for (size_t i = 0; i < COUNT_OF(masks); i++) {
        wanted_mask = masks[i];
        toy_profile(&listener, "", seed, STEPS, &scratch);
        uint64_t live = heard;
        assert_ok(replay(&listener, "").status);
        assert_true(live != 0 && heard == live);
        wanted_mask = masks[(i + 1) % COUNT_OF(masks)];
        assert_contains(replay(&listener, "").error.message, "the recording holds no");
    }
    wanted_mask = HL_CLR_MONITOR_ENTERLEAVE;
    assert_contains(replay(&listener, "").error.message,
                    "a replay gives no enter and leave callbacks");
}

static void ignore_ranges(struct hl_env *env, uint32_t count,
                          const struct hl_clr_surviving_range ranges[])
{
    (void)env;
    (void)count;
    (void)ranges;
}

TEST(the_derived_truth_convicts_a_table_that_ignores_survivors)
{
    struct hl_strategy faulty = *hl_strategy_named("side-table");
    struct hl_clr_callbacks callbacks = *faulty.clr;
    callbacks.GCBulkSurvivingObjectRanges = ignore_ranges;
    faulty.clr = &callbacks;
    record("side-table", "");
    assert_contains(replay(&faulty, "").finding.message, "reported dead, but is still in the heap");
}

TEST(the_frees_convict_a_sampler_that_ignores_them)
{
    struct hl_strategy faulty = *hl_strategy_named("sampled");
    struct hl_jvmti_callbacks callbacks = *faulty.jvmti;
    callbacks.ObjectFree = NULL;
    faulty.jvmti = &callbacks;
    record("sampled", "sample.interval=4k");
    assert_contains(replay(&faulty, "sample.interval=4k").finding.message,
                    "its death was not reported");
}

static struct recorder *told_of_causes;

static hl_status ask_for_pauses(struct hl_env *env)
{
    TRY(env->jvmti->AddCapabilities(env, HL_JVMTI_CAN_GENERATE_GARBAGE_COLLECTION_EVENTS));
    return env->jvmti->SetEventNotificationMode(env, true, HL_JVMTI_GARBAGE_COLLECTION_FINISH);
}

static void call_first_pause_full(struct hl_env *env)
{
    (void)env;
    if (told_of_causes)
        recorder_pause_cause(told_of_causes, "System.gc()", true, true);
    told_of_causes = NULL;
}

/* Keeps 10 objects of 30 through a full collection. Then it allocates more, and drops them all. */
static void record_one_full_pause(const struct settings *settings, hl_vm *vm)
{
    static const struct hl_jvmti_callbacks callbacks = {
        sizeof callbacks, ask_for_pauses, .GarbageCollectionFinish = call_first_pause_full};
    hl_profiler *sampled = NULL;
    hl_thread *thread = NULL;
    hl_type *type = NULL;
    hl_ref object;
    assert_ok(vm_attach(vm, &(struct hl_strategy){sizeof listener, "agent", .jvmti = &callbacks},
                        settings, NULL, NULL));
    assert_ok(vm_attach(vm, hl_strategy_named("sampled"), settings, &sampled, NULL));
    told_of_causes = record_into(&scratch, vm_hub(vm), sampled, RECORDED_JVM);
    assert_ok(hl_thread_start(vm, &thread));
    assert_ok(hl_define_type(vm, &(struct hl_type_spec){sizeof(struct hl_type_spec), "T"}, &type));
    hl_ref *bottom = hl_push(thread, NULL);
    for (int i = 0; i < 35; i++) {
        if (i == 30)
            assert_ok(hl_collect(thread, HL_GEN2, 0));
        assert_ok(hl_new(thread, type, &object));
        if (i < 10)
            hl_push(thread, object);
    }
    hl_pop(thread, bottom);
    assert_ok(hl_collect(thread, HL_GEN1, 0));
    hl_vm_destroy(vm);
}

TEST(a_jvms_full_pause_is_taken_with_its_late_deaths_and_nothing_newer)
{
    struct settings settings;
    struct recording recording;
    struct replay replay;
    hl_profiler *profiler = NULL;
    struct hl_live live = {sizeof live};
    record_one_full_pause(&settings, toy_create("sample.interval=0", &settings));
    assert_ok(recording_read(scratch.path, &system_allocator, &recording, NULL));
    assert_true(recording.collections == 2 && recording.settled.collections == 1);
    assert_ok(replay_open(&replay, scratch.path, &recording, &settings, NULL));
    assert_ok(replay_attach(&replay, hl_strategy_named("sampled"), &settings, 1, &profiler, NULL));
    assert_ok(replay_to_landmark(&replay, NULL));
    assert_ok(hl_profiler_live(profiler, &live));
    assert_int_equal(live.tracked, 10);
    replay_close(&replay);
    recording_free(&recording);
}

static uint64_t replay_peak(unsigned steps)
{
    struct meter meter;
    meter_init(&meter, &system_allocator, NULL);
    toy_profile(hl_strategy_named("side-table"), "", seed, steps, &scratch);
    assert_ok(
        replay_file(scratch.path, hl_strategy_named("side-table"), "", &meter.allocator).status);
    assert_int_equal(meter.bytes, 0);
    return meter.peak;
}

TEST(memory_follows_the_live_set_and_not_the_length)
{
    assert_true(replay_peak(800000) < replay_peak(200000) * 3 / 2);
}

TEST(a_heap_past_the_limit_is_refused_as_soon_as_that_is_certain)
{
    record("side-table", "");
    struct replayed early = replay(hl_strategy_named("side-table"), "replay.objects=100");
    struct replayed late = replay(hl_strategy_named("side-table"), "replay.objects=1500");
    assert_true(early.status == HL_LIMIT && early.born.objects == 0);
    assert_true(late.status == HL_LIMIT && late.born.objects > 1500);
    assert_contains(late.error.message, "raise replay.objects");
}

TEST(the_toy_keeps_the_contract)
{
    static const char *const variants[] = {"", "gc.every=97", "gc.gen0=64k"};
    for (size_t i = 0; i < 4 * COUNT_OF(variants); i++) {
        bool walks = i & 1, tagged = i & 2;
        struct settings settings;
        struct watch watch;
        hl_vm *vm = toy_create(variants[i / 4], &settings);
        if (tagged)
            assert_ok(vm_attach(vm, hl_strategy_named("header-tag"), &settings, NULL, NULL));
        assert_ok(watch_attach(&watch, vm_hub(vm), walks, tagged ? 8 : 0, NULL));
        toy_run(vm, seed + i, STEPS / 2);
        hl_vm_destroy(vm);
        assert_string_equal(watch.contract.first_breach.message, "");
        assert_int_equal(watch.contract.born.objects, STEPS / 2);
        assert_true(watch.contract.figures.overlapping > 0);
        watch_free(&watch);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_replay_gives_the_answers_and_counts_of_the_live_run),
        cmocka_unit_test(a_replay_takes_the_censuses_of_the_live_run),
        cmocka_unit_test(the_census_holds_the_strategys_answer_by_type),
        cmocka_unit_test(tags_handles_and_samples_are_emulated_from_ranges),
        cmocka_unit_test(samples_can_be_thinned_but_not_made_denser),
        cmocka_unit_test(other_events_are_replayed_if_the_strategy_took_them_and_refused_if_not),
        cmocka_unit_test(the_derived_truth_convicts_a_table_that_ignores_survivors),
        cmocka_unit_test(the_frees_convict_a_sampler_that_ignores_them),
        cmocka_unit_test(a_jvms_full_pause_is_taken_with_its_late_deaths_and_nothing_newer),
        cmocka_unit_test(memory_follows_the_live_set_and_not_the_length),
        cmocka_unit_test(a_heap_past_the_limit_is_refused_as_soon_as_that_is_certain),
        cmocka_unit_test(the_toy_keeps_the_contract),
    };
    seed = test_seed();
    scratch = scratch_new();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
