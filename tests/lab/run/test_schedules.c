/* Each hard schedule really does what it says, and every strategy is right under it. */
#include "lab/run/trial.h"
#include "tests/lab/run/schedule_probes.h"
#include "tests/support/support.h"

#include <heaplab/strategies.h>
#include <inttypes.h>
#include <stdlib.h>

static unsigned long rounds = 1;

static void set_up(struct experiment *experiment, uint64_t seed, const char *settings)
{
    *experiment = (struct experiment){.seed = seed};
    assert_ok(experiment_declare_settings(&experiment->settings));
    assert_ok(settings_parse(
        &experiment->settings,
        "random.steps=3k random.roots=20 gc.every=43 sample.interval=200 sample.queue=12", NULL));
    assert_ok(settings_parse(&experiment->settings, settings, NULL));
    assert_ok(source_find("random-graph", &experiment->source, NULL));
}

static const char *settings_of(const char *name)
{
    const struct hard_schedule *schedule = hard_schedules;
    while (strcmp(schedule->name, name) != 0)
        assert_non_null((++schedule)->name);
    return schedule->settings;
}

static uint64_t count_seen(const struct hl_strategy *probe, const char *settings, enum sight sight)
{
    struct experiment experiment;
    struct trial trial;
    struct hl_error error;
    set_up(&experiment, 1, settings);
    assert_ok(trial_open(&trial, &experiment, probe, true, &error));
    if (trial_play(&trial, &error) != HL_OK)
        fail_msg("%s: %s", settings, error.message);
    uint64_t seen = probe_saw(trial.profiler, sight);
    trial_close(&trial);
    return seen;
}

TEST(each_schedule_shows_what_a_plain_run_does_not)
{
    static const char plain[] = "gc.compact=always gc.addresses=packed";
    static const struct {
        const char *name;
        const struct hl_strategy *probe;
        enum sight sight;
    } cases[] = {
        {"sweeping", &range_probe, SMALL_OBJECTS_SWEPT},
        {"mixed", &range_probe, SWEPT_AND_COMPACTED},
        {"upward", &range_probe, MANY_GEN0_BOUNDS},
        {"shuffled", &range_probe, NEIGHBOURS_OUT_OF_ORDER},
        {"reversed", &range_probe, NEIGHBOURS_OUT_OF_ORDER},
        {"batches", &range_probe, RANGE_CONTINUED_IN_NEXT_CALL},
        {"threads", &range_probe, RANGES_FROM_TWO_THREADS},
        {"vast", &range_probe, RANGE_PAST_4_GIB},
        {"holdback", &range_probe, DEMOTION},
        {"pinned", &range_probe, PINNED_HEAP_OBJECT},
        {"frozen", &range_probe, FROZEN_OBJECT_IN_NO_BOUND},
        {"resurrection", &range_probe, PLAIN_OBJECT_QUEUED},
        {"unloading", &range_probe, CLASS_ID_RENAMED},
        {"attach", &range_probe, HEAP_NOT_EMPTY_AT_FIRST},
        {"nesting", &basic_probe, FINISHED_WITHOUT_STARTED},
        {"late-frees", &jvmti_probe, FREE_DURING_COLLECTION},
        {"last-frees", &jvmti_probe, ALL_FREES_AT_DEATH},
        {"interrupted", &jvmti_probe, COLLECTION_IN_CALLBACK},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct hl_error settings;
        error_set(&settings, "%s %s", settings_of(cases[i].name),
                  cases[i].sight == CLASS_ID_RENAMED ? "random.roots=1 gc.every=2" : "");
        if (count_seen(cases[i].probe, settings.message, cases[i].sight) == 0)
            fail_msg("%s does not show what it should", cases[i].name);
        if (count_seen(cases[i].probe, plain, cases[i].sight) != 0)
            fail_msg("a plain run shows what %s should", cases[i].name);
    }
}

TEST(ranges_move_upward_and_threads_end_more_often)
{
    assert_true(count_seen(&range_probe, settings_of("upward"), MOVED_UPWARD) > 0);
    assert_true(count_seen(&range_probe, settings_of("handover"), THREAD_ENDED) >
                100 + count_seen(&range_probe, "", THREAD_ENDED));
}

TEST(a_profiler_with_monitor_gc_sees_no_background_collection)
{
    assert_int_equal(count_seen(&range_probe, settings_of("nesting"), FINISHED_WITHOUT_STARTED), 0);
}

TEST(a_segment_shows_neighbouring_regions_as_one_bound)
{
    assert_true(count_seen(&range_probe, "gc.heaps=3 gc.addresses=segment", BOUND_PAST_ONE_REGION) >
                0);
    assert_int_equal(
        count_seen(&range_probe, "gc.heaps=3 gc.addresses=packed", BOUND_PAST_ONE_REGION), 0);
}

TEST(an_assigned_setting_beats_the_preset)
{
    struct experiment experiment;
    set_up(&experiment, 1, "gc.heaps=2 vm.preset=dotnet-server");
    struct settings in_force = vm_settings_in_force(&experiment.settings);
    assert_int_equal(settings_find(&in_force, "gc.heaps")->value, 2);
    assert_int_equal(settings_find(&in_force, "ranges.threads")->value, 4);
}

static void assert_right(const struct hl_strategy *strategy, uint64_t seed, const char *settings)
{
    struct experiment experiment;
    struct outcome outcome;
    struct hl_error error = {""};
    set_up(&experiment, seed, "");
    const struct settings fixed = experiment.settings;
    assert_ok(settings_parse(&experiment.settings, settings, NULL));
    vm_settle_conflict(&experiment.settings, &fixed);
    if (source_run(&experiment, &(struct run_request){strategy, true}, &outcome, &error) != HL_OK ||
        (outcome.verdict != VERDICT_EXACT && outcome.verdict != VERDICT_ESTIMATE))
        fail_msg("%s, seed %" PRIu64 ", %s: %s%s", strategy->name, seed, settings, error.message,
                 outcome.note.message);
    assert_true(outcome.checks > 0);
}

TEST(every_strategy_is_right_under_mixtures_of_schedules)
{
    struct random random = random_stream(test_seed(), "schedules");
    const struct hl_strategy *strategy;
    for (unsigned long round = 0; round < rounds; round++) {
        for (size_t i = 1; (strategy = hl_strategy_at(i)); i++) {
            struct hl_error settings;
            error_set(&settings, "gc.verify=%d profiler.surface=%s side.ranges=%s", round % 4 == 3,
                      random_one_in(&random, 2) ? "clr" : "jvmti",
                      random_one_in(&random, 2) ? "events" : "callbacks");
            for (const struct hard_schedule *schedule = hard_schedules; schedule->name; schedule++)
                if (random_one_in(&random, 3))
                    error_append(&settings, " %s", schedule->settings);
            assert_right(strategy, random_next(&random) >> 32, settings.message);
        }
    }
}

TEST(side_tables_take_ranges_from_real_threads)
{
    static const char *const tables[] = {"side-table", "side-census", "side-sorted", "side-hash",
                                         "side-shadow"};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        assert_right(hl_strategy_named(tables[i]), test_seed(),
                     "ranges.parallel=1 ranges.threads=4 ranges.batch=1");
}

int main(int argc, char **argv)
{
    if (argc > 1)
        rounds = strtoul(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_schedule_shows_what_a_plain_run_does_not),
        cmocka_unit_test(ranges_move_upward_and_threads_end_more_often),
        cmocka_unit_test(a_profiler_with_monitor_gc_sees_no_background_collection),
        cmocka_unit_test(a_segment_shows_neighbouring_regions_as_one_bound),
        cmocka_unit_test(an_assigned_setting_beats_the_preset),
        cmocka_unit_test(every_strategy_is_right_under_mixtures_of_schedules),
        cmocka_unit_test(side_tables_take_ranges_from_real_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
