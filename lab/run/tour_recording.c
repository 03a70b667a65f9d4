/* A tour of a recording: a replay, or else the answers that its own strategy gave at the time. */
#include "lab/run/recorded.h"
#include "lab/run/tour.h"

#include <inttypes.h>

/* A concurrent collector takes several pauses for one forced collection, and only a census shows
 * which of them was the last. */
static struct landmark landmark_of(const struct recording *recording,
                                   const struct collection_mark *mark)
{
    struct landmark landmark = mark->landmark;
    if (recording->header.runtime == RECORDED_JVM && landmark.kind == LANDMARK_FULL_COLLECTION &&
        landmark.record != recording->settled.record)
        landmark.kind = LANDMARK_NONE;
    if (landmark.kind == LANDMARK_NONE && mark->graph_end)
        landmark.kind = LANDMARK_FULL_COLLECTION;
    return landmark;
}

/* Reads a recording's censuses in order. All zeros is one that has read none. */
struct census_reader {
    struct reader reader;
    bool opened;
    struct census census;
};

static hl_status read_on_to_census(struct census_reader *self, uint64_t census_record,
                                   struct hl_error *error)
{
    struct census *census = &self->census;
    struct record record = {.kind = RECORD_CENSUS};
    while (self->reader.records < census_record) {
        if (record.kind == RECORD_CENSUS)
            census->rows.count = census->histogram.count = 0;
        TRY(reader_next(&self->reader, &record, error));
        census_rows *rows = record.kind == RECORD_CENSUS_ROW      ? &census->rows
                            : record.kind == RECORD_HISTOGRAM_ROW ? &census->histogram
                                                                  : NULL;
        if (rows && !reader_keep_row(&self->reader, &record, rows))
            return error_from_status(error, HL_NO_MEMORY);
    }
    census->live = record.census.live;
    return HL_OK;
}

/* Gives the census at this stop, and sets the tour's histogram. */
static hl_status load_census(struct tour *tour, struct census_reader *self,
                             const struct census **census, struct hl_error *error)
{
    const struct recording *recording = &tour->experiment->recorded->recording;
    *census = &recording->census;
    if (tour->at.collections && tour->at.record != recording->settled.record) {
        bool opens = !self->opened;
        self->opened = true;
        if (opens)
            TRY(reader_open(&self->reader, tour->experiment->source.name, &system_allocator,
                            error));
        TRY(read_on_to_census(self, tour->at.record, error));
        *census = &self->census;
    }
    bool usable = tour->may_use_histograms && (*census)->histogram.count > 0;
    tour->histogram = usable ? &(*census)->histogram : NULL;
    return HL_OK;
}

static void close_censuses(struct census_reader *self)
{
    vec_free(&system_allocator, &self->census.rows);
    vec_free(&system_allocator, &self->census.histogram);
    if (self->opened)
        reader_close(&self->reader);
}

/* Replays so many records, and tells the ledger of each collection on the way. On a JVM, later ones
 * may come and go before a concurrent one ends. */
static hl_status advance(struct tour *tour, struct replay *replay, uint64_t records,
                         struct hl_error *error)
{
    const struct recording *recording = replay->recording;
    while (tour->ledger.collections < recording->marks.count) {
        uint64_t finish = recording->marks.items[tour->ledger.collections].finish;
        if (finish > records)
            break;
        TRY(replay_until(replay, finish, error));
        ledger_count_collection(&tour->ledger);
    }
    return replay_until(replay, min_u64(records, recording->whole_records), error);
}

static hl_status reach(struct tour *tour, struct replay *replay, const struct collection_mark *mark,
                       struct hl_error *error)
{
    if (replay->recording->header.surface == SURFACE_CLR || tour->at.kind == LANDMARK_CENSUS)
        return advance(tour, replay, tour->at.record, error);
    TRY(advance(tour, replay, mark->end, error));
    return tour->at.collections == tour->to ? replay_late_deaths(replay, error)
                                            : advance(tour, replay, mark->before_next, error);
}

static bool stops_at_background(const struct tour *tour)
{
    const struct recording *recording = &tour->experiment->recorded->recording;
    for (size_t i = 0; i < recording->backgrounds.count; i++) {
        uint64_t number = recording->backgrounds.items[i].number;
        if (tour_stops_at(tour, (struct landmark){LANDMARK_FULL_COLLECTION, 0, number}))
            return true;
    }
    return false;
}

static hl_status replay_with_stops(struct tour *tour, struct rerun *rerun,
                                   struct census_reader *censuses, struct hl_error *error)
{
    const struct recording *recording = rerun->replay.recording;
    /* What was born while a concurrent collection ran must be told from what survived it. */
    tour->ledger.needs |= recording->has_gc_log || stops_at_background(tour) ? NEEDS_BIRTHS : 0;
    TRY(tour_attach_ledger(tour, rerun->profiler, error));
    for (size_t i = 0; i < tour->to; i++) {
        const struct collection_mark *mark = &recording->marks.items[i];
        const struct census *census;
        tour->at = landmark_of(recording, mark);
        if (!tour_stops_at(tour, tour->at))
            continue;
        TRY(reach(tour, &rerun->replay, mark, error));
        tour->histogram = NULL;
        if (tour->may_use_histograms && tour->at.kind == LANDMARK_CENSUS)
            TRY(load_census(tour, censuses, &census, error));
        TRY(tour->arrive(tour->user, tour, error));
    }
    rerun_take_warning(rerun);
    return HL_OK;
}

static hl_status from_replay(struct tour *tour, struct hl_error *error)
{
    const struct witness *witness = tour->witness;
    const char *path = tour->experiment->source.name;
    if (!witness->strategy)
        return FAIL(error, HL_UNSUPPORTED,
                    "%s: its strategy, %s, is not built in; choose one with --strategy", path,
                    witness->name);
    struct rerun rerun;
    struct census_reader censuses = {0};
    hl_status status = rerun_open(&rerun, tour->experiment, witness->strategy, false, error);
    bool names_file = status != HL_OK;
    if (status == HL_OK)
        status = replay_with_stops(tour, &rerun, &censuses, error);
    tour->histogram = NULL;
    close_censuses(&censuses);
    if (status == HL_UNSUPPORTED)
        error_prefix(error, "%s: %s cannot run on it: ", path, witness->name);
    else if (status != HL_OK && !names_file)
        error_prefix(error, "%s: ", path);
    rerun_close(&rerun);
    return status;
}

static hl_status stop_at_censuses(struct tour *tour, struct census_reader *censuses,
                                  struct hl_error *error)
{
    const struct recording *recording = &tour->experiment->recorded->recording;
    for (size_t number = tour->to ? 1 : 0; number <= tour->to; number++) {
        tour->at = number ? recording->marks.items[number - 1].landmark
                          : (struct landmark){LANDMARK_CENSUS};
        if (tour->at.kind != LANDMARK_CENSUS || !tour_stops_at(tour, tour->at))
            continue;
        TRY(load_census(tour, censuses, &tour->census, error));
        TRY(tour->arrive(tour->user, tour, error));
    }
    return HL_OK;
}

static hl_status from_censuses(struct tour *tour, struct hl_error *error)
{
    struct census_reader censuses = {0};
    hl_status status = stop_at_censuses(tour, &censuses, error);
    tour->census = NULL;
    tour->histogram = NULL;
    close_censuses(&censuses);
    return status;
}

/* True for 0 too, which asks for no collection. */
static bool is_census(const struct tour *tour, uint64_t number)
{
    return !number || tour->passed.points.items[number - 1].kind == LANDMARK_CENSUS;
}

static bool censuses_will_do(const struct tour *tour)
{
    const struct recording *recording = &tour->experiment->recorded->recording;
    return tour->census_use != CENSUS_NEVER && tour->witness->is_own &&
           recording->census.answered && is_census(tour, tour->to) && is_census(tour, tour->from);
}

static hl_status answer(struct tour *tour, struct hl_error *error)
{
    const struct recording *recording = &tour->experiment->recorded->recording;
    bool wants_last = !tour->to;
    bool must_be_full = !(tour->witness->answers & HL_ANSWERS_IDENTITY);
    tour->to = wants_last ? default_collection(recording, must_be_full) : tour->to;
    tour->may_use_histograms &= recording->census.histogram.count > 0 &&
                                is_census(tour, tour->to) && witness_gives_totals(tour->witness);
    if (censuses_will_do(tour) && (tour->census_use == CENSUS_FIRST || !tour->to))
        return from_censuses(tour, error);
    if (!tour->to)
        return FAIL(error, HL_NOT_FOUND, "%s: it holds no collection",
                    tour->experiment->source.name);
    hl_status status = from_replay(tour, error);
    if (status != HL_UNSUPPORTED)
        return status;
    /* An earlier census is better than no answer. */
    tour->to = wants_last ? recording->census.collections : tour->to;
    return censuses_will_do(tour) ? from_censuses(tour, error) : status;
}

static hl_status check_found_garbage(const struct tour *tour, uint64_t number,
                                     struct hl_error *error)
{
    const struct collection_mark *marks = tour->experiment->recorded->recording.marks.items;
    if (number && marks[number - 1].never_finished) {
        error_set(error,
                  "collection %" PRIu64 " never ran to its end; .NET also uses a number up when a "
                  "no-GC region starts",
                  number);
        timeline_name_full(&tour->passed, number, error);
        return HL_NOT_FOUND;
    }
    if (!number || !marks[number - 1].found_nothing || timeline_is_full(&tour->passed, number))
        return HL_OK;
    error_set(error,
              "collection %" PRIu64 " does not tell the living from garbage, because it was cut "
              "short, or because ZGC kept the sampled objects until they were old",
              number);
    timeline_name_full(&tour->passed, number, error);
    return HL_NOT_FOUND;
}

hl_status recording_stop_at_collections(struct tour *tour, struct hl_error *error)
{
    const struct recording *recording = &tour->experiment->recorded->recording;
    if (!tour->to && recording->settled.kind == LANDMARK_NONE && !recording->before_stop)
        return FAIL(error, HL_NOT_FOUND,
                    "%s: it holds no full collection, so nothing tells the living from garbage; "
                    "record with --snapshot-every TIME, or have the program call %s",
                    tour->experiment->source.name,
                    recording->header.runtime == RECORDED_JVM ? "System.gc()" : "GC.Collect()");
    TRY(timeline_find(tour->experiment, NULL, &tour->passed, error));
    TRY(timeline_check(&tour->passed, tour->to, false, error));
    TRY(check_found_garbage(tour, tour->from, error));
    TRY(check_found_garbage(tour, tour->to, error));
    TRY(answer(tour, error));
    tour->witness->warning = source_warning(tour->experiment);
    return HL_OK;
}

hl_status recording_list_collections(const struct experiment *experiment, struct witness *witness,
                                     struct timeline *found, struct hl_error *error)
{
    (void)witness;
    const struct recording *recording = &experiment->recorded->recording;
    *found = (struct timeline){0};
    if (recording->out_of_memory || recording->before_stop) {
        found->preferred = default_collection(recording, false);
        found->preferred_full = default_collection(recording, true);
    }
    for (size_t i = 0; i < recording->marks.count; i++) {
        const struct collection_mark *mark = &recording->marks.items[i];
        struct timeline_point point = {landmark_of(recording, mark).kind, mark->never_finished,
                                       recording->header.runtime == RECORDED_CLR ? mark->end : 0};
        if (!vec_push(&system_allocator, &found->points, point))
            return error_from_status(error, HL_NO_MEMORY);
    }
    return HL_OK;
}

static hl_status read_graph(const struct experiment *experiment, const struct timeline *line,
                            struct graph_request *request, struct hl_error *error)
{
    const struct recording *recording = &experiment->recorded->recording;
    const struct collection_mark *marks = recording->marks.items;
    uint64_t at = request->at;
    if (!(recording->header.captured & CAPTURED_GRAPH))
        return FAIL(error, HL_INVALID, "it holds no heap graph; record with --graph");
    if (!at && line->preferred_full && marks[line->preferred_full - 1].graph_end)
        at = line->preferred_full;
    TRY(timeline_check(line, at, true, error));
    for (size_t number = at ? at : line->points.count; number > 0 && number >= at; number--) {
        if (!marks[number - 1].graph_end)
            continue;
        request->as_of = landmark_of(recording, &marks[number - 1]);
        request->warning = source_warning(experiment);
        return graph_read(experiment->source.name, recording, &marks[number - 1], request->visit,
                          request->user, error);
    }
    if (at)
        return FAIL(error, HL_NOT_FOUND, "it holds no heap graph of collection %" PRIu64, at);
    return FAIL(
        error, HL_NOT_FOUND,
        "no heap graph was taken before it ends; record with --graph and --snapshot-every TIME");
}

hl_status recording_read_graph(const struct experiment *experiment, struct graph_request *request,
                               struct hl_error *error)
{
    struct timeline line;
    hl_status status = recording_list_collections(experiment, NULL, &line, error);
    if (status == HL_OK && (status = read_graph(experiment, &line, request, error)) != HL_OK)
        error_prefix(error, "%s: ", experiment->source.name);
    timeline_free(&line);
    return status;
}
