/* A query of a recording: a replay, or else the answers that its own strategy gave at the time. */
#include "lab/run/heap_query.h"
#include "lab/run/recorded.h"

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

/* Its own strategy cannot be replayed on such a recording, so only the censuses answer. */
static bool has_only_censuses(const struct recording *recording)
{
    return recording->header.captured & CAPTURED_CENSUS_OBJECTS;
}

/* The exact count of each type that a sampler's answer is held to, or an empty list. */
static const census_rows *histogram_of(const struct heap_query *query, const struct census *census)
{
    bool rows_are_exact = has_only_censuses(&query->experiment->recorded->recording);
    return rows_are_exact && !query->answerer->is_own ? &census->rows : &census->histogram;
}

/* Reads a recording's censuses in order. All zeros is one that has read none. */
struct census_reader {
    struct reader reader;
    bool opened;
    struct census census;
    uint64_t object_limit; /* 0 if the objects are not wanted */
    census_object_list objects;
};

static hl_status keep_objects(struct census_reader *self, const struct record *record,
                              struct hl_error *error)
{
    size_t total = self->objects.count + record->count;
    TRY(replay_check_limit(self->object_limit, total, error));
    if (!vec_reserve(&system_allocator, &self->objects, total))
        return error_from_status(error, HL_NO_MEMORY);
    for (size_t i = 0; i < record->count; i++)
        self->objects.items[self->objects.count++] = record->census_objects[i];
    return HL_OK;
}

static hl_status read_on_to_census(struct census_reader *self, uint64_t census_record,
                                   struct hl_error *error)
{
    struct census *census = &self->census;
    struct record record = {.kind = RECORD_CENSUS};
    while (self->reader.records < census_record) {
        if (record.kind == RECORD_CENSUS)
            census->rows.count = census->histogram.count = self->objects.count = 0;
        TRY(reader_next(&self->reader, &record, error));
        if (record.kind == RECORD_CENSUS_OBJECTS && self->object_limit)
            TRY(keep_objects(self, &record, error));
        census_rows *rows = record.kind == RECORD_CENSUS_ROW      ? &census->rows
                            : record.kind == RECORD_HISTOGRAM_ROW ? &census->histogram
                                                                  : NULL;
        if (rows && !reader_keep_row(&self->reader, &record, rows))
            return error_from_status(error, HL_NO_MEMORY);
    }
    census->live = record.census.live;
    return HL_OK;
}

/* Gives the census at this stop, and sets the query's histogram. */
static hl_status load_census(struct heap_query *query, struct census_reader *self,
                             const struct census **census, struct hl_error *error)
{
    const struct recording *recording = &query->experiment->recorded->recording;
    *census = &recording->census;
    if (query->at.collections &&
        (query->at.record != recording->settled.record || self->object_limit)) {
        bool opens = !self->opened;
        self->opened = true;
        if (opens)
            TRY(reader_open(&self->reader, query->experiment->source.name, &system_allocator,
                            error));
        TRY(read_on_to_census(self, query->at.record, error));
        *census = &self->census;
    }
    const census_rows *histogram = histogram_of(query, *census);
    query->histogram = query->may_use_histograms && histogram->count > 0 ? histogram : NULL;
    return HL_OK;
}

static void close_censuses(struct census_reader *self)
{
    vec_free(&system_allocator, &self->objects);
    vec_free(&system_allocator, &self->census.rows);
    vec_free(&system_allocator, &self->census.histogram);
    if (self->opened)
        reader_close(&self->reader);
}

/* Replays so many records, and tells the origin log of each collection on the way. On a JVM, later
 * ones may come and go before a concurrent one ends. */
static hl_status advance(struct heap_query *query, struct replay *replay, uint64_t records,
                         struct hl_error *error)
{
    const struct recording *recording = replay->recording;
    while (query->log.collections < recording->marks.count) {
        uint64_t finish = recording->marks.items[query->log.collections].finish;
        if (finish > records)
            break;
        TRY(replay_until(replay, finish, error));
        origin_log_count_collection(&query->log);
    }
    return replay_until(replay, min_u64(records, recording->whole_records), error);
}

static hl_status reach(struct heap_query *query, struct replay *replay,
                       const struct collection_mark *mark, struct hl_error *error)
{
    if (replay->recording->header.surface == SURFACE_CLR || query->at.kind == LANDMARK_CENSUS)
        return advance(query, replay, query->at.record, error);
    TRY(advance(query, replay, mark->end, error));
    return query->at.collections == query->to ? replay_late_deaths(replay, error)
                                              : advance(query, replay, mark->before_next, error);
}

static bool stops_at_background(const struct heap_query *query)
{
    const struct recording *recording = &query->experiment->recorded->recording;
    for (size_t i = 0; i < recording->backgrounds.count; i++) {
        uint64_t number = recording->backgrounds.items[i].number;
        if (query_stops_at(query, (struct landmark){LANDMARK_FULL_COLLECTION, 0, number}))
            return true;
    }
    return false;
}

static hl_status replay_with_stops(struct heap_query *query, struct rerun *rerun,
                                   struct census_reader *censuses, struct hl_error *error)
{
    const struct recording *recording = rerun->replay.recording;
    /* What was born while a concurrent collection ran must be told from what survived it. */
    query->log.needs |= recording->has_gc_log || stops_at_background(query) ? NEEDS_BIRTHS : 0;
    TRY(query_attach_origin_log(query, rerun->profiler, error));
    for (size_t i = 0; i < query->to; i++) {
        const struct collection_mark *mark = &recording->marks.items[i];
        const struct census *census;
        query->at = landmark_of(recording, mark);
        /* The stops must be those that the timeline has promised. */
        if (has_only_censuses(recording) && query->at.kind != LANDMARK_CENSUS)
            query->at.kind = LANDMARK_NONE;
        if (!query_stops_at(query, query->at))
            continue;
        TRY(reach(query, &rerun->replay, mark, error));
        query->histogram = NULL;
        if (query->may_use_histograms && query->at.kind == LANDMARK_CENSUS)
            TRY(load_census(query, censuses, &census, error));
        TRY(query->arrive(query->user, query, error));
    }
    rerun_take_warning(rerun);
    return HL_OK;
}

static hl_status from_replay(struct heap_query *query, struct hl_error *error)
{
    const struct answerer *answerer = query->answerer;
    const char *path = query->experiment->source.name;
    if (!answerer->strategy)
        return FAIL(error, HL_UNSUPPORTED,
                    "%s: its strategy, %s, is not built in; choose one with --strategy", path,
                    answerer->name);
    struct rerun rerun;
    struct census_reader censuses = {0};
    hl_status status = rerun_open(&rerun, query->experiment, answerer->strategy, false, error);
    bool names_file = status != HL_OK;
    if (status == HL_OK)
        status = replay_with_stops(query, &rerun, &censuses, error);
    query->histogram = NULL;
    close_censuses(&censuses);
    if (status == HL_UNSUPPORTED)
        error_prefix(error, "%s: %s cannot run on it: ", path, answerer->name);
    else if (status != HL_OK && !names_file)
        error_prefix(error, "%s: ", path);
    rerun_close(&rerun);
    return status;
}

static hl_status stop_at_censuses(struct heap_query *query, struct census_reader *censuses,
                                  struct hl_error *error)
{
    const struct recording *recording = &query->experiment->recorded->recording;
    for (size_t number = query->to ? 1 : 0; number <= query->to; number++) {
        query->at = number ? recording->marks.items[number - 1].landmark
                           : (struct landmark){LANDMARK_CENSUS};
        if (query->at.kind != LANDMARK_CENSUS || !query_stops_at(query, query->at))
            continue;
        TRY(load_census(query, censuses, &query->census, error));
        TRY(query->arrive(query->user, query, error));
    }
    return HL_OK;
}

static hl_status from_censuses(struct heap_query *query, struct hl_error *error)
{
    struct census_reader censuses = {0};
    const struct experiment *experiment = query->experiment;
    if (query->wants_ids && has_only_censuses(&experiment->recorded->recording)) {
        censuses.object_limit = settings_get(&experiment->settings, &object_limit_setting);
        query->census_objects = &censuses.objects;
    }
    hl_status status = stop_at_censuses(query, &censuses, error);
    if (status == HL_LIMIT)
        error_prefix(error, "%s: ", experiment->source.name);
    query->census = NULL;
    query->census_objects = NULL;
    query->histogram = NULL;
    close_censuses(&censuses);
    return status;
}

/* True for 0 too, which asks for no collection. */
static bool is_census(const struct heap_query *query, uint64_t number)
{
    return !number || query->passed.points.items[number - 1].kind == LANDMARK_CENSUS;
}

static bool censuses_will_do(const struct heap_query *query)
{
    const struct recording *recording = &query->experiment->recorded->recording;
    return query->census_use != CENSUS_NEVER && query->answerer->is_own &&
           recording->census.answered && is_census(query, query->to) &&
           is_census(query, query->from);
}

static hl_status answer(struct heap_query *query, struct hl_error *error)
{
    const struct recording *recording = &query->experiment->recorded->recording;
    bool wants_last = !query->to;
    bool must_be_full = !follows_from_birth(query->answerer->answers);
    query->to = wants_last ? default_collection(recording, must_be_full) : query->to;
    query->may_use_histograms &= histogram_of(query, &recording->census)->count > 0 &&
                                 is_census(query, query->to) &&
                                 answerer_gives_totals(query->answerer);
    if (censuses_will_do(query) && (query->census_use == CENSUS_FIRST || !query->to))
        return from_censuses(query, error);
    if (!query->to)
        return FAIL(error, HL_NOT_FOUND, "%s: it holds no collection",
                    query->experiment->source.name);
    hl_status status = from_replay(query, error);
    if (status != HL_UNSUPPORTED)
        return status;
    /* An earlier census is better than no answer. */
    query->to = wants_last ? recording->census.collections : query->to;
    return censuses_will_do(query) ? from_censuses(query, error) : status;
}

static hl_status check_found_garbage(const struct heap_query *query, uint64_t number,
                                     struct hl_error *error)
{
    const struct collection_mark *marks = query->experiment->recorded->recording.marks.items;
    if (number && marks[number - 1].never_finished) {
        error_set(error,
                  "collection %" PRIu64 " never ran to its end; .NET also uses a number up when a "
                  "no-GC region starts",
                  number);
        timeline_name_full(&query->passed, number, error);
        return HL_NOT_FOUND;
    }
    if (!number || !marks[number - 1].found_nothing || timeline_is_full(&query->passed, number))
        return HL_OK;
    error_set(error,
              "collection %" PRIu64
              " does not show which objects are alive, because it was cut short, or because ZGC "
              "kept the sampled objects until they were old",
              number);
    timeline_name_full(&query->passed, number, error);
    return HL_NOT_FOUND;
}

hl_status recording_stop_at_collections(struct heap_query *query, struct hl_error *error)
{
    const struct recording *recording = &query->experiment->recorded->recording;
    if (has_only_censuses(recording) && !recording->censuses)
        return FAIL(error, HL_NOT_FOUND,
                    "%s: it holds no census, and %s knows objects only at one; record with "
                    "--snapshot-every TIME",
                    query->experiment->source.name, recording->header.strategy);
    if (!query->to && recording->settled.kind == LANDMARK_NONE && !recording->before_stop)
        return FAIL(error, HL_NOT_FOUND,
                    "%s: it holds no full collection, so live objects cannot be told from garbage; "
                    "record with --snapshot-every TIME, or have the program call %s",
                    query->experiment->source.name,
                    recording->header.runtime == RECORDED_JVM ? "System.gc()" : "GC.Collect()");
    TRY(timeline_find(query->experiment, query->answerer, &query->passed, error));
    TRY(timeline_check(&query->passed, query->to, query->passed.only_censuses, error));
    TRY(check_found_garbage(query, query->from, error));
    TRY(check_found_garbage(query, query->to, error));
    TRY(answer(query, error));
    query->answerer->warning = source_warning(query->experiment);
    return HL_OK;
}

static void keep_only_censuses(struct timeline *line)
{
    line->only_censuses = true;
    for (size_t i = 0; i < line->points.count; i++)
        if (line->points.items[i].kind != LANDMARK_CENSUS)
            line->points.items[i].kind = LANDMARK_NONE;
    while (line->preferred_full && !timeline_is_full(line, line->preferred_full))
        line->preferred_full--;
}

hl_status recording_list_collections(const struct experiment *experiment, struct answerer *answerer,
                                     struct timeline *found, struct hl_error *error)
{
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
    if (answerer && has_only_censuses(recording))
        keep_only_censuses(found);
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
