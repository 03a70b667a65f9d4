/* Random programs and shrinking, in this process. The first argument is the number of rounds. */
#include "referee/case.h"
#include "tests/referee/refereed.h"

#include <stdlib.h>

static unsigned long rounds = 8;

/* Returns the referee's finding about the collector, which is empty if there is none. */
static struct hl_error play_case(const struct check_case *test, const struct hl_strategy *strategy,
                                 size_t *played)
{
    struct refereed run;
    refereed_open(&run, &test->settings, test->seed, strategy);
    for (*played = 0; *played < test->ops.count && player_ok(&run.player); ++*played)
        play(&run.player, &test->ops.items[*played]);
    play_ending(&run.player);
    assert_false(run.referee.judge.wrong);
    refereed_close(&run);
    return run.player.error;
}

static hl_status start_pinning(struct hl_env *env)
{
    return env->clr->SetEventMask2(
        env, HL_CLR_MONITOR_OBJECT_ALLOCATED | HL_CLR_ENABLE_OBJECT_ALLOCATED, 0);
}

static void pin_some(struct hl_env *env, hl_address object, hl_class_id type)
{
    hl_clr_handle handle;
    if (type != 1)
        return;
    assert_ok(env->clr->CreateHandle(env, object, HL_CLR_HANDLE_PINNED, &handle));
    assert_ok(env->clr->CreateHandle(env, object, HL_CLR_HANDLE_STRONG, &handle));
}

static const struct hl_clr_callbacks pinning = {sizeof pinning, .Initialize = start_pinning,
                                                .ObjectAllocated = pin_some};
static const struct hl_strategy pinner = {sizeof pinner, "pinner", .clr = &pinning};

TEST(a_sound_collector_raises_no_alarm_under_any_schedule)
{
    static const char *const extras[] = {"", "referee.full=1", "gc.every=7 gc.loh=100k",
                                         "gc.gen0=2k gc.gen1=2k gc.gen2=4k gc.context=256"};
    struct random random = random_stream(test_seed(), "cases");
    struct check_case test = {0};
    for (unsigned long round = 0; round < rounds; round++) {
        for (const struct hard_schedule *each = hard_schedules; each->name; each++) {
            struct hl_error text;
            size_t played;
            error_set(&text, "%s %s", each->settings, extras[round % COUNT_OF(extras)]);
            test.settings = settings_from(text.message);
            test.seed = random_next(&random) >> 32;
            assert_ok(case_draw_program(&test, &random, 300, 0));
            /* One takes ranges. The other pins, and lets collections run in the background. */
            const struct hl_strategy *strategy =
                random_one_in(&random, 2) ? hl_strategy_named("side-table") : &pinner;
            struct hl_error finding = play_case(&test, strategy, &played);
            if (finding.message[0])
                fail_msg("%s, round %lu, %s: %s", strategy->name, round, text.message,
                         finding.message);
        }
    }
    case_free(&test);
}

static hl_status loses_an_object(void *user, const struct check_case *test, struct case_run *run,
                                 struct hl_error *error)
{
    (void)user;
    (void)error;
    run->fails_alike = strstr(play_case(test, NULL, &run->played).message, "was lost");
    return HL_OK;
}

/* The shortest way is to make a holder, age it, make a child, store it, drop it, and collect. */
TEST(a_program_that_needs_the_barrier_shrinks_to_a_few_steps)
{
    struct random random = random_stream(test_seed(), "barrier");
    const struct settings fixed = settings_from("gc.barrier=0");
    struct check_case test = {settings_from("gc.barrier=0 vm.handover=0.2"), 1};
    struct case_run run = {0};
    for (int tries = 0; !run.fails_alike; tries++) {
        assert_true(tries < 1000);
        assert_ok(case_draw_program(&test, &random, 300, 0));
        assert_ok(loses_an_object(NULL, &test, &run, NULL));
    }
    assert_ok(case_shrink(&test, run, &fixed, loses_an_object, NULL, NULL));
    assert_in_range(case_steps(&test), 4, 10);
    assert_false(settings_find(&test.settings, "vm.handover")->assigned);
    assert_ok(loses_an_object(NULL, &test, &run, NULL));
    assert_true(run.fails_alike);
    case_free(&test);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        rounds = strtoul(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_collector_raises_no_alarm_under_any_schedule),
        cmocka_unit_test(a_program_that_needs_the_barrier_shrinks_to_a_few_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
