/* `heaplab check` as a function, for a profiler's own unit tests. docs/reference/checking.md says
 * what is run, and docs/guides/profilers.md how to read a failure. examples/plugin/test_tagged.c
 * shows the function in use.
 *
 * Every run is in the caller's process, so a debugger, a sanitizer and a coverage tool see them
 * all. It follows that a profiler which crashes or hangs takes the caller with it. So does one that
 * reads an array after the callback that lent it: it gets SIGSEGV on that very line. The strategy
 * is started and destroyed hundreds of times, so it must keep its state in `env->profiler`. */
#ifndef HEAPLAB_CHECK_H
#define HEAPLAB_CHECK_H

#include <heaplab/strategy.h>

/* Zero in any field but `size` gives what `heaplab check` does by default. */
struct hl_check_options {
    size_t size; /* sizeof (struct hl_check_options) */
    /* Settings that hold in every run, such as "vm.frozen=0 tagged.interval=4k", or NULL. */
    const char *settings;
    uint64_t seed;     /* decides the programs; 0 is the same as 1 */
    uint64_t effort;   /* check with this many times as many programs, up to 100,000 */
    bool conduct_only; /* pass a profiler that gives no answers, if it misuses nothing */
};

enum hl_check_verdict {
    HL_CHECK_INCONCLUSIVE, /* the check could not tell, or could not run */
    HL_CHECK_PASSED,       /* it was given events, its answers were right, and it misused nothing */
    HL_CHECK_FAILED,
    HL_CHECK_UNJUDGED /* nothing was wrong, but it gave no answer that could be checked */
};

/* Set `size` before the call. It owns no memory. */
struct hl_check_result {
    size_t size; /* sizeof (struct hl_check_result) */
    enum hl_check_verdict verdict;
    const char *finding; /* the kind, such as "wrong-id", or "" for none; do not free it */
    uint64_t runs, answers_checked;
    /* The report, in lines of up to 100 columns: the verdict, the steps of the smallest failing
     * case that was found, and what was run. If the check could not run, it says why. */
    char text[32768];
};

/* HL_OK only if the profiler passes, and HL_UNMET for any other verdict. HL_INVALID for a malformed
 * strategy or option. `options` and `result` may be NULL. The same arguments give the same result,
 * and calls on different threads share nothing. */
HL_API hl_status hl_check(const struct hl_strategy *strategy,
                          const struct hl_check_options *options, struct hl_check_result *result);

#endif
