/* hl_check gives a pass only when it was earned. tests/lab/check/test_gallery.py holds its reports
 * to the verb's. */
#include "tests/support/support.h"

#include <heaplab/heaplab.h>
#include <pthread.h>

static struct hl_check_result *check(const struct hl_strategy *strategy, const char *settings,
                                     bool conduct_only, hl_status expected)
{
    static struct hl_check_result result;
    result = (struct hl_check_result){.size = sizeof result};
    struct hl_check_options options = {sizeof options, settings, test_seed(),
                                       .conduct_only = conduct_only};
    assert_status(hl_check(strategy, &options, &result), expected);
    return &result;
}

static const struct hl_strategy *sound(void)
{
    return hl_strategy_named("side-hash");
}

static hl_status list_one_more(struct hl_env *env, hl_tracked_visitor *visit, void *user)
{
    visit(user, &(struct hl_tracked){sizeof(struct hl_tracked), 999999, 1, 24, 1});
    return sound()->list(env, visit, user);
}

static struct hl_strategy inventor(void)
{
    struct hl_strategy strategy = *sound();
    strategy.name = "inventor";
    strategy.list = list_one_more;
    return strategy;
}

static hl_status hear_collections(struct hl_env *env)
{
    return env->clr->SetEventMask2(env, HL_CLR_MONITOR_GC, 0);
}

static hl_status take_memory(struct hl_env *env)
{
    env->profiler = memory_take(env->host->memory, 100);
    return hear_collections(env);
}

/* The block is freed behind the meter's back, so that only the check sees a leak. */
static void forget_memory(struct hl_env *env)
{
    memory_free(&system_allocator, env->profiler, 100);
}

static hl_status refuse(struct hl_env *env)
{
    return env->host->stop(env, HL_UNSUPPORTED, "not today");
}

static void do_nothing(struct hl_env *env)
{
    (void)env;
}

static void force_collection(struct hl_env *env)
{
    env->clr->ForceGC(env);
}

#define MUTE_PROFILER(name, ...)                                                          \
    static const struct hl_clr_callbacks name##_callbacks = {sizeof name##_callbacks,     \
                                                             __VA_ARGS__};                \
    static const struct hl_strategy name = {sizeof name, #name, .clr = &name##_callbacks, \
                                            .destroy = forget_memory}

MUTE_PROFILER(listener, .Initialize = hear_collections, .GarbageCollectionFinished = do_nothing);
MUTE_PROFILER(deaf, .Initialize = NULL);
MUTE_PROFILER(refuser, .Initialize = refuse);
MUTE_PROFILER(leaker, .Initialize = take_memory, .GarbageCollectionFinished = do_nothing);
MUTE_PROFILER(forcer, .Initialize = hear_collections,
              .GarbageCollectionFinished = force_collection);

TEST(a_sound_strategy_passes_on_evidence)
{
    const struct hl_check_result *result = check(sound(), NULL, false, HL_OK);
    assert_int_equal(result->verdict, HL_CHECK_PASSED);
    assert_string_equal(result->finding, "");
    assert_true(result->runs > 150 && result->answers_checked > 10000);
    assert_contains(result->text, "side-hash: passed\n");
}

TEST(an_invented_object_fails_with_its_story)
{
    struct hl_strategy strategy = inventor();
    const struct hl_check_result *result = check(&strategy, NULL, true, HL_UNMET);
    assert_int_equal(result->verdict, HL_CHECK_FAILED);
    assert_string_equal(result->finding, "wrong-liveness");
    assert_contains(result->text, "as every run ends: collect gen2");
    assert_contains(result->text, "the profiler lists id 999999, which is not in the heap");
    assert_contains(result->text, "shrunk         from 4 operations to 0");
}

TEST(misuse_fails_even_a_profiler_that_gives_no_answers)
{
    assert_string_equal(check(&forcer, NULL, true, HL_UNMET)->finding, "forbidden-call");
    assert_string_equal(check(&leaker, NULL, true, HL_UNMET)->finding, "leak");
}

TEST(nothing_passes_unjudged)
{
    assert_int_equal(check(&listener, NULL, false, HL_UNMET)->verdict, HL_CHECK_UNJUDGED);
    assert_contains(check(&listener, NULL, true, HL_OK)->text, "NOT checked");
    assert_contains(check(&deaf, NULL, true, HL_UNMET)->text, "No event reached the profiler");
    const struct hl_check_result *result = check(&refuser, NULL, true, HL_UNMET);
    assert_int_equal(result->verdict, HL_CHECK_INCONCLUSIVE);
    assert_contains(result->text, "It refused every run: not today.");
}

TEST(bad_arguments_are_explained)
{
    struct hl_strategy blind = *sound();
    blind.find_address = NULL;
    assert_contains(check(&blind, NULL, false, HL_INVALID)->text, "has no `find_address`");
    assert_contains(check(NULL, NULL, false, HL_INVALID)->text, "no strategy was given");
    const struct hl_check_result *result = check(sound(), "gc.gen9=1", false, HL_INVALID);
    assert_contains(result->text, "gc.gen9");
    assert_int_equal(result->verdict, HL_CHECK_INCONCLUSIVE);
    assert_status(hl_check(sound(), &(struct hl_check_options){0}, NULL), HL_INVALID);
    assert_status(hl_check(sound(), NULL, &(struct hl_check_result){0}), HL_INVALID);
    struct hl_check_options endless = {sizeof endless, .effort = UINT64_MAX};
    assert_status(hl_check(sound(), &endless, NULL), HL_INVALID);
}

static void *check_inventor(void *result)
{
    struct hl_strategy strategy = inventor();
    hl_check(&strategy, NULL, result);
    return NULL;
}

TEST(checks_on_two_threads_share_nothing)
{
    static struct hl_check_result results[] = {{sizeof *results}, {sizeof *results}};
    pthread_t other;
    assert_int_equal(pthread_create(&other, NULL, check_inventor, &results[0]), 0);
    check_inventor(&results[1]);
    pthread_join(other, NULL);
    assert_contains(results[0].text, "inventor: FAILED");
    assert_string_equal(results[0].text, results[1].text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_strategy_passes_on_evidence),
        cmocka_unit_test(an_invented_object_fails_with_its_story),
        cmocka_unit_test(misuse_fails_even_a_profiler_that_gives_no_answers),
        cmocka_unit_test(nothing_passes_unjudged),
        cmocka_unit_test(bad_arguments_are_explained),
        cmocka_unit_test(checks_on_two_threads_share_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
