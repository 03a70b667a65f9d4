/* One program under one schedule. It is all that is needed to repeat a run. */
#ifndef LAB_CHECK_CASE_H
#define LAB_CHECK_CASE_H

#include "workloads/source.h"

struct check_case {
    struct settings settings;
    uint64_t seed;
    VEC(struct op) ops;          /* the names in them are not its own */
    const struct source *source; /* if set, this is played instead */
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

#endif
