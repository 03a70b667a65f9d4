/* Puts a collection together from its steps in a JVM's GC log. */
#include "lab/run/gc_history.h"

static hl_status keep_text(struct gc_history *history, const char *text, const char **kept)
{
    uint32_t number;
    if (!names_intern(&system_allocator, &history->texts, text, strlen(text), &number))
        return HL_NO_MEMORY;
    *kept = history->texts.texts.items[number];
    return HL_OK;
}

hl_status gc_logged_begin(struct gc_history *history, const struct gc_step *step, uint64_t at_ns,
                          struct gc_event *event)
{
    *event = (struct gc_event){step->number, step->generation,
                               step->concurrent ? KIND_BACKGROUND : KIND_BLOCKING,
                               .start_ns = at_ns, .log_id = step->id};
    TRY(keep_text(history, step->name, &event->name));
    return keep_text(history, step->cause, &event->cause);
}

void gc_logged_add(struct gc_event *event, const struct gc_step *step, uint64_t at_ns)
{
    event->end_ns = at_ns;
    event->pause_ns += step->pause_ns;
    if (!step->sized)
        return;
    if (!event->has_before)
        event->stats.bytes_before[0] = step->before_bytes;
    event->stats.generation_bytes[0] = step->after_bytes;
    event->has_before = true;
}
