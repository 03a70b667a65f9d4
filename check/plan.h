/* The cases that a check goes through. Case N depends only on the plan and on N, so cases can be
 * drawn again, or in any order. */
#ifndef CHECK_PLAN_H
#define CHECK_PLAN_H

#include "referee/case.h"

enum { MAX_SCHEDULES = 64, MAX_EFFORT = 100000 };

/* The plain one, the VM's hard ones, and the mixes. NULL past the last. */
const struct hard_schedule *plan_schedule(size_t index);

struct plan {
    const struct hl_strategy *strategy;
    const struct settings *given; /* those that are assigned hold in every case */
    uint64_t seed, effort;
    bool is_host;      /* the strategy is the host of a binary that was built for a real runtime */
    uint64_t interval; /* of the profiler's samples under the given settings, once that is known */
};

/* Case 0 is the least that shows whether the profiler starts, and what it samples. */
uint64_t plan_length(const struct plan *plan);
hl_status plan_case(const struct plan *plan, uint64_t number, struct check_case *test,
                    size_t *schedule, struct hl_error *error);

#endif
