/* The cases that a check goes through. Short programs come first, under each schedule in turn, so
 * that the first failure is a simple one. Then come random mixes of the schedules. */
#ifndef LAB_CHECK_PLAN_H
#define LAB_CHECK_PLAN_H

#include "referee/case.h"

enum { MAX_SCHEDULES = 64 };

/* The plain one, the VM's hard ones, and the mixes. NULL past the last. */
const struct hard_schedule *plan_schedule(size_t index);

struct plan {
    const struct hl_strategy *strategy;
    const struct settings *given; /* those that are assigned hold in every case */
    uint64_t seed, effort;
    uint64_t interval; /* of the profiler's samples under the given settings, once that is known */
};

/* Case 0 is the least that shows whether the profiler starts, and what it samples. */
uint64_t plan_length(const struct plan *plan);
hl_status plan_case(const struct plan *plan, uint64_t number, struct check_case *test,
                    size_t *schedule, struct hl_error *error);

#endif
