#include "adapters/common/options.h"
#include "tests/support/support.h"

#include <stdlib.h>

static struct agent_options options;
static struct hl_error error;

static int clear_environment(void **state)
{
    (void)state;
    return unsetenv(OUTPUT_VARIABLE) || unsetenv(STRATEGY_VARIABLE) || unsetenv(SEED_VARIABLE) ||
           unsetenv(SETTINGS_VARIABLE);
}

TEST(the_string_wins_over_the_environment)
{
    setenv(OUTPUT_VARIABLE, "a, b.hlt", true);
    setenv(SEED_VARIABLE, "5", true);
    setenv(SETTINGS_VARIABLE, "record.verify=1 record.every_ms=10", true);
    assert_ok(agent_options_read(&options, "seed=6,record.every_ms=20,strategy=none", &error));
    assert_string_equal(options.output, "a, b.hlt");
    assert_string_equal(options.strategy->name, "none");
    assert_int_equal(options.seed, 6);
    assert_int_equal(settings_get(&options.settings, &verify_setting), 1);
    assert_int_equal(settings_get(&options.settings, &census_period_setting), 20);
}

TEST(a_doubled_comma_is_part_of_the_path)
{
    assert_ok(agent_options_read(&options, "output=é,, =x,,,seed=2,", &error));
    assert_string_equal(options.output, "é, =x,");
    assert_int_equal(options.seed, 2);
}

TEST(a_mistake_is_named)
{
    assert_status(agent_options_read(&options, "seed=-1", &error), HL_INVALID);
    assert_contains(error.message, "'-1'");
    assert_status(agent_options_read(&options, "output=a,b.hlt", &error), HL_INVALID);
    assert_contains(error.message, "'b.hlt' is not of the form KEY=VALUE");
    setenv(STRATEGY_VARIABLE, "smapled", true);
    assert_status(agent_options_read(&options, NULL, &error), HL_INVALID);
    assert_contains(error.message, "HEAPLAB_STRATEGY: unknown strategy 'smapled'");
}

TEST(an_overlong_option_is_refused)
{
    static char text[2 * PATH_MAX];
    memset(text, 'x', sizeof text - 1);
    assert_status(agent_options_read(&options, text, &error), HL_LIMIT);
    setenv(OUTPUT_VARIABLE, text, true);
    assert_status(agent_options_read(&options, NULL, &error), HL_LIMIT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_string_wins_over_the_environment, clear_environment),
        cmocka_unit_test_setup(a_doubled_comma_is_part_of_the_path, clear_environment),
        cmocka_unit_test_setup(a_mistake_is_named, clear_environment),
        cmocka_unit_test_setup(an_overlong_option_is_refused, clear_environment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
