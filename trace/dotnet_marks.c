#include "trace/dotnet_marks.h"

/* Every number that is used up leaves some records, which bounds the marks that a file can ask for.
 */
static bool see_start(struct dotnet_marks *marks, struct recording *recording,
                      const struct record *record, uint64_t place)
{
    uint64_t number = record->signal.values[0];
    if (number <= recording->marks.count || number > place)
        return true;
    while (recording->marks.count < number) {
        struct collection_mark mark = {{LANDMARK_NONE, place, recording->marks.count + 1},
                                       place,
                                       .time_ns = record->time_ns,
                                       .never_finished = true};
        if (!vec_push(recording->allocator, &recording->marks, mark))
            return false;
    }
    recording->collections = number;
    bool background = record->signal.values[3] == HL_CLR_GC_BACKGROUND;
    *(background ? &marks->background : &marks->blocking) = number;
    return true;
}

bool dotnet_marks_see(struct dotnet_marks *marks, struct recording *recording,
                      const struct record *record, uint64_t place)
{
    if (!background_survey_see(&marks->spans, recording->allocator, record, place,
                               &recording->backgrounds))
        return false;
    if (record->kind != RECORD_SIGNAL || recording->header.surface != SURFACE_CLR)
        return true;
    marks->latest_ns = record->time_ns;
    if (record->signal.code == SIGNAL_STOP_REQUESTED)
        marks->stop_ns = record->signal.values[0];
    return record->signal.code != SIGNAL_GC_START || see_start(marks, recording, record, place);
}

uint64_t dotnet_marks_finish(struct dotnet_marks *marks, struct recording *recording,
                             uint64_t place)
{
    uint64_t *running = marks->blocking ? &marks->blocking : &marks->background;
    uint64_t number = *running;
    if (!number)
        return 0;
    *running = 0;
    struct collection_mark *mark = &recording->marks.items[number - 1];
    mark->landmark.record = mark->end = place;
    mark->never_finished = false;
    if (running == &marks->background)
        mark->time_ns = marks->latest_ns;
    return number;
}

/* Until its late ranges have come, nothing says which objects a background collection has swept. */
static void drop_unfinished(struct recording *recording)
{
    const background_list *spans = &recording->backgrounds;
    const struct background_span *last = spans->count ? &spans->items[spans->count - 1] : NULL;
    if (last && last->first_prep && !last->late && (recording->header.captured & CAPTURED_RANGES))
        recording->whole_records = min_u64(recording->whole_records, last->first_prep);
    while (recording->marks.count > 0) {
        const struct collection_mark *mark = &recording->marks.items[recording->marks.count - 1];
        if (!mark->never_finished && mark->end <= recording->whole_records)
            break;
        if (mark->landmark.kind != LANDMARK_NONE)
            break;
        recording->marks.count--;
    }
    recording->collections = recording->marks.count;
    for (size_t i = 0; i < recording->marks.count; i++)
        recording->unused_numbers += recording->marks.items[i].never_finished;
}

static void place_stop(struct recording *recording, uint64_t stop_ns)
{
    for (size_t i = 0; i < recording->marks.count; i++) {
        struct collection_mark *mark = &recording->marks.items[i];
        if (mark->never_finished)
            continue;
        if (mark->time_ns > stop_ns) {
            mark->landmark.shutdown = AFTER_STOP_REQUEST;
            continue;
        }
        recording->before_stop = i + 1;
        if (mark->landmark.kind != LANDMARK_NONE)
            recording->full_before_stop = i + 1;
    }
    if (recording->before_stop)
        recording->marks.items[recording->before_stop - 1].landmark.shutdown = BEFORE_STOP_REQUEST;
    if (recording->full_before_stop)
        recording->marks.items[recording->full_before_stop - 1].landmark.shutdown =
            BEFORE_STOP_REQUEST;
}

void dotnet_marks_close(struct dotnet_marks *marks, struct recording *recording)
{
    map_free(recording->allocator, &marks->spans.preps);
    if (recording->header.surface != SURFACE_CLR)
        return;
    drop_unfinished(recording);
    if (marks->stop_ns && marks->latest_ns <= marks->stop_ns + LONGEST_SHUTDOWN_NS)
        place_stop(recording, marks->stop_ns);
}
