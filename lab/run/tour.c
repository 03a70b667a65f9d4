/* What a tour does the same way for every source. */
#include "lab/run/tour.h"

#include "lab/run/calibration.h"

#include <heaplab/strategies.h>
#include <inttypes.h>
#include <math.h>

hl_status witness_choose(const struct experiment *experiment, const struct hl_strategy *strategy,
                         struct witness *witness, struct hl_error *error)
{
    const struct source_traits *traits = &experiment->traits;
    const char *own = traits->strategy;
    if (strategy && !strategy->list)
        return FAIL(error, HL_INVALID, "the strategy %s tracks no objects", strategy->name);
    if (!strategy && own && !traits->answers)
        return FAIL(error, HL_INVALID,
                    "%s: it was recorded with the strategy %s, which tracks no objects; record "
                    "with another --strategy",
                    experiment->source.name, own);
    const char *name = strategy ? strategy->name : own ? own : "side-table";
    strategy = strategy ? strategy : hl_strategy_named(name);
    *witness = (struct witness){strategy, name, strategy ? strategy->answers : traits->answers,
                                .is_own = own && strcmp(name, own) == 0};
    witness->by_count =
        (witness->answers & HL_ANSWERS_SHARE) &&
        settings_find(&experiment->settings, "track.fraction")->value < HL_FRACTION_ONE;
    return HL_OK;
}

bool tour_stops_at(const struct tour *tour, struct landmark landmark)
{
    uint64_t number = landmark.collections;
    bool between = (tour->from || tour->from_start) && number > tour->from && number < tour->to;
    return tour->arrive && (number == tour->from || number == tour->to ||
                            (between && landmark.kind != LANDMARK_NONE));
}

hl_status tour_attach_ledger(struct tour *tour, hl_profiler *profiler, struct hl_error *error)
{
    if ((tour->ledger.needs & NEEDS_GENERATIONS) && profiler->surface != SURFACE_CLR)
        return FAIL(error, HL_INVALID,
                    "%s runs on the JVMTI surface here, which never tells an object's generation; "
                    "try --by age",
                    tour->witness->name);
    return ledger_attach(&tour->ledger, profiler, tour->experiment->seed, error);
}

hl_status tour_run(struct tour *tour, struct hl_error *error)
{
    hl_status status = source_driver(tour->experiment)->stop_at_collections(tour, error);
    ledger_free(&tour->ledger);
    if (tour->ledger.glossary)
        glossary_end_run(tour->ledger.glossary);
    return status;
}

struct listing {
    sighting_visitor *visit;
    void *user;
    uint64_t born_before;
    struct tally total;
};

static void pass_on(void *user, const struct sighting *sighting)
{
    struct listing *listing = user;
    if (sighting->birth >= listing->born_before)
        return;
    tally_merge(&listing->total, &sighting->tally);
    listing->visit(listing->user, sighting);
}

static hl_status list_rows(struct glossary *glossary, const census_rows *rows, bool exact,
                           sighting_visitor *visit, void *user)
{
    for (size_t i = 0; i < rows->count; i++) {
        const struct census_row *row = &rows->items[i];
        double variance = exact ? 0 : row->deviation < 0 ? NAN : row->deviation * row->deviation;
        visit(user, &(struct sighting){.type = glossary_number(glossary, row->type),
                                       .tally = {0, row->objects, row->bytes, variance}});
    }
    return glossary->out_of_memory ? HL_NO_MEMORY : HL_OK;
}

static hl_status list_census(struct tour *tour, sighting_visitor *visit, void *user,
                             struct hl_live *total)
{
    const struct census *census = tour->census;
    *total = census->live;
    if (tour->witness->by_count && tour->experiment->traits.has_unsound_shares)
        total->low = total->high = NAN;
    tour->witness->estimates = !tour->histogram && census->live.high > census->live.low;
    return list_rows(tour->ledger.glossary, tour->histogram ? tour->histogram : &census->rows,
                     tour->histogram != NULL, visit, user);
}

/* While a JVM's deaths are awaited, the program allocates on. Those objects are left out. */
static hl_status list_subject(struct tour *tour, sighting_visitor *visit, void *user,
                              struct hl_live *total)
{
    const hl_profiler *profiler = tour->ledger.subject;
    struct listing listing = {visit, user,
                              tour->at.kind == LANDMARK_CENSUS ? UINT64_MAX : tour->at.collections};
    hl_status status = tour->histogram
                           ? list_calibrated(&tour->ledger, tour->histogram, pass_on, &listing)
                           : ledger_list(&tour->ledger, pass_on, &listing);
    tour->witness->estimates = !profiler_is_exact(profiler);
    *total = tally_result(&listing.total, profiler);
    return status;
}

hl_status tour_list(struct tour *tour, sighting_visitor *visit, void *user, struct hl_live *total,
                    struct hl_error *error)
{
    const hl_profiler *profiler = tour->ledger.subject;
    hl_status status = (tour->census ? list_census : list_subject)(tour, visit, user, total);
    tour->witness->counted = tour->histogram != NULL;
    if (tour->histogram)
        histogram_total(tour->histogram, total);
    if (!tour->census && profiler->stopped != HL_OK)
        return FAIL(error, (hl_status)profiler->stopped, "%s", profiler->stop_reason.message);
    return error_from_status(error, status);
}

hl_status timeline_find(const struct experiment *experiment, struct witness *witness,
                        struct timeline *found, struct hl_error *error)
{
    return source_driver(experiment)->list_collections(experiment, witness, found, error);
}

void timeline_name_full(const struct timeline *line, uint64_t near, struct hl_error *error)
{
    enum { EACH_SIDE = 4 };
    size_t first = min_u64(near, line->points.count), named = 0;
    for (size_t before = 0; first > 0 && before < EACH_SIDE;)
        before += timeline_is_full(line, first--);
    for (size_t i = first; i < line->points.count && named < 2 * (size_t)EACH_SIDE; i++)
        if (timeline_is_full(line, i + 1))
            error_append(error, "%s %zu", named++ ? "," : "; the nearest full ones are", i + 1);
}

hl_status timeline_check(const struct timeline *line, uint64_t collection, bool full,
                         struct hl_error *error)
{
    if (collection > line->points.count)
        error_set(error, "there is no collection %" PRIu64 ", but only %zu", collection,
                  line->points.count);
    else if (full && collection && !timeline_is_full(line, collection))
        error_set(error, "this needs a full collection, and %" PRIu64 " is not one", collection);
    else
        return HL_OK;
    timeline_name_full(line, collection, error);
    return HL_NOT_FOUND;
}
