/* Random programs under random settings: the collector, the verifier, the referee and every
 * strategy must agree. The first argument is the number of rounds. */
#include "lab/run/trial.h"
#include "tests/support/support.h"

#include <heaplab/strategies.h>
#include <inttypes.h>
#include <stdlib.h>

static unsigned long rounds = 2;

static void choose_settings(struct random *random, struct hl_error *text)
{
    static const char *const choices[][4] = {
        {"gc.gen0=6k", "gc.gen0=16k", "gc.gen0=100k", "gc.gen0=1m"},
        {"gc.gen1=4k", "gc.gen1=64k", "gc.gen1=1m", "gc.gen2=64k"},
        {"gc.region=128k", "gc.region=128k", "gc.region=256k", "gc.region=1m"},
        {"gc.context=64", "gc.context=1000", "gc.context=8k", "gc.context=128k"},
        {"gc.compact=auto", "gc.compact=auto", "gc.compact=always", "gc.compact=never"},
        {"gc.addresses=shuffled", "gc.addresses=shuffled", "gc.addresses=packed",
         "gc.addresses=scattered"},
        {"gc.every=0", "gc.every=0", "gc.every=31", "gc.loh=100k"},
        {"gc.verify=0", "gc.verify=0", "gc.verify=1", "referee.full=1"},
        {"random.roots=4", "random.roots=50", "random.roots=500", "random.roots=5000"},
        {"sample.interval=0", "sample.interval=0", "sample.interval=100", "sample.interval=4k"},
        {"profiler.surface=clr", "profiler.surface=clr", "profiler.surface=jvmti",
         "profiler.surface=jvmti"},
        {"side.ranges=events", "side.ranges=events", "side.ranges=callbacks", "track.fraction=0.3"},
        {"gc.tenuring=0", "gc.tenuring=2", "gc.tenuring=15", "tag.bytes=0"},
    };
    error_set(text, "random.steps=6k sample.queue=12");
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        error_append(text, " %s", choices[i][random_below(random, 4)]);
}

TEST(every_strategy_is_right_and_the_referee_changes_no_cost)
{
    struct random random = random_stream(test_seed(), "settings");
    for (unsigned long round = 0; round < rounds; round++) {
        struct experiment experiment = {.seed = random_next(&random) >> 32};
        struct hl_error settings, error = {""};
        choose_settings(&random, &settings);
        error_append(&settings, round % 2 ? " gc.collector=copying" : " gc.collector=sliding");
        assert_ok(experiment_declare_settings(&experiment.settings));
        assert_ok(settings_parse(&experiment.settings, settings.message, NULL));
        assert_ok(source_find("random-graph", &experiment.source, NULL));

        const struct hl_strategy *strategy;
        for (size_t i = 1; (strategy = hl_strategy_at(i)); i++) {
            struct outcome judged, alone;
            if (source_run(&experiment, &(struct run_request){strategy, true}, &judged, &error) !=
                    HL_OK ||
                (judged.verdict != VERDICT_EXACT && judged.verdict != VERDICT_ESTIMATE))
                fail_msg("%s, seed %" PRIu64 ", %s: %s%s", strategy->name, experiment.seed,
                         settings.message, error.message, judged.note.message);
            assert_true(judged.checks > 0);
            if (judged.verdict == VERDICT_EXACT)
                assert_int_equal((uint64_t)judged.live.bytes, judged.truth.live_bytes);
            if ((round + i) % 4 == 0) {
                assert_ok(source_run(&experiment, &(struct run_request){strategy, false}, &alone,
                                     &error));
                assert_memory_equal(&alone.costs, &judged.costs, sizeof alone.costs);
            }
        }
    }
}

int main(int argc, char **argv)
{
    if (argc > 1)
        rounds = strtoul(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_strategy_is_right_and_the_referee_changes_no_cost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
