/* One program under one schedule. It is all that is needed to repeat a run. */
#ifndef REFEREE_CASE_H
#define REFEREE_CASE_H

#include "referee/player.h"

struct check_case {
    struct settings settings;
    uint64_t seed;
    VEC(struct op) ops; /* it does not own the names in them */
};

static inline bool is_definition(const struct op *op)
{
    return op->kind == OP_TYPE || op->kind == OP_METHOD;
}

/* The operations that are not definitions. */
size_t case_steps(const struct check_case *test);

/* `to` keeps its own list. */
hl_status case_copy(struct check_case *to, const struct check_case *from);
void case_free(struct check_case *test);

/* Replaces the operations with `steps` random ones. For a profiler that samples, `interval` is its
 * mean bytes between samples, and enough objects are made so large that it meets them. */
hl_status case_draw_program(struct check_case *test, struct random *random, size_t steps,
                            uint64_t interval);

/* What one run of a case showed. */
struct case_run {
    bool fails_alike; /* in the same way as the case that is being shrunk */
    bool hung;
    size_t played;     /* the operations that began */
    uint64_t interval; /* for case_draw_program */
};

/* Runs a case, in this process or any other. A status other than HL_OK ends the shrinking. */
typedef hl_status case_runner(void *user, const struct check_case *test, struct case_run *run,
                              struct hl_error *error);

/* Makes a failing case smaller and plainer. `first` is the run in which it failed, and the result
 * is the last case of which the runner said that it fails alike. The settings that are assigned in
 * `fixed` are left alone. The work is bounded by a count, so it does not depend on the machine. */
hl_status case_shrink(struct check_case *test, struct case_run first, const struct settings *fixed,
                      case_runner *runner, void *user, struct hl_error *error);

#endif
