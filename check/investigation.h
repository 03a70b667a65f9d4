/* Makes a failing case small, and gets its story. The caller says how a case is run, so the runs
 * may be in this process or in others. */
#ifndef CHECK_INVESTIGATION_H
#define CHECK_INVESTIGATION_H

#include "check/session.h"

struct investigation {
    struct check_case *test;
    /* The run in which the test failed, and room for another. Each may be the first member of a
     * larger struct, which is then copied whole. */
    struct attempt *failing, *scratch;
    size_t attempt_size;
    /* `telling` is NULL for no story. A status other than HL_OK ends the investigation. */
    hl_status (*run)(void *user, const struct check_case *test, const struct telling *telling,
                     struct attempt *attempt, struct hl_error *error);
    void *user;
};

/* Replaces the test and its failing run with smaller ones. The settings that are assigned in
 * `fixed` are left alone. */
hl_status investigation_shrink(struct investigation *investigation, const struct settings *fixed,
                               struct hl_error *error);

/* Runs the test again with the narrator. If the failure repeats, that run becomes the failing one.
 */
hl_status investigation_tell(struct investigation *investigation, bool *repeats,
                             struct hl_error *error);

#endif
