#include "check/investigation.h"

static void keep_scratch(struct investigation *investigation)
{
    memcpy(investigation->failing, investigation->scratch, investigation->attempt_size);
}

static struct case_run run_of(const struct attempt *attempt, bool fails_alike)
{
    return (struct case_run){fails_alike, attempt->finding.kind == FOUND_HANG, attempt->played,
                             attempt->interval};
}

static hl_status try_smaller(void *user, const struct check_case *test, struct case_run *run,
                             struct hl_error *error)
{
    struct investigation *investigation = user;
    struct attempt *tried = investigation->scratch, *failing = investigation->failing;
    TRY(investigation->run(investigation->user, test, NULL, tried, error));
    *run = run_of(tried, tried->corrupt == failing->corrupt &&
                             finding_stands_for(&tried->finding, &failing->finding));
    if (run->fails_alike)
        keep_scratch(investigation);
    return HL_OK;
}

hl_status investigation_shrink(struct investigation *investigation, const struct settings *fixed,
                               struct hl_error *error)
{
    return case_shrink(investigation->test, run_of(investigation->failing, true), fixed,
                       try_smaller, investigation, error);
}

/* The first telling finds out which object matters, and the second marks it. */
hl_status investigation_tell(struct investigation *investigation, bool *repeats,
                             struct hl_error *error)
{
    struct attempt *told = investigation->scratch;
    struct telling telling = {0};
    TRY(investigation->run(investigation->user, investigation->test, &telling, told, error));
    if (told->finding.object) {
        telling = (struct telling){told->finding.object, story_gap(&told->story) > 0};
        TRY(investigation->run(investigation->user, investigation->test, &telling, told, error));
    }
    *repeats =
        told->finding.kind && finding_stands_for(&told->finding, &investigation->failing->finding);
    if (*repeats)
        keep_scratch(investigation);
    return HL_OK;
}
