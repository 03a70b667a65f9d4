/* A list of operations, written as a scenario and played back, must give the same events. */
#include "base/names.h"
#include "lab/run/trial.h"
#include "tests/support/support.h"
#include "workloads/event_log.h"
#include "workloads/scenario.h"

#include <heaplab/strategies.h>
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

enum { ROUNDS = 8 };

struct tape {
    VEC(struct op) ops;
    struct names names;
};

static void note(void *user, const struct op *op)
{
    struct tape *tape = user;
    struct op copy = *op;
    uint32_t name;
    if (op->name) {
        assert_true(
            names_intern(&system_allocator, &tape->names, op->name, strlen(op->name), &name));
        copy.name = tape->names.texts.items[name];
    }
    assert_true(vec_push(&system_allocator, &tape->ops, copy));
}

/* The event log subscribes to everything, and so puts everything into the digest. */
static struct event_log *open_watched(struct trial *trial, const struct experiment *experiment,
                                      const char *strategy, bool refereed)
{
    struct event_log *log;
    assert_ok(trial_open(trial, experiment, hl_strategy_named(strategy), refereed, NULL));
    assert_ok(event_log_attach(trial->vm, &experiment->settings, true, &log, NULL));
    event_log_start(log);
    return log;
}

/* A script's operations depend on what it reads from weak roots, and so on the strategy. */
static void record(const struct experiment *experiment, const char *strategy, struct tape *tape)
{
    struct trial trial;
    open_watched(&trial, experiment, strategy, false);
    trial.player.observer = (struct op_observer){.before = note, .user = tape};
    experiment->source.kind->play(&trial.player, experiment->source.name);
    assert_ok(trial.player.status);
    trial_close(&trial);
}

static uint64_t digest_of(const struct experiment *experiment, const char *strategy)
{
    struct trial trial;
    struct hl_error error = {""};
    const struct event_log *log = open_watched(&trial, experiment, strategy, true);
    if (trial_play(&trial, &error) != HL_OK)
        fail_msg("%s", error.message);
    assert_int_not_equal(trial.outcome.verdict, VERDICT_WRONG);
    assert_true(log->events.count > 10);
    uint64_t digest = trial.outcome.digest;
    trial_close(&trial);
    return digest;
}

/* Makes `written` the scenario that the experiment's operations come to. */
static void rewrite(const struct experiment *experiment, const char *strategy, char *path,
                    struct experiment *written)
{
    struct tape tape = {0};
    record(experiment, strategy, &tape);
    FILE *out = fdopen(mkstemps(path, (int)strlen(".lua")), "w");
    assert_non_null(out);
    assert_ok(scenario_write(out, "two\nlines", &experiment->settings, experiment->seed,
                             tape.ops.items, tape.ops.count));
    assert_int_equal(fclose(out), 0);
    vec_free(&system_allocator, &tape.ops);
    names_free(&system_allocator, &tape.names);

    *written = (struct experiment){0};
    assert_ok(experiment_declare_settings(&written->settings));
    assert_ok(source_find(path, &written->source, NULL));
    assert_ok(scenario_configure(path, &written->settings, &written->seed, false, NULL));
}

TEST(random_programs_play_back_with_the_same_events)
{
    struct random random = random_stream(test_seed(), "scenarios");
    size_t schedules = 0;
    while (hard_schedules[schedules].name)
        schedules++;
    for (int round = 0; round < ROUNDS; round++) {
        struct experiment original = {.seed = random_next(&random) >> 32}, once, twice;
        const struct hard_schedule *schedule = &hard_schedules[random_below(&random, schedules)];
        const char *strategy = round % 2 ? "header-tag" : "side-table";
        assert_ok(experiment_declare_settings(&original.settings));
        assert_ok(settings_parse(
            &original.settings, "random.steps=2500 random.roots=12 gc.gen0=16k gc.gen1=16k", NULL));
        assert_ok(settings_parse(&original.settings, round ? schedule->settings : "", NULL));
        assert_ok(source_find("random-graph", &original.source, NULL));

        char first[] = "/tmp/heaplab-XXXXXX.lua", second[] = "/tmp/heaplab-XXXXXX.lua";
        rewrite(&original, strategy, first, &once);
        rewrite(&once, strategy, second, &twice);
        uint64_t wanted = digest_of(&original, strategy);
        if (digest_of(&once, strategy) != wanted || digest_of(&twice, strategy) != wanted)
            fail_msg("%s or %s differs from random-graph with seed %" PRIu64 " and %s", first,
                     second, original.seed, schedule->settings);
        assert_ok(settings_parse(&once.settings, "gc.gen0=8k", NULL));
        assert_int_not_equal(digest_of(&once, strategy), wanted);
        unlink(first);
        unlink(second);
    }
}

TEST(a_short_list_reads_as_a_story)
{
    const struct op ops[] = {
        {OP_TYPE, .name = "Shop.List<\"T\">\n"},
        {OP_TYPE, .name = "ListT", .mode = RESURRECTED, .to = ROOT(2)},
        {OP_NEW, .to = ROOT(0), .bytes = 24, .slots = 1},
        {OP_NEW, .subject = 1, .bytes = 16, .mode = HL_POH},
        {OP_HOLD, 1, ROOT(1), ROOT(0), .mode = ROOT_PINNED},
        {OP_COPY, 1, ROOT(0)},
        {OP_COLLECT, 1, .subject = HL_GEN1, .mode = HL_COLLECT_SWEEP},
    };
    struct settings settings = {0};
    assert_ok(experiment_declare_settings(&settings));
    assert_ok(settings_parse(&settings, "gc.gen0=65536", NULL));
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    assert_ok(scenario_write(out, "Found by a test.", &settings, 7, ops, COUNT_OF(ops)));
    fclose(out);
    assert_string_equal(text, "-- Found by a test.\n"
                              "settings \"gc.gen0=64KiB\"\n"
                              "seed(7)\n"
                              "\n"
                              "ListT = class \"Shop.List<\\\"T\\\">\\010\"\n"
                              "ListT_2 = class(\"ListT\", { resurrect = 3 })\n"
                              "\n"
                              "root[1] = ListT { size = 24, slots = 1 }\n"
                              "ListT_2 { size = 16, heap = \"pinned\" }\n"
                              "thread(2)\n"
                              "hold(2, \"pinned\", root[1])\n"
                              "root[1] = nil\n"
                              "collect(1, \"sweep\")\n");
    free(text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_programs_play_back_with_the_same_events),
        cmocka_unit_test(a_short_list_reads_as_a_story),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
