#include "lab/compare/report.h"
#include "tests/support/support.h"

#include <heaplab/strategies.h>

/* Stands for a strategy that builds its table only once somebody asks for an id. */
static hl_status find_lazily(struct hl_env *env, hl_address object, struct hl_tracked *found)
{
    memory_free(env->host->memory, memory_take(env->host->memory, MIB), MIB);
    return hl_strategy_named("header-tag")->find_address(env, object, found);
}

TEST(work_that_only_the_referee_sees_forfeits_the_ranking_by_time)
{
    struct hl_strategy lazy = *hl_strategy_named("header-tag");
    lazy.find_address = find_lazily;
    struct experiment experiment = {.seed = 1, .jobs = 1};
    assert_ok(experiment_declare_settings(&experiment.settings));
    assert_ok(settings_parse(&experiment.settings, "trees.depth=4", NULL));
    assert_ok(source_find("binary-trees", &experiment.source, NULL));
    struct strategy_list strategies = {2, {&lazy, hl_strategy_named("weak-handle")}};
    static struct comparison comparison;
    assert_ok(compare(&experiment, &strategies, true, &comparison, NULL));
    assert_int_equal(comparison.outcomes[0].verdict, VERDICT_EXACT);
    assert_true(comparison.outcomes[0].timing.did_other_job);
    assert_int_equal(winners(&comparison, GROUP_DEATHS, COST_CPU), 1U << 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(work_that_only_the_referee_sees_forfeits_the_ranking_by_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
