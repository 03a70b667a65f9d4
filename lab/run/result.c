#include "lab/run/result.h"

#include "base/text.h"
#include "profapi/answers.h"

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[] = {"unchecked", "exact", "estimate", "wrong", "n/a"};
    return names[verdict];
}

struct listing {
    struct tally tally;
    uint64_t hash; /* of the objects, in any order */
    bool with_ids;
};

static void add_to_listing(void *user, const struct hl_tracked *object)
{
    struct listing *listing = user;
    tally_add(&listing->tally, object);
    listing->hash += (2 * object->bytes + 1) * (listing->with_ids ? object->id : 1);
}

static uint64_t hash_job(const struct outcome *outcome, const hl_profiler *profiler,
                         uint64_t listing_hash)
{
    const struct hl_costs *costs = &outcome->costs;
    const uint64_t parts[] = {listing_hash,
                              profiler_deaths_reported(profiler),
                              outcome->lookups.id_sum,
                              outcome->lookups.first_wrong,
                              costs->callbacks,
                              costs->queries,
                              costs->touched,
                              costs->runtime_peak_bytes,
                              costs->profiler_peak_bytes};
    return hash_text((const char *)parts, sizeof parts);
}

void outcome_conclude(struct outcome *outcome, hl_profiler *profiler, const struct judge *judge)
{
    outcome->surface = profiler->surface == SURFACE_CLR ? "clr" : "jvmti";
    outcome->costs.size = sizeof outcome->costs;
    hl_profiler_costs(profiler, &outcome->costs);
    struct listing listing = {.with_ids = profiler->strategy.answers & HL_ANSWERS_IDENTITY};
    outcome->answered = hl_profiler_list(profiler, add_to_listing, &listing) == HL_OK;
    if (outcome->answered)
        outcome->live = tally_result(&listing.tally, profiler);
    outcome->job = hash_job(outcome, profiler, listing.hash);
    outcome->tags_when_asked = profiler->tags_when_asked;
    outcome->totals = outcome->answered && gives_totals(&profiler->strategy);
    outcome->estimates = !profiler_is_exact(profiler);
    outcome->stopped = profiler->stopped != HL_OK;
    outcome->checks = judge ? judge->checks : 0;

    outcome->verdict = VERDICT_UNCHECKED;
    if (judge && judge->wrong) {
        outcome->verdict = VERDICT_WRONG;
        outcome->note = judge->finding;
    } else if (outcome->lookups.first_wrong) {
        outcome->verdict = VERDICT_WRONG;
        error_set(&outcome->note, "lookup %s gave a different id from before, or the wrong size",
                  with_commas(outcome->lookups.first_wrong).text);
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
