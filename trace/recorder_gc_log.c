/* What an agent knows of collections and delays that its surface has no event for.
 *
 * The Java agent writes these while it holds a lock that a pause wants. Stopping the recorder calls
 * into the runtime, so if the sink has halted, that is left to the next event. */
#include "trace/recorder_state.h"

static uint64_t since_start(const struct recorder *recorder, uint64_t monotonic)
{
    return monotonic - min_u64(monotonic, recorder->began_ns);
}

void recorder_gc_log_opened(struct recorder *recorder)
{
    sink_record(recorder_lock(recorder), RECORD_GC_LOG);
    pthread_mutex_unlock(&recorder->lock);
}

void recorder_gc_step(struct recorder *recorder, uint64_t at_ns, const struct gc_step *step)
{
    struct sink *sink = recorder_lock(recorder);
    const uint64_t fields[] = {since_start(recorder, at_ns),
                               step->id,
                               step->pause_ns,
                               step->sized,
                               step->before_bytes,
                               step->after_bytes,
                               step->garbage,
                               step->generation,
                               step->concurrent};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        sink_number(sink, fields[i]);
    sink_text(sink, step->name);
    sink_text(sink, step->cause);
    sink_record(sink, RECORD_GC_STEP);
    /* A JVM that has run out of memory may end now, without a word to its agents. */
    if (step->garbage == GARBAGE_ALL)
        sink_flush(sink);
    pthread_mutex_unlock(&recorder->lock);
}

void recorder_delay(struct recorder *recorder, enum delay_kind kind, uint64_t start_ns,
                    uint64_t end_ns)
{
    struct sink *sink = recorder_lock(recorder);
    sink_number(sink, kind);
    sink_number(sink, since_start(recorder, end_ns));
    sink_number(sink, end_ns - start_ns);
    sink_record(sink, RECORD_DELAY);
    pthread_mutex_unlock(&recorder->lock);
}
