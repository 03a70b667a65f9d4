#include "lab/run/trial.h"
#include "tests/support/support.h"

static hl_status ask_for_too_much(struct hl_env *env)
{
    assert_null(memory_take(env->host->memory, SIZE_MAX / 4));
    return HL_OK;
}

TEST(a_run_that_the_machine_refused_memory_has_no_result)
{
    static const struct hl_clr_callbacks callbacks = {sizeof callbacks,
                                                      .Initialize = ask_for_too_much};
    static const struct hl_strategy greedy = {sizeof greedy, "greedy", .clr = &callbacks};
    struct experiment experiment = {.seed = 1};
    struct outcome outcome;
    struct hl_error error;
    assert_ok(experiment_declare_settings(&experiment.settings));
    assert_ok(settings_assign(&experiment.settings, "leak.pages=10", &error));
    assert_ok(source_find("leak", &experiment.source, &error));
    assert_ok(source_run(&experiment, &(struct run_request){NULL, true}, &outcome, &error));
    assert_status(source_run(&experiment, &(struct run_request){&greedy, true}, &outcome, &error),
                  HL_NO_MEMORY);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_that_the_machine_refused_memory_has_no_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
