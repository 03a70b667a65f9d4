#include "tests/support/support.h"
#include "trace/recorder.h"

#include <stdio.h>

/* In `line`, a bar stands for the end of a word. */
static void expect_name(const char *line, char separator, const char *expected)
{
    char text[200];
    snprintf(text, sizeof text, "%s", line);
    for (char *bar = text; (bar = strchr(bar, '|'));)
        *bar = separator;
    keep_program_name(text, separator);
    assert_string_equal(text, expected);
}

TEST(only_the_words_that_name_the_program_are_kept)
{
    static const char *const cases[][2] = {
        {"", ""},
        {"/srv/shop|--password|secret", "shop"},
        {"/opt/my tools/dotnet|/srv/my shop/Shop.dll|secret.dll", "dotnet Shop.dll"},
        {"dotnet|exec|Shop.dll|secret", "dotnet Shop.dll"},
        {"dotnet|run|exec|secret.dll", "dotnet"},
        {"java|-Dkey=a secret|-jar|lib/shop.jar|secret", "java shop.jar"},
        {"java|-cp|lib|--enable-preview|shop.Main|-jar|secret.jar", "java shop.Main"},
        {"java|@options|secret", "java"},
        {"java|@options|-jar|shop.jar", "java shop.jar"},
        {"java|--module=shop/shop.Main|secret", "java"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_name(cases[i][0], WORD_SEPARATOR, cases[i][1]);
}

TEST(a_value_with_a_space_in_it_is_not_taken_for_a_main_class)
{
    expect_name("java|-Dkey=a secret|shop.Main", ' ', "java");
    expect_name("java|-Dkey=secret|-jar|shop.jar|secret", ' ', "java shop.jar");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_words_that_name_the_program_are_kept),
        cmocka_unit_test(a_value_with_a_space_in_it_is_not_taken_for_a_main_class),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
