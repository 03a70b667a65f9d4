/* Makes a failing case smaller and plainer while it goes on failing in the same way. Any part of a
 * valid list of operations is valid too, so it only has to try. */
#ifndef LAB_CHECK_SHRINK_H
#define LAB_CHECK_SHRINK_H

#include "lab/check/attempt.h"

/* `failure` is the case's attempt, and both are replaced. The settings that are assigned in `fixed`
 * are left alone. The work is bounded by a count, so the result does not depend on the machine. */
hl_status shrink(const struct bench *bench, const struct settings *fixed, struct check_case *test,
                 struct attempt *failure, struct hl_error *error);

#endif
