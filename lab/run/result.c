#include "lab/run/result.h"

#include "base/error.h"
#include "profapi/answers.h"

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[] = {"unchecked", "exact", "estimate", "wrong", "n/a"};
    return names[verdict];
}

void outcome_conclude(struct outcome *outcome, hl_profiler *profiler, const struct judge *judge)
{
    outcome->surface = profiler->surface == SURFACE_CLR ? "clr" : "jvmti";
    outcome->costs.size = sizeof outcome->costs;
    outcome->live.size = sizeof outcome->live;
    hl_profiler_costs(profiler, &outcome->costs);
    outcome->answered = hl_profiler_live(profiler, &outcome->live) == HL_OK;
    outcome->totals = outcome->answered && gives_totals(&profiler->strategy);
    outcome->estimates = !profiler_is_exact(profiler);
    outcome->stopped = profiler->stopped != HL_OK;
    outcome->checks = judge ? judge->checks : 0;

    outcome->verdict = VERDICT_UNCHECKED;
    if (judge && judge->wrong) {
        outcome->verdict = VERDICT_WRONG;
        outcome->note = judge->finding;
    } else if (outcome->stopped) {
        outcome->stopped_at = profiler->stopped_at;
        outcome->stopped_tracking =
            judge ? judge->tracked.count - judge->unconfirmed + judge->present.objects : 0;
        error_set(&outcome->note, "%s", profiler->stop_reason.message);
    } else if (judge && outcome->answered &&
               (judge->checks || !(profiler->strategy.answers & HL_ANSWERS_BOUNDED))) {
        outcome->verdict = outcome->estimates ? VERDICT_ESTIMATE : VERDICT_EXACT;
    }
}

hl_status outcome_excuse(struct outcome *outcome, hl_status status, const struct hl_error *reason)
{
    if (!outcome->declined || (status != HL_UNSUPPORTED && status != HL_LIMIT))
        return status;
    outcome->stopped = status == HL_LIMIT;
    outcome->verdict = outcome->stopped ? VERDICT_UNCHECKED : VERDICT_NOT_APPLICABLE;
    outcome->note = *reason;
    return HL_OK;
}
