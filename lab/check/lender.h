/* Stands between the hub and each callback that is lent something, and poisons it afterwards. */
#ifndef LAB_CHECK_LENDER_H
#define LAB_CHECK_LENDER_H

#include "lab/check/attempt.h"

/* In the child, once the profiler is attached. What it takes goes with the process. */
hl_status lender_start(struct attempt *attempt, struct hl_profiler *profiler);

#endif
