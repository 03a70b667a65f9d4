#include "trace/background.h"

#include "trace/reader.h"

static bool see_gc_start(struct background_survey *survey, const struct hl_allocator *allocator,
                         const struct signal *signal, background_list *spans)
{
    if (survey->phase == SPAN_NONE && signal->values[3] == HL_CLR_GC_BACKGROUND) {
        struct background_span span = {signal->values[0], survey->latest_start};
        if (!vec_push(allocator, spans, span))
            return false;
        survey->phase = SPAN_ANNOUNCED;
        map_clear(&survey->preps);
    } else if (survey->phase == SPAN_ANNOUNCED) {
        spans->items[spans->count - 1].has_young = true;
        spans->items[spans->count - 1].young_is_gen1 = signal->values[1] == HL_CLR_GEN1;
        survey->phase = SPAN_RUNNING;
    }
    return true;
}

static bool see_resume(struct background_survey *survey, const struct hl_allocator *allocator,
                       uint64_t place, struct background_span *span)
{
    survey->phase = SPAN_RUNNING;
    if (!survey->in_prep || span->late)
        return true;
    if (!span->first_prep)
        span->first_prep = place;
    if (!survey->has_ranges)
        return map_put(allocator, &survey->preps, survey->pauser, place);
    const uint64_t *marked = map_find(&survey->preps, survey->pauser);
    span->marked = marked ? *marked : place;
    span->late = place;
    return true;
}

static bool see_signal(struct background_survey *survey, const struct hl_allocator *allocator,
                       const struct record *record, uint64_t place, background_list *spans)
{
    const struct signal *signal = &record->signal;
    if (signal->code == SIGNAL_GC_START)
        return see_gc_start(survey, allocator, signal, spans);
    if (survey->phase == SPAN_NONE)
        return true;
    struct background_span *span = &spans->items[spans->count - 1];
    if (signal->code == SIGNAL_SUSPEND_STARTED) {
        survey->in_prep = signal->values[0] == HL_CLR_SUSPEND_FOR_GC_PREP;
        survey->pauser = record->thread + 1;
        survey->has_ranges = false;
    } else if (signal->code == SIGNAL_RESUME_STARTED) {
        return see_resume(survey, allocator, place, span);
    } else if (signal->code == SIGNAL_GC_END && signal->values[0] == span->number) {
        span->ended = place;
        survey->phase = SPAN_NONE;
        survey->in_prep = false;
    }
    return true;
}

bool background_survey_see(struct background_survey *survey, const struct hl_allocator *allocator,
                           const struct record *record, uint64_t place, background_list *spans)
{
    switch (record->kind) {
    case RECORD_STARTED:
        survey->latest_start = place;
        return true;
    case RECORD_FINISHED:
        /* The runtime may announce a background collection, and then run it as a blocking one. */
        if (survey->phase == SPAN_ANNOUNCED) {
            survey->phase = SPAN_NONE;
            spans->count--;
        }
        return true;
    case RECORD_SURVIVING:
        survey->has_ranges = true;
        return true;
    case RECORD_SIGNAL:
        return see_signal(survey, allocator, record, place, spans);
    default:
        return true;
    }
}
