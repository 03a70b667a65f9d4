/* A tour of a recording: a replay, or else the answers that its own strategy gave at the time. */
#include "lab/analysis/tour.h"

/* A concurrent collector takes several pauses for one forced collection, and only a census shows
 * which of them was the last. */
struct landmark landmark_of(const struct recording *recording, const struct collection_mark *mark)
{
    struct landmark landmark = mark->landmark;
    if (recording->header.runtime == RECORDED_JVM && landmark.kind == LANDMARK_FULL_COLLECTION &&
        landmark.record != recording->settled.record)
        landmark.kind = LANDMARK_NONE;
    if (landmark.kind == LANDMARK_NONE && mark->graph_end)
        landmark.kind = LANDMARK_FULL_COLLECTION;
    return landmark;
}

static hl_status reach(struct tour *tour, struct replay *replay, const struct collection_mark *mark,
                       struct hl_error *error)
{
    const struct recording *recording = replay->recording;
    if (recording->header.surface == SURFACE_CLR || tour->at.kind == LANDMARK_CENSUS)
        return replay_until(replay, min_u64(tour->at.record, recording->whole_records), error);
    return tour->at.collections == tour->to ? replay_late_deaths(replay, error)
                                            : replay_until(replay, mark->before_next, error);
}

static hl_status replay_with_stops(struct tour *tour, struct rerun *rerun, struct hl_error *error)
{
    const struct recording *recording = rerun->replay.recording;
    TRY(tour_attach_ledger(tour, rerun->profiler, error));
    for (size_t i = 0; i < tour->to; i++) {
        const struct collection_mark *mark = &recording->marks.items[i];
        tour->at = landmark_of(recording, mark);
        TRY(replay_until(&rerun->replay, mark->finish, error));
        ledger_count_collection(&tour->ledger);
        if (!tour_stops_at(tour, tour->at))
            continue;
        TRY(reach(tour, &rerun->replay, mark, error));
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
    hl_status status = rerun_open(&rerun, tour->experiment, witness->strategy, false, error);
    bool names_file = status != HL_OK;
    if (status == HL_OK)
        status = replay_with_stops(tour, &rerun, error);
    if (status == HL_UNSUPPORTED)
        error_prefix(error, "%s: %s cannot run on it: ", path, witness->name);
    else if (status != HL_OK && !names_file)
        error_prefix(error, "%s: ", path);
    rerun_close(&rerun);
    return status;
}

static hl_status read_censuses(struct tour *tour, struct reader *reader, struct census *census,
                               struct hl_error *error)
{
    const struct collection_mark *marks = tour->experiment->recorded->recording.marks.items;
    for (size_t i = 0; i < tour->to; i++) {
        tour->at = marks[i].landmark;
        if (tour->at.kind != LANDMARK_CENSUS || !tour_stops_at(tour, tour->at))
            continue;
        struct record record = {0};
        while (reader->records < tour->at.record) {
            if (record.kind != RECORD_CENSUS_ROW)
                census->rows.count = 0;
            TRY(reader_next(reader, &record, error));
            if (record.kind == RECORD_CENSUS_ROW &&
                census->rows.count < reader->classes.entries.count &&
                !vec_push(&system_allocator, &census->rows, record.row))
                return error_from_status(error, HL_NO_MEMORY);
        }
        census->live = record.census.live;
        TRY(tour->arrive(tour->user, tour, error));
    }
    return HL_OK;
}

static hl_status from_censuses(struct tour *tour, struct hl_error *error)
{
    const struct recording *recording = &tour->experiment->recorded->recording;
    if (!tour->from && tour->to == recording->census.collections) {
        tour->at = (struct landmark){LANDMARK_CENSUS, 0, tour->to};
        tour->census = &recording->census;
        return tour->arrive(tour->user, tour, error);
    }
    struct reader reader;
    struct census census = {0};
    hl_status status =
        reader_open(&reader, tour->experiment->source.name, &system_allocator, error);
    tour->census = &census;
    if (status == HL_OK)
        status = read_censuses(tour, &reader, &census, error);
    tour->census = NULL;
    vec_free(&system_allocator, &census.rows);
    reader_close(&reader);
    return status;
}

static bool censuses_will_do(const struct tour *tour)
{
    const struct recording *recording = &tour->experiment->recorded->recording;
    const enum landmark_kind *kinds = tour->passed.items;
    return tour->census_use != CENSUS_NEVER && tour->witness->is_own &&
           recording->census.answered && (!tour->to || kinds[tour->to - 1] == LANDMARK_CENSUS) &&
           (!tour->from || kinds[tour->from - 1] == LANDMARK_CENSUS);
}

static hl_status answer(struct tour *tour, struct hl_error *error)
{
    const struct recording *recording = &tour->experiment->recorded->recording;
    bool wants_last = !tour->to;
    tour->to = wants_last ? recording->settled.collections : tour->to;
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

hl_status tour_recording(struct tour *tour, struct hl_error *error)
{
    const struct recorded *recorded = tour->experiment->recorded;
    const struct recording *recording = &recorded->recording;
    if (!tour->to && recording->settled.kind == LANDMARK_NONE)
        return FAIL(error, HL_NOT_FOUND,
                    "%s: it holds no full collection, so nothing tells the living from garbage; "
                    "record with --snapshot-every TIME, or have the program call %s",
                    tour->experiment->source.name,
                    recording->header.runtime == RECORDED_JVM ? "System.gc()" : "GC.Collect()");
    TRY(timeline_find(tour->experiment, NULL, &tour->passed, error));
    TRY(timeline_check(&tour->passed, tour->to, false, error));
    TRY(answer(tour, error));
    tour->witness->warning = recorded->warning.message[0] ? recorded->warning.message : NULL;
    return HL_OK;
}
