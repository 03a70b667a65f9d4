/* What the runs of a check add up to, and the verdict that this earns. A profiler passes only if it
 * was given events and its results were held to the truth. */
#ifndef CHECK_EVIDENCE_H
#define CHECK_EVIDENCE_H

#include "check/attempt.h"
#include "check/plan.h"
#include "profapi/callback_counts.h"

#include <heaplab/check.h>

/* Only a source in a folder is ever `refused`. */
enum check_verdict {
    CHECK_INCONCLUSIVE = HL_CHECK_INCONCLUSIVE,
    CHECK_PASSED = HL_CHECK_PASSED,
    CHECK_FAILED = HL_CHECK_FAILED,
    CHECK_UNJUDGED = HL_CHECK_UNJUDGED,
    CHECK_REFUSED
};

/* All zeros is none. */
struct evidence {
    /* Some run was judged to its end: its results were all right, or one was its finding. The right
     * answers before a waived wrong one do not count, since the judge looks no further. */
    bool judged;
    bool answered_wrongly; /* in some run, whether or not that was set aside */
    bool cut_short;        /* the check gave up, since so many runs had hung or so much was found */
    bool on_clr, on_jvmti;
    uint32_t answers;
    uint64_t interval; /* that sizes were scaled to, or 0 */
    uint64_t runs, objects, collections, checks;
    uint64_t accepted_under[MAX_SCHEDULES]; /* the runs that it did not refuse */
    uint64_t refused;
    struct hl_error refusal; /* the first */
    struct callback_counts callbacks;
};

/* Counts a run. `schedule` is its place in plan_schedule. The surface's events go to a binary's
 * host, so for a binary `passed_on` has those that it got. For any other profiler that is NULL. */
void evidence_add(struct evidence *evidence, const struct attempt *attempt, size_t schedule,
                  const struct callback_counts *passed_on);

/* How much evidence is enough. All zeros is the strictest. */
struct standard_of_proof {
    bool conduct_only;    /* it may pass without a result that was judged */
    bool has_sources;     /* the runs were the user's programs, and not the plan's */
    bool needs_no_events; /* there is other evidence, or the runs were never meant to have any */
};

/* The verdict on runs that had no finding. `note` says why, if it is not a pass. */
enum check_verdict evidence_weigh(const struct evidence *evidence,
                                  struct standard_of_proof standard, struct hl_error *note);

enum check_verdict verdict_on(const struct finding *finding);

const char *check_verdict_name(enum check_verdict verdict);

#endif
