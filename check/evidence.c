#include "check/evidence.h"

void evidence_add(struct evidence *evidence, const struct attempt *attempt, size_t schedule,
                  const struct callback_counts *passed_on)
{
    evidence->runs++;
    evidence->objects += attempt->objects;
    evidence->collections += attempt->collections;
    evidence->checks += attempt->checks;
    evidence->judged |= attempt->finding.kind == FOUND_WRONG_ANSWER ||
                        (attempt->checks > 0 && !attempt->answered_wrongly);
    evidence->answered_wrongly |= attempt->answered_wrongly;
    evidence->answers |= attempt->answers;
    evidence->on_clr |= attempt->started && attempt->surface == SURFACE_CLR;
    evidence->on_jvmti |= attempt->started && attempt->surface == SURFACE_JVMTI;
    for (size_t i = 0; passed_on && i < passed_on->count; i++)
        callback_counts_add(&evidence->callbacks, passed_on->items[i].name,
                            passed_on->items[i].times);
    for (enum event event = 0; !passed_on && event < EVENT_COUNT; event++)
        if (attempt->conduct.events[event])
            callback_counts_add(&evidence->callbacks, event_name(event),
                                attempt->conduct.events[event]);
    if (attempt->finding.kind != FOUND_REFUSAL)
        evidence->accepted_under[schedule]++;
    else if (evidence->refused++ == 0)
        evidence->refusal = attempt->finding.text;
}

/* Every profiler hears that the runtime starts or ends, which tests nothing of what it is for. */
static bool is_start_or_end(const char *callback)
{
    static const char *const names[] = {"ProfilerAttachComplete", "Shutdown", "VMStart", "VMInit",
                                        "VMDeath"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(callback, names[i]) == 0)
            return true;
    return false;
}

static bool had_events(const struct callback_counts *callbacks)
{
    for (size_t i = 0; i < callbacks->count; i++)
        if (!is_start_or_end(callbacks->items[i].name))
            return true;
    return false;
}

enum check_verdict evidence_weigh(const struct evidence *evidence,
                                  struct standard_of_proof standard, struct hl_error *note)
{
    if (evidence->refused == evidence->runs)
        return FAIL(note, CHECK_INCONCLUSIVE, "it refused every run: %s",
                    evidence->refusal.message);
    if (!standard.needs_no_events && !had_events(&evidence->callbacks))
        return FAIL(
            note, CHECK_INCONCLUSIVE,
            "no event reached the profiler between the runtime's start and its end, so nothing was "
            "tested");
    if (evidence->judged)
        return CHECK_PASSED;
    if (evidence->answered_wrongly)
        return standard.conduct_only
                   ? CHECK_PASSED
                   : FAIL(note, CHECK_UNJUDGED,
                          "the profiler gave a wrong answer in every run in which it answered, and "
                          "those were waived, so no run was judged to its end");
    /* A source may be too small to give a sampler a sample, but the plan is not. */
    if (standard.conduct_only && (standard.has_sources || !evidence->answers))
        return CHECK_PASSED;
    if (evidence->answers)
        return FAIL(note, standard.has_sources ? CHECK_UNJUDGED : CHECK_INCONCLUSIVE,
                    "it claims answers, but tracked no object, so none could be checked");
    return FAIL(note, CHECK_UNJUDGED,
                "its results were never compared with the truth, so they may be wrong");
}

enum check_verdict verdict_on(const struct finding *finding)
{
    return finding_is_fault(finding) ? CHECK_FAILED : CHECK_INCONCLUSIVE;
}

const char *check_verdict_name(enum check_verdict verdict)
{
    static const char *const names[] = {[CHECK_INCONCLUSIVE] = "inconclusive",
                                        [CHECK_PASSED] = "passed",
                                        [CHECK_FAILED] = "failed",
                                        [CHECK_UNJUDGED] = "unjudged",
                                        [CHECK_REFUSED] = "refused"};
    return names[verdict];
}
