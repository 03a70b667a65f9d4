#include "trace/recording.h"

#include "trace/dotnet_marks.h"

enum { MAX_NOTES = 100 };

struct survey {
    struct recording *recording;
    struct reader reader;
    struct dotnet_marks dotnet;
    census_rows rows, histogram; /* of a census that is not yet whole */
    bool out_of_memory;          /* The next census is of a heap that ran out. */
    uint64_t objects_at_start;   /* of the latest collection */
    uint64_t graph_start;        /* the end of the latest graph */
    uint64_t census_record;      /* of the latest census */
    bool collecting;
    bool full;          /* the collection under way is known to be one */
    struct landmark at; /* the latest finish, in case it was that of a full one */

    /* These are for a JVM's GC log, and hold the numbers of collections. */
    VEC(uint64_t) active; /* those that have had a step since the latest pause started */
    uint64_t last_full, full_before_last;
};

uint32_t captured_by_mask(uint32_t low)
{
    return (low & HL_CLR_MONITOR_THREADS ? CAPTURED_THREADS : 0) |
           (low & HL_CLR_MONITOR_CLASS_LOADS ? CAPTURED_CLASS_LOADS : 0) |
           (low & HL_CLR_MONITOR_JIT_COMPILATION ? CAPTURED_JIT : 0) |
           (low & HL_CLR_MONITOR_EXCEPTIONS ? CAPTURED_EXCEPTIONS : 0);
}

void histogram_total(const census_rows *histogram, struct hl_live *total)
{
    if (histogram->count == 0)
        return;
    total->objects = total->bytes = 0;
    for (size_t i = 0; i < histogram->count; i++) {
        total->objects += histogram->items[i].objects;
        total->bytes += histogram->items[i].bytes;
    }
    total->low = total->high = total->bytes;
}

/* NULL before the first collection. */
static struct collection_mark *latest_mark(const struct recording *recording)
{
    return recording->marks.count ? &recording->marks.items[recording->marks.count - 1] : NULL;
}

static void settle_at(struct recording *recording, struct landmark landmark)
{
    struct collection_mark *mark =
        landmark.collections ? &recording->marks.items[landmark.collections - 1] : NULL;
    /* A concurrent collection may still be the latest when the next census is asked for. */
    bool is_taken = recording->has_gc_log && mark && mark->landmark.kind == LANDMARK_CENSUS &&
                    (landmark.kind != LANDMARK_CENSUS || mark->landmark.out_of_memory);
    if (landmark.record <= recording->settled.record || is_taken)
        return;
    recording->settled = landmark;
    if (mark)
        mark->landmark = landmark;
}

static void settle(struct survey *survey)
{
    settle_at(survey->recording, survey->at);
}

static void note_graph(struct survey *survey, bool whole)
{
    struct recording *recording = survey->recording;
    struct collection_mark *mark = latest_mark(recording);
    /* A JVM runs on after a census, and may collect again before the graph is taken. */
    if (recording->header.runtime == RECORDED_JVM && recording->census.collections &&
        survey->census_record > survey->graph_start)
        mark = &recording->marks.items[recording->census.collections - 1];
    if (mark && whole && !(mark->graph_end && mark->landmark.out_of_memory)) {
        mark->graph_start = survey->graph_start;
        mark->graph_end = survey->reader.records;
    }
    survey->graph_start = survey->reader.records;
}

static bool add_mark(struct survey *survey)
{
    struct recording *recording = survey->recording;
    uint64_t record = survey->reader.records;
    struct collection_mark mark = {{LANDMARK_NONE, record, recording->collections + 1},
                                   record,
                                   record,
                                   record,
                                   .found_nothing = recording->has_gc_log};
    if (!vec_push(recording->allocator, &recording->marks, mark))
        return false;
    recording->collections++;
    return true;
}

static bool note_finish(struct survey *survey)
{
    struct recording *recording = survey->recording;
    uint64_t record = survey->reader.records;
    uint64_t number = dotnet_marks_finish(&survey->dotnet, recording, record);
    if (!number && !recording->has_gc_log && !add_mark(survey))
        return false;
    for (size_t i = 0; survey->collecting && i < survey->active.count; i++)
        recording->marks.items[survey->active.items[i] - 1].end = record;
    survey->at = (struct landmark){LANDMARK_FULL_COLLECTION, record,
                                   number ? number : recording->collections};
    if (survey->full)
        settle(survey);
    survey->collecting = survey->full = false;
    return true;
}

/* A collection does not judge the objects that are born while it runs, so they count as younger
 * than it from its first step on. */
static bool note_step(struct survey *survey, const struct gc_step *step)
{
    struct recording *recording = survey->recording;
    if (step->number > recording->marks.count && !add_mark(survey))
        return false;
    struct collection_mark *mark = &recording->marks.items[step->number - 1];
    mark->end = survey->reader.records;
    mark->found_nothing &= step->garbage == GARBAGE_NONE;
    if (step->garbage == GARBAGE_ALL) {
        survey->full_before_last = survey->last_full;
        survey->last_full = step->number;
    }
    return vec_push(recording->allocator, &survey->active, step->number);
}

static void close_active(struct survey *survey, uint64_t last_record)
{
    for (size_t i = 0; i < survey->active.count; i++)
        survey->recording->marks.items[survey->active.items[i] - 1].before_next = last_record;
    survey->active.count = 0;
}

/* A JVM that was killed before any census may still have made a full collection of its own. The
 * deaths come late, so only one that another collection has followed will do. */
static void settle_at_logged_collection(const struct survey *survey)
{
    struct recording *recording = survey->recording;
    uint64_t number =
        survey->last_full < recording->collections ? survey->last_full : survey->full_before_last;
    if (!number || recording->settled.kind != LANDMARK_NONE)
        return;
    struct collection_mark *mark = &recording->marks.items[number - 1];
    recording->settled = mark->landmark =
        (struct landmark){LANDMARK_FULL_COLLECTION, mark->end, number};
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
    census_rows spare = recording->census.rows, spare_histogram = recording->census.histogram;
    recording->censuses++;
    survey->census_record = survey->reader.records;
    recording->census = *census;
    recording->census.collections = recording->collections;
    recording->census.rows = survey->rows;
    recording->census.histogram = survey->histogram;
    survey->rows = spare;
    survey->histogram = spare_histogram;
    survey->rows.count = survey->histogram.count = 0;
    bool is_first_error = survey->out_of_memory && !recording->out_of_memory;
    if (is_first_error)
        recording->out_of_memory = recording->collections;
    settle_at(recording, (struct landmark){LANDMARK_CENSUS, survey->reader.records,
                                           recording->collections, is_first_error});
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
        close_active(survey, survey->reader.records - 1);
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
        return reader_keep_row(&survey->reader, record, &survey->rows);
    case RECORD_HISTOGRAM_ROW:
        return reader_keep_row(&survey->reader, record, &survey->histogram);
    case RECORD_OUT_OF_MEMORY:
        survey->out_of_memory = true;
        break;
    case RECORD_GC_LOG:
        recording->has_gc_log = true;
        break;
    case RECORD_GC_STEP:
        return note_step(survey, &record->step);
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
            error_append(&recording->warning, "; the recording is used up to that point");
            break;
        }
        if (status != HL_OK)
            return FAIL(error, status, "%s", recording->warning.message);
        if (!dotnet_marks_see(&survey->dotnet, recording, &record, survey->reader.records) ||
            !note_record(survey, &record))
            return error_from_status(error, HL_NO_MEMORY);
        recording->longest_stretch =
            max_u64(recording->longest_stretch,
                    recording->allocations + recording->samples - survey->objects_at_start);
        if (!survey->collecting)
            recording->whole_records = survey->reader.records;
        if (!survey->collecting && latest_mark(recording) && !recording->has_gc_log)
            latest_mark(recording)->before_next = survey->reader.records;
    }
    close_active(survey, recording->whole_records);
    settle_at_logged_collection(survey);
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
    recording->fields = survey.reader.fields;
    survey.reader.fields = (text_list){0};
    reader_close(&survey.reader);
    vec_free(allocator, &survey.rows);
    dotnet_marks_close(&survey.dotnet, recording);
    vec_free(allocator, &survey.histogram);
    vec_free(allocator, &survey.active);
    return status;
}

void recording_free(struct recording *recording)
{
    vec_free(recording->allocator, &recording->notes);
    vec_free(recording->allocator, &recording->fields);
    vec_free(recording->allocator, &recording->backgrounds);
    vec_free(recording->allocator, &recording->marks);
    vec_free(recording->allocator, &recording->census.rows);
    vec_free(recording->allocator, &recording->census.histogram);
    names_free(recording->allocator, &recording->texts);
}
