/* The verdict of a checkup, and of each of its sources. */
#include "lab/check/check.h"
#include "lab/command/scenarios.h"

/* A saved case has only what its failure needed, which may be no event at all. */
static bool has_only_saved_cases(const struct check_options *options)
{
    for (size_t i = 0; i < options->source_count; i++)
        if (!is_saved_case(&options->sources[i].source))
            return false;
    return options->source_count > 0;
}

static void conclude_sources(struct checkup *checkup, enum check_verdict without_findings)
{
    for (size_t i = 0; i < checkup->options->source_count; i++) {
        const struct failure *failure = checkup->failure;
        while (failure && failure->origin != &checkup->options->sources[i])
            failure = failure->next;
        if (failure)
            checkup->source_verdicts[i] = verdict_on(&failure->run.attempt.finding);
        else if (checkup->source_verdicts[i] != CHECK_REFUSED)
            checkup->source_verdicts[i] = without_findings;
    }
}

void checkup_conclude(struct checkup *checkup)
{
    const struct check_options *options = checkup->options;
    struct standard_of_proof standard = {.conduct_only = options->conduct_only,
                                         .has_sources = options->source_count > 0,
                                         .needs_no_events = has_only_saved_cases(options) ||
                                                            checkup->profile.profiles > 0};
    checkup->verdict = evidence_weigh(&checkup->evidence, standard, &checkup->note);
    conclude_sources(checkup, checkup->verdict);
    if (checkup->failure)
        checkup->verdict = verdict_on(&checkup->failure->run.attempt.finding);
}
