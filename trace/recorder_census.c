/* A census is written as its rows and then its totals, under one hold of the lock. */
#include "trace/recorder_state.h"

#include <math.h>

static void write_totals(struct recorder *recorder, const struct type_tallies *tallies,
                         bool answered, const struct hl_costs *costs)
{
    struct sink *sink = &recorder->sink;
    struct hl_live live = tally_result(&tallies->total, recorder->subject);
    sink_number(sink, recorder_clock(recorder));
    sink_number(sink, answered);
    sink_number(sink, live.tracked);
    const double estimates[] = {live.objects, live.bytes, live.low, live.high};
    for (size_t i = 0; i < COUNT_OF(estimates); i++)
        sink_real(sink, estimates[i]);
    const uint64_t counts[] = {costs->tag_bytes,
                               costs->runtime_bytes,
                               costs->profiler_bytes,
                               costs->identity_bytes,
                               costs->tag_peak_bytes,
                               costs->runtime_peak_bytes,
                               costs->profiler_peak_bytes,
                               costs->peak_bytes,
                               costs->callbacks,
                               costs->queries,
                               costs->visits,
                               costs->touched};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        sink_number(sink, counts[i]);
    sink_record(sink, RECORD_CENSUS);
}

static void write_census(struct recorder *recorder, const struct type_tallies *tallies,
                         bool answered)
{
    struct hl_costs costs = {.size = sizeof costs};
    hl_profiler_costs(recorder->subject, &costs);
    struct sink *sink = recorder_lock(recorder);
    for (size_t i = 0; i < tallies->types.count; i++) {
        const struct type_tally *row = &tallies->types.items[i];
        const uint64_t *class_number = map_find(&recorder->classes, row->type);
        sink_number(sink, class_number ? *class_number : 0); /* missing only after a halt */
        sink_real(sink, row->tally.objects);
        sink_real(sink, row->tally.bytes);
        if (tallies->total.variance > 0)
            sink_real(sink, sqrt(row->tally.variance));
        sink_record(sink, RECORD_CENSUS_ROW);
    }
    write_totals(recorder, tallies, answered, &costs);
    recorder_unlock(recorder);
}

void recorder_census(struct recorder *recorder, struct hub_thread *thread)
{
    struct type_tallies tallies = {.allocator = recorder->allocator};
    hl_status status = profiler_list(recorder->subject, thread, type_tallies_add, &tallies);
    bool answers = recorder->subject->strategy.list != NULL;
    if (tallies.out_of_memory) {
        recorder_note(recorder, "a census was skipped, because memory ran out");
    } else if (recorder->subject->stopped == HL_OK && answers && status != HL_OK) {
        struct hl_error note;
        error_set(&note, "a census was skipped, because the strategy could not answer: %s",
                  hl_status_text(status));
        recorder_note(recorder, note.message);
    } else if (recorder->subject->stopped == HL_OK) {
        for (size_t i = 0; i < tallies.types.count; i++)
            recorder_name_class(&thread->envs[recorder->self->index].public,
                                tallies.types.items[i].type);
        write_census(recorder, &tallies, answers);
    }
    type_tallies_free(&tallies);
    if (recorder_takes_graphs(recorder))
        graph_walk_now(&recorder->walker, thread);
    recorder_flush(recorder);
}
