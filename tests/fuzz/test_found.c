/* Gives the seeds, and each file that the fuzzer has found, to every command of their reader. */
#include "tests/fuzz/readers.h"
#include "tests/support/support.h"

#include <fcntl.h>
#include <glob.h>
#include <stdio.h>
#include <unistd.h>

static int run_quietly(const struct reader_under_test *reader, const char *command,
                       const char *path)
{
    fprintf(stderr, "%s: %s\n", path, command);
    fflush(stdout);
    int results = dup(STDOUT_FILENO), nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    int status = reader->run(command, path);
    fflush(stdout);
    dup2(results, STDOUT_FILENO);
    close(results);
    close(nowhere);
    return status;
}

/* Counts the runs by their exit status. */
static void run_all(const char *subfolder, const struct reader_under_test *reader, size_t ended[3])
{
    char pattern[4096];
    glob_t files;
    snprintf(pattern, sizeof pattern, "%s/*%s", subfolder, reader->ending);
    glob(pattern, 0, NULL, &files);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        for (const char *const *command = reader->commands; *command; command++) {
            int status = run_quietly(reader, *command, files.gl_pathv[i]);
            assert_true(is_acceptable(reader, status));
            ended[status]++;
        }
    }
    globfree(&files);
}

/* Or else the fuzzer would test only that a command is refused. */
TEST(every_command_accepts_some_seed)
{
    for (const struct reader_under_test *reader = readers_under_test; reader->name; reader++) {
        for (const char *const *command = reader->commands; *command; command++) {
            struct reader_under_test one = *reader;
            one.commands = (const char *[]){*command, NULL};
            size_t ended[3] = {0};
            run_all("seeds", &one, ended);
            assert_true(ended[0] > 0);
        }
    }
}

TEST(what_the_fuzzer_found_is_read_or_refused)
{
    size_t ended[3] = {0};
    for (const struct reader_under_test *reader = readers_under_test; reader->name; reader++)
        run_all("found", reader, ended);
    assert_true(ended[0] > 0 && ended[2] > 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_command_accepts_some_seed),
        cmocka_unit_test(what_the_fuzzer_found_is_read_or_refused),
    };
    if (argc != 2 || chdir(argv[1]) != 0)
        return 2;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
