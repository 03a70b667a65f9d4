/* Reads a source's calls, and counts them. */
#include "lab/calls/calls.h"

#include "base/sort.h"
#include "trace/calls.h"

#include <stdlib.h>

static const uint64_t MAX_LOG_BYTES = 2 * GIB;
enum { MAX_CALL_THREADS = 1 << 22 };

static hl_status add_name(struct call_log *log, const char *text)
{
    if ((log->bytes += strlen(text)) > MAX_LOG_BYTES)
        return HL_LIMIT;
    struct call_name name = {strdup(text), log->names.count && in_namespaces(log->filter, text)};
    if (name.text && vec_push(&system_allocator, &log->names, name))
        return HL_OK;
    free(name.text);
    return HL_NO_MEMORY;
}

static hl_status add_events(struct call_log *log, size_t slot, struct cursor events)
{
    size_t length = (size_t)(events.end - events.at);
    if ((log->bytes += length) > MAX_LOG_BYTES)
        return HL_LIMIT;
    if (!vec_extend(&system_allocator, &log->slots, slot + 1))
        return HL_NO_MEMORY;
    packed_calls *packed = &log->slots.items[slot];
    if (!vec_reserve(&system_allocator, packed, packed->count + length + 1))
        return HL_NO_MEMORY;
    memcpy(packed->items + packed->count, events.at, length);
    packed->count += length;
    return HL_OK;
}

static hl_status see(void *user, const struct reader *reader, const struct record *record,
                     struct hl_error *error)
{
    (void)reader;
    struct call_log *log = user;
    hl_status status = HL_OK;
    if (record->kind == RECORD_CALL_NAME)
        status = add_name(log, record->text);
    else if (record->kind == RECORD_CALLS)
        status = add_events(log, record->thread, record->calls);
    if (status == HL_LIMIT)
        return FAIL(
            error, status,
            "the recorded calls take more than 2 GiB; record fewer namespaces with --calls");
    return error_from_status(error, status);
}

static hl_status find_threads(struct call_log *log, size_t slot)
{
    const packed_calls *packed = &log->slots.items[slot];
    for (size_t offset = 0; offset < packed->count;) {
        struct cursor cursor = {packed->items + offset, packed->items + packed->count};
        struct call_event event = take_call(&cursor);
        if (event.code == CALL_NEW_THREAD || offset == 0) {
            struct call_thread thread = {event.elapsed, slot, offset};
            if (log->threads.count == MAX_CALL_THREADS)
                return HL_LIMIT;
            if (!vec_push(&system_allocator, &log->threads, thread))
                return HL_NO_MEMORY;
        }
        offset = (size_t)(cursor.at - packed->items);
        log->threads.items[log->threads.count - 1].end = offset;
    }
    return HL_OK;
}

hl_status call_log_read(const struct experiment *experiment, const char *filter,
                        struct call_log *log, struct hl_error *error)
{
    *log = (struct call_log){.filter = filter ? filter : EVERY_NAMESPACE};
    if (experiment->traits.lacks_calls)
        return FAIL(
            error, HL_NOT_FOUND, "%s: it holds no calls; %s", experiment->source.name,
            experiment->traits.runtime == RECORDED_JVM
                ? "`record --calls NAMESPACE` keeps them on .NET and the toy, but not on Java"
                : "record with --calls NAMESPACE");
    struct experiment with_calls = *experiment;
    with_calls.calls = log->filter;
    log->timed = experiment->traits.is_fixed && !experiment->traits.lacks_times;
    TRY(source_visit_records(&with_calls, &(struct record_request){0}, see, log, &log->warning,
                             error));
    for (size_t slot = 0; slot < log->slots.count; slot++) {
        hl_status status = find_threads(log, slot);
        if (status == HL_LIMIT)
            return FAIL(error, status, "%s: it has calls on more than %d threads",
                        experiment->source.name, MAX_CALL_THREADS);
        TRY(error_from_status(error, status));
    }
    bool sorted = sort_by_key(&system_allocator, log->threads.items, log->threads.count,
                              sizeof *log->threads.items);
    return error_from_status(error, sorted ? HL_OK : HL_NO_MEMORY);
}

void call_log_free(struct call_log *log)
{
    for (size_t i = 0; i < log->names.count; i++)
        free(log->names.items[i].text);
    for (size_t i = 0; i < log->slots.count; i++)
        vec_free(&system_allocator, &log->slots.items[i]);
    vec_free(&system_allocator, &log->names);
    vec_free(&system_allocator, &log->slots);
    vec_free(&system_allocator, &log->threads);
}

static void add_step(struct call_tally *tally, const struct call_step *step)
{
    tally->calls += step->kind == STEP_ENTER;
    tally->unwound += step->kind == STEP_UNWOUND;
    tally->compilations += step->kind == STEP_JIT;
    tally->loads += step->kind == STEP_LOAD;
    tally->throws += step->kind == STEP_THROW;
    tally->threads += tally->last_thread != step->thread && step->kind == STEP_ENTER;
    if (step->kind == STEP_ENTER) {
        tally->running++;
        tally->last_thread = step->thread;
    } else if (ends_call(step->kind)) {
        tally->total += --tally->running == 0 ? step->duration : 0;
        tally->self += step->duration - step->inside;
    }
}

static void count_step(void *user, const struct call_step *step)
{
    struct call_counts *counts = user;
    counts->out_of_memory |= !vec_extend(&system_allocator, &counts->names, step->name + 1) ||
                             !vec_extend(&system_allocator, &counts->threads, step->thread);
    if (counts->out_of_memory)
        return;
    counts->names.items[step->name].subject = step->name;
    counts->threads.items[step->thread - 1].subject = step->thread;
    add_step(&counts->names.items[step->name], step);
    add_step(&counts->threads.items[step->thread - 1], step);
}

/* Of equals, the name that was met first. */
static int most_called_first(const void *left, const void *right)
{
    const struct call_tally *a = left, *b = right;
    if (a->calls != b->calls)
        return a->calls > b->calls ? -1 : 1;
    return (a->subject > b->subject) - (a->subject < b->subject);
}

hl_status call_log_count(const struct call_log *log, struct call_counts *counts)
{
    *counts = (struct call_counts){0};
    TRY(call_log_walk(log, count_step, counts));
    size_t kept = 0;
    for (size_t i = 0; i < counts->names.count; i++)
        if (counts->names.items[i].subject)
            counts->names.items[kept++] = counts->names.items[i];
    counts->names.count = kept;
    if (kept)
        qsort(counts->names.items, kept, sizeof *counts->names.items, most_called_first);
    return counts->out_of_memory ? HL_NO_MEMORY : HL_OK;
}

void call_counts_free(struct call_counts *counts)
{
    vec_free(&system_allocator, &counts->names);
    vec_free(&system_allocator, &counts->threads);
}
