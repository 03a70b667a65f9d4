/* What the fuzzer does with an input, and what the tests do with those it has found. A file goes
 * through the program's own verbs, so that whatever a reader lets in is also analysed and printed.
 */
#ifndef TESTS_FUZZ_READERS_H
#define TESTS_FUZZ_READERS_H

#include <stdbool.h>
#include <stddef.h>

struct reader_under_test {
    const char *name, *ending;
    /* Each ends with NULL. The words of a command are separated by single spaces. */
    const char *const *commands;
    /* Returns the exit status, or -1 for a fault that no sanitizer would see. */
    int (*run)(const char *command, const char *path);
    /* A recording brings its own truth, so a false one can make a strategy look wrong. */
    bool can_lie;
};

/* Ends with an empty one. */
extern const struct reader_under_test readers_under_test[];

/* Bad input may be refused, but it must not make a built-in strategy or the collector wrong. */
static inline bool is_acceptable(const struct reader_under_test *reader, int status)
{
    return status == 0 || status == 2 || (status == 1 && reader->can_lie);
}

#endif
