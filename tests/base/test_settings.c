#include "base/settings.h"
#include "tests/support/support.h"

#include <stdio.h>

static const char *const colours[] = {"red", "green", NULL};
static const struct hl_setting size = HL_SETTING(BYTES, "size", "", .initial = 7, .min = 2);
static const struct hl_setting count = HL_SETTING(COUNT, "count", "", .max = 5000000);
static const struct hl_setting share = HL_SETTING(FRACTION, "share", "", .initial = 0);
static const struct hl_setting flag = HL_SETTING(SWITCH, "flag", "", .initial = 0);
static const struct hl_setting colour = HL_SETTING(CHOICE, "colour", "", .choices = colours);

static struct settings declared(void)
{
    struct settings settings = {0};
    assert_ok(settings_declare(
        &settings, (const struct hl_setting *[]){&size, &count, &share, &flag, &colour, NULL}));
    return settings;
}

TEST(values_are_read_as_people_write_them_and_written_back)
{
    static const struct {
        const char *text;
        const struct hl_setting *setting;
        uint64_t value;
    } cases[] = {
        {"", &size, 7},
        {"size=64k", &size, 65536},
        {"size=4MiB", &size, 4194304},
        {"size=1.5GB", &size, 1610612736},
        {" size=9b,\n", &size, 9},
        {"count=2.5m", &count, 2500000},
        {"share=.05", &share, 50000000},
        {"share=2.5e-06", &share, 2500},
        {"share=1", &share, 1000000000},
        {"flag=on", &flag, 1},
        {"flag=1 flag=0", &flag, 0},
        {"colour=Green", &colour, 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct settings settings = declared(), again = declared();
        assert_ok(settings_parse(&settings, cases[i].text, NULL));
        assert_int_equal(settings_get(&settings, cases[i].setting), cases[i].value);

        char text[64];
        snprintf(text, sizeof text, "%s=%s", cases[i].setting->key,
                 setting_format(cases[i].setting, cases[i].value).text);
        assert_ok(settings_assign(&again, text, NULL));
        assert_int_equal(settings_get(&again, cases[i].setting), cases[i].value);
    }
}

TEST(a_bad_value_says_what_would_do)
{
    static const char *const cases[][2] = {
        {"size=", "number of bytes"},
        {"size=-1", "number of bytes"},
        {"size=1", "at least 2"},
        {"size=2.5", "whole number"},
        {"size=4x", "64k"},
        {"size=99999999999999999999", "64k"},
        {"size=99999999999t", "64k"},
        {"count=6m", "at most 5000000"},
        {"count=1kb", "whole number"},
        {"share=1e-99", "0 to 1"},
        {"share=1.5", "0 to 1"},
        {"flag=2", "0 or 1"},
        {"colour=blue", "red, green"},
        {"size", "KEY=VALUE"},
        {"sise=1", "size, count, share, flag, colour"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct settings settings = declared();
        struct hl_error error;
        assert_status(settings_assign(&settings, cases[i][0], &error), HL_INVALID);
        assert_contains(error.message, cases[i][1]);
        assert_int_equal(settings_get(&settings, &size), 7);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_read_as_people_write_them_and_written_back),
        cmocka_unit_test(a_bad_value_says_what_would_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
