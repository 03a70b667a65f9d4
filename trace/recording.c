#include "trace/recording.h"

#include "trace/reader.h"

enum { MAX_NOTES = 100 };

struct survey {
    struct recording *recording;
    struct reader reader;
    struct background_survey background;
    __typeof__(((struct census *)0)->rows) rows; /* of a census that is not yet whole */
    uint64_t objects_at_start;                   /* of the latest collection */
    uint64_t graph_start;                        /* the end of the latest graph */
    bool collecting;
    bool full;          /* the collection under way is known to be one */
    struct landmark at; /* the latest finish, in case it was that of a full one */
};

uint32_t captured_by_mask(uint32_t low)
{
    return (low & HL_CLR_MONITOR_THREADS ? CAPTURED_THREADS : 0) |
           (low & HL_CLR_MONITOR_CLASS_LOADS ? CAPTURED_CLASS_LOADS : 0) |
           (low & HL_CLR_MONITOR_JIT_COMPILATION ? CAPTURED_JIT : 0) |
           (low & HL_CLR_MONITOR_EXCEPTIONS ? CAPTURED_EXCEPTIONS : 0);
}

/* NULL before the first collection. */
static struct collection_mark *latest_mark(const struct recording *recording)
{
    return recording->marks.count ? &recording->marks.items[recording->marks.count - 1] : NULL;
}

static void settle_at(struct recording *recording, struct landmark landmark)
{
    if (landmark.record <= recording->settled.record)
        return;
    recording->settled = landmark;
    if (latest_mark(recording))
        latest_mark(recording)->landmark = landmark;
}

static void settle(struct survey *survey)
{
    settle_at(survey->recording, survey->at);
}

static void note_graph(struct survey *survey, bool whole)
{
    struct collection_mark *mark = latest_mark(survey->recording);
    if (mark && whole) {
        mark->graph_start = survey->graph_start;
        mark->graph_end = survey->reader.records;
    }
    survey->graph_start = survey->reader.records;
}

static bool note_finish(struct survey *survey)
{
    struct recording *recording = survey->recording;
    uint64_t record = survey->reader.records;
    struct collection_mark mark = {{LANDMARK_NONE, record, recording->collections + 1}, record};
    if (!vec_push(recording->allocator, &recording->marks, mark))
        return false;
    survey->at = (struct landmark){LANDMARK_FULL_COLLECTION, record, ++recording->collections};
    if (survey->full)
        settle(survey);
    survey->collecting = survey->full = false;
    return true;
}

/* A background collection's own finish is the one just before its GCEnd. */
static void note_signal(struct survey *survey, const struct signal *signal)
{
    if (signal->code == SIGNAL_GC_START && signal->values[3] == HL_CLR_GC_BACKGROUND)
        survey->full = false;
    if (signal->code == SIGNAL_GC_END && signal->values[1] == HL_CLR_GEN2)
        settle(survey);
}

static void note_census(struct survey *survey, const struct census *census)
{
    struct recording *recording = survey->recording;
    __typeof__(survey->rows) spare = recording->census.rows;
    recording->censuses++;
    recording->census = *census;
    recording->census.collections = recording->collections;
    recording->census.rows = survey->rows;
    survey->rows = spare;
    survey->rows.count = 0;
    settle_at(recording,
              (struct landmark){LANDMARK_CENSUS, survey->reader.records, recording->collections});
}

/* False when memory runs out. */
static bool note_record(struct survey *survey, const struct record *record)
{
    struct recording *recording = survey->recording;
    switch (record->kind) {
    case RECORD_ALLOCATIONS:
        recording->allocations += record->count;
        break;
    case RECORD_SAMPLE:
        recording->interval_in_force = max_u64(
            recording->samples++ ? recording->interval_in_force : 0, record->sample.interval);
        break;
    case RECORD_STARTED:
        survey->objects_at_start = recording->allocations + recording->samples;
        survey->collecting = true;
        survey->full = record->edge.collected[HL_CLR_GEN2];
        break;
    case RECORD_PAUSE_CAUSE:
        survey->full = record->cause.full;
        break;
    case RECORD_FINISHED:
        return note_finish(survey);
    case RECORD_GRAPH_END:
        note_graph(survey, record->graph_is_whole);
        break;
    case RECORD_SIGNAL:
        note_signal(survey, &record->signal);
        break;
    case RECORD_CENSUS_ROW:
        return survey->rows.count >= survey->reader.classes.entries.count ||
               vec_push(recording->allocator, &survey->rows, record->row);
    case RECORD_CENSUS:
        note_census(survey, &record->census);
        break;
    case RECORD_NOTE:
        return recording->notes.count == MAX_NOTES ||
               vec_push(recording->allocator, &recording->notes, record->text);
    case RECORD_VERIFICATION:
        recording->verified = true;
        recording->verification = record->verification;
        break;
    case RECORD_STOPPED:
        recording->stop_reason = record->text;
        break;
    case RECORD_REFUSAL:
        recording->refusal = record->text;
        break;
    default:
        break;
    }
    return true;
}

static hl_status survey_records(struct survey *survey, struct hl_error *error)
{
    struct recording *recording = survey->recording;
    recording->header = survey->reader.header;
    recording->interval_in_force = recording->header.sample_interval;
    struct record record = {0};
    while (record.kind != RECORD_END) {
        hl_status status = reader_next(&survey->reader, &record, &recording->warning);
        if (status == HL_CORRUPT) {
            error_append(&recording->warning, "; what comes before is used");
            break;
        }
        if (status != HL_OK)
            return FAIL(error, status, "%s", recording->warning.message);
        if (!background_survey_see(&survey->background, recording->allocator, &record,
                                   survey->reader.records, &recording->backgrounds) ||
            !note_record(survey, &record))
            return error_from_status(error, HL_NO_MEMORY);
        recording->longest_stretch =
            max_u64(recording->longest_stretch,
                    recording->allocations + recording->samples - survey->objects_at_start);
        if (!survey->collecting)
            recording->whole_records = survey->reader.records;
        if (!survey->collecting && latest_mark(recording))
            latest_mark(recording)->before_next = survey->reader.records;
    }
    recording->file_bytes = survey->reader.blocks.next_offset;
    return HL_OK;
}

hl_status recording_read(const char *path, const struct hl_allocator *allocator,
                         struct recording *recording, struct hl_error *error)
{
    *recording = (struct recording){
        .allocator = allocator,
        .header = {.runtime_name = "", .program = "", .strategy = "", .settings = ""},
        .verification.finding = "",
        .refusal = "",
        .stop_reason = "",
    };
    struct survey survey = {.recording = recording};
    hl_status status = reader_open(&survey.reader, path, allocator, error);
    if (status == HL_OK)
        status = survey_records(&survey, error);
    if (status != HL_OK)
        error_prefix(error, "%s: ", path);
    recording->texts = survey.reader.texts;
    survey.reader.texts = (struct names){0};
    reader_close(&survey.reader);
    vec_free(allocator, &survey.rows);
    map_free(allocator, &survey.background.preps);
    return status;
}

void recording_free(struct recording *recording)
{
    vec_free(recording->allocator, &recording->notes);
    vec_free(recording->allocator, &recording->backgrounds);
    vec_free(recording->allocator, &recording->marks);
    vec_free(recording->allocator, &recording->census.rows);
    names_free(recording->allocator, &recording->texts);
}
