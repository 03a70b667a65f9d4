#include "lab/experiment/result.h"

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
    outcome->estimates = profiler_interval(profiler) > 0 || profiler->host.share < 1;
    outcome->stopped = profiler->stopped != HL_OK;
    outcome->checks = judge ? judge->checks : 0;

    outcome->verdict = VERDICT_UNCHECKED;
    if (judge && judge->wrong) {
        outcome->verdict = VERDICT_WRONG;
        outcome->note = judge->finding;
    } else if (outcome->stopped) {
        error_set(&outcome->note, "%s", profiler->stop_reason.message);
    } else if (judge && outcome->answered) {
        outcome->verdict = outcome->estimates ? VERDICT_ESTIMATE : VERDICT_EXACT;
    }
}

hl_status outcome_excuse(struct outcome *outcome, hl_status status, const struct hl_error *reason)
{
    if (status != HL_UNSUPPORTED)
        return status;
    outcome->verdict = VERDICT_NOT_APPLICABLE;
    outcome->note = *reason;
    return HL_OK;
}
