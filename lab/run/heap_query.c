/* What a query does the same way for every source. */
#include "lab/run/heap_query.h"

#include <heaplab/strategies.h>
#include <inttypes.h>
#include <math.h>

hl_status answerer_choose(const struct experiment *experiment, const struct hl_strategy *strategy,
                          struct answerer *answerer, struct hl_error *error)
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
    /* The Java agent's `jvmti-tag` works by censuses, and the built-in one cannot stand for it. */
    if (strategy && own && strcmp(name, own) == 0 &&
        (traits->answers & ~strategy->answers & HL_ANSWERS_CENSUS))
        strategy = NULL;
    *answerer = (struct answerer){strategy, name, strategy ? strategy->answers : traits->answers,
                                  .is_own = own && strcmp(name, own) == 0};
    answerer->by_count =
        (answerer->answers & HL_ANSWERS_SHARE) &&
        settings_find(&experiment->settings, "track.fraction")->value < HL_FRACTION_ONE;
    return HL_OK;
}

bool query_stops_at(const struct heap_query *query, struct landmark landmark)
{
    uint64_t number = landmark.collections;
    bool between = (query->from || query->from_start) && number > query->from && number < query->to;
    return query->arrive && (number == query->from || number == query->to ||
                             (between && landmark.kind != LANDMARK_NONE));
}

hl_status query_attach_origin_log(struct heap_query *query, hl_profiler *profiler,
                                  struct hl_error *error)
{
    if ((query->log.needs & NEEDS_GENERATIONS) && profiler->surface != SURFACE_CLR)
        return FAIL(error, HL_INVALID,
                    "%s runs on the JVMTI surface here, which never tells an object's generation; "
                    "try --by age",
                    query->answerer->name);
    return origin_log_attach(&query->log, profiler, query->experiment->seed, error);
}

hl_status heap_query_run(struct heap_query *query, struct hl_error *error)
{
    hl_status status = source_driver(query->experiment)->stop_at_collections(query, error);
    origin_log_free(&query->log);
    if (query->log.symbols)
        symbols_end_run(query->log.symbols);
    return status;
}

struct listing {
    heap_entry_visitor *visit;
    void *user;
    uint64_t born_before;
    struct tally total;
};

static void pass_on(void *user, const struct heap_entry *entry)
{
    struct listing *listing = user;
    if (entry->birth >= listing->born_before)
        return;
    tally_merge(&listing->total, &entry->tally);
    listing->visit(listing->user, entry);
}

static hl_status list_rows(struct symbols *symbols, const census_rows *rows, bool exact,
                           heap_entry_visitor *visit, void *user)
{
    for (size_t i = 0; i < rows->count; i++) {
        const struct census_row *row = &rows->items[i];
        double variance = exact ? 0 : row->deviation < 0 ? NAN : row->deviation * row->deviation;
        visit(user, &(struct heap_entry){.type = symbol_number(symbols, row->type),
                                         .tally = {0, row->objects, row->bytes, variance}});
    }
    return symbols->out_of_memory ? HL_NO_MEMORY : HL_OK;
}

static hl_status list_objects(struct symbols *symbols, const census_object_list *objects,
                              heap_entry_visitor *visit, void *user)
{
    for (size_t i = 0; i < objects->count; i++) {
        const struct census_object *object = &objects->items[i];
        visit(user, &(struct heap_entry){object->id, symbol_number(symbols, object->type),
                                         .tally = {1, 1, (double)object->bytes}});
    }
    return symbols->out_of_memory ? HL_NO_MEMORY : HL_OK;
}

static hl_status list_census(struct heap_query *query, heap_entry_visitor *visit, void *user,
                             struct hl_live *total)
{
    const struct census *census = query->census;
    *total = census->live;
    if (query->answerer->by_count && query->experiment->traits.has_unsound_shares)
        total->low = total->high = NAN;
    query->answerer->estimates = !query->histogram && census->live.high > census->live.low;
    if (query->census_objects)
        return list_objects(query->log.symbols, query->census_objects, visit, user);
    return list_rows(query->log.symbols, query->histogram ? query->histogram : &census->rows,
                     query->histogram != NULL, visit, user);
}

/* While a JVM's deaths are awaited, the program allocates on. Those objects are left out. */
static hl_status list_subject(struct heap_query *query, heap_entry_visitor *visit, void *user,
                              struct hl_live *total)
{
    const hl_profiler *profiler = query->log.subject;
    struct listing listing = {
        visit, user, query->at.kind == LANDMARK_CENSUS ? UINT64_MAX : query->at.collections};
    hl_status status = query->histogram
                           ? list_calibrated(&query->log, query->histogram, pass_on, &listing)
                           : origin_log_list(&query->log, pass_on, &listing);
    query->answerer->estimates = !profiler_is_exact(profiler);
    *total = tally_result(&listing.total, profiler);
    return status;
}

hl_status heap_query_list(struct heap_query *query, heap_entry_visitor *visit, void *user,
                          struct hl_live *total, struct hl_error *error)
{
    const hl_profiler *profiler = query->log.subject;
    hl_status status = (query->census ? list_census : list_subject)(query, visit, user, total);
    query->answerer->counted = query->histogram != NULL;
    if (query->histogram)
        histogram_total(query->histogram, total);
    if (!query->census && profiler->stopped != HL_OK)
        return FAIL(error, (hl_status)profiler->stopped, "%s", profiler->stop_reason.message);
    return error_from_status(error, status);
}

hl_status timeline_find(const struct experiment *experiment, struct answerer *answerer,
                        struct timeline *found, struct hl_error *error)
{
    return source_driver(experiment)->list_collections(experiment, answerer, found, error);
}

void timeline_name_full(const struct timeline *line, uint64_t near, struct hl_error *error)
{
    enum { EACH_SIDE = 4 };
    const char *lead =
        line->only_censuses ? "; the nearest censuses are" : "; the nearest full collections are";
    size_t first = min_u64(near, line->points.count), named = 0;
    for (size_t before = 0; first > 0 && before < EACH_SIDE;)
        before += timeline_is_full(line, first--);
    for (size_t i = first; i < line->points.count && named < 2 * (size_t)EACH_SIDE; i++)
        if (timeline_is_full(line, i + 1))
            error_append(error, "%s %zu", named++ ? "," : lead, i + 1);
}

hl_status timeline_check(const struct timeline *line, uint64_t collection, bool full,
                         struct hl_error *error)
{
    if (collection > line->points.count)
        error_set(error, "there is no collection %" PRIu64 "; the source has only %zu", collection,
                  line->points.count);
    else if (full && collection && !timeline_is_full(line, collection))
        error_set(error, "this needs a %s, and %" PRIu64 " is not one",
                  line->only_censuses ? "census" : "full collection", collection);
    else
        return HL_OK;
    timeline_name_full(line, collection, error);
    return HL_NOT_FOUND;
}
