/* The recorder's life, and the records that do not depend on the surface. */
#include "base/clock.h"
#include "profapi/answers.h"
#include "trace/recorder_state.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

enum { CHECKPOINT_NS = 250000000 };

uint64_t recorder_clock(const struct recorder *recorder)
{
    return recorder->captured & CAPTURED_TIMES ? monotonic_ns() - recorder->began_ns : 0;
}

struct sink *recorder_lock(struct recorder *recorder)
{
    pthread_mutex_lock(&recorder->lock);
    for (struct lane *lane = recorder->lanes; lane; lane = lane->next)
        recorder_drain(recorder, lane);
    return &recorder->sink;
}

void recorder_unlock(struct recorder *recorder)
{
    enum halt halt = recorder->sink.halt;
    pthread_mutex_unlock(&recorder->lock);
    if (halt != HALT_NONE && recorder->self->stopped == HL_OK)
        profiler_stop(recorder->self, halt == HALT_NO_MEMORY ? HL_NO_MEMORY : HL_IO,
                      halt_text(halt));
}

bool recorder_check(struct recorder *recorder, hl_status status)
{
    if (status == HL_OK)
        return true;
    sink_halt(recorder_lock(recorder), status == HL_NO_MEMORY ? HALT_NO_MEMORY : HALT_QUERY);
    recorder_unlock(recorder);
    return false;
}

/* Writes the subject's reason for stopping, once, if it has one. Needs the lock. */
static void write_stop(struct recorder *recorder)
{
    if (recorder->stop_written || recorder->subject->stopped == HL_OK)
        return;
    recorder->stop_written = true;
    sink_text(&recorder->sink, recorder->subject->stop_reason.message);
    sink_record(&recorder->sink, RECORD_STOPPED);
}

/* After a collection: flushes, unless it has just done so. Needs the lock. */
static void checkpoint(struct recorder *recorder)
{
    uint64_t now = recorder_clock(recorder);
    write_stop(recorder);
    if (now - recorder->flushed_ns < CHECKPOINT_NS)
        return;
    recorder->flushed_ns = now;
    sink_flush(&recorder->sink);
}

void recorder_flush(struct recorder *recorder)
{
    struct sink *sink = recorder_lock(recorder);
    write_stop(recorder);
    sink_flush(sink);
    recorder_unlock(recorder);
}

void recorder_note(struct recorder *recorder, const char *text)
{
    struct sink *sink = recorder_lock(recorder);
    sink_text(sink, text);
    sink_record(sink, RECORD_NOTE);
    sink_flush(sink);
    recorder_unlock(recorder);
}

void recorder_verification(struct recorder *recorder, const struct verification *verification)
{
    struct sink *sink = recorder_lock(recorder);
    sink_number(sink, verification->agreed);
    sink_number(sink, verification->unannounced);
    sink_number(sink, verification->wrong);
    sink_text(sink, verification->finding);
    sink_record(sink, RECORD_VERIFICATION);
    sink_flush(sink);
    recorder_unlock(recorder);
}

void recorder_pause_cause(struct recorder *recorder, const char *cause, bool full, bool induced)
{
    struct sink *sink = recorder_lock(recorder);
    sink_text(sink, cause);
    sink_number(sink, full);
    sink_number(sink, induced);
    sink_record(sink, RECORD_PAUSE_CAUSE);
    recorder_unlock(recorder);
}

void recorder_signal(struct hl_env *env, struct signal signal)
{
    struct recorder *recorder = env->profiler;
    struct sink *sink = recorder_lock(recorder);
    sink_number(sink, signal.code);
    sink_number(sink, hub_env_of(env)->thread->number);
    sink_number(sink, recorder_clock(recorder));
    for (size_t i = 0; i < SIGNAL_VALUES; i++)
        sink_number(sink, signal.values[i]);
    sink_record(sink, RECORD_SIGNAL);
    if (signal.code == SIGNAL_RESUME_FINISHED)
        checkpoint(recorder);
    recorder_unlock(recorder);
}

void recorder_edge(struct hl_env *env, enum record_kind kind, uint64_t collected, bool induced)
{
    struct recorder *recorder = env->profiler;
    bound_list bounds = {0};
    if (env->clr)
        recorder_check(recorder, bounds_read(env, recorder->allocator, &bounds));
    struct sink *sink = recorder_lock(recorder);
    sink_number(sink, recorder_clock(recorder));
    sink_number(sink, collected);
    sink_number(sink, induced);
    sink_number(sink, bounds.count);
    hl_address previous = 0;
    for (size_t i = 0; i < bounds.count; i++) {
        const struct hl_clr_bound *bound = &bounds.items[i];
        sink_number(sink, (uint32_t)bound->generation);
        sink_number(sink, fold(bound->start - previous));
        sink_number(sink, bound->length);
        sink_number(sink, bound->reserved);
        previous = bound->start;
    }
    sink_record(sink, kind);
    if (env->jvmti && kind == RECORD_FINISHED)
        checkpoint(recorder);
    recorder_unlock(recorder);
    vec_free(recorder->allocator, &bounds);
}

void recorder_stop_requested(struct recorder *recorder, uint64_t when_ns)
{
    struct hl_env *env = &recorder->self->hub->control->envs[recorder->self->index].public;
    SIGNAL(env, SIGNAL_STOP_REQUESTED, {when_ns - min_u64(when_ns, recorder->began_ns)});
    recorder_flush(recorder);
}

uint64_t recorder_sample(struct hl_env *env, const struct taken_sample *sample)
{
    struct recorder *recorder = env->profiler;
    uint64_t thread = hub_env_of(env)->thread->number;
    uint64_t class_number = recorder_name_class(env, sample->type);
    struct taken_stack taken = recorder_take_stack(env);
    recorder_name_function(env, taken.site);
    struct sink *sink = recorder_lock(recorder);
    const uint64_t fields[] = {thread,           class_number, sample->bytes,
                               sample->interval, taken.site,   sample->address};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        sink_number(sink, fields[i]);
    if (taken.stack)
        sink_number(sink, taken.stack);
    sink_record(sink, RECORD_SAMPLE);
    uint64_t number = sink_is_open(sink) ? ++recorder->samples : 0;
    recorder_unlock(recorder);
    return number;
}

static void write_settings(struct sink *sink, const struct settings *settings)
{
    struct hl_error text = {0};
    for (size_t i = 0; i < settings->count; i++) {
        const struct setting_value *each = &settings->values[i];
        if (each->assigned)
            error_append(&text, "%s%s=%s", text.message[0] ? " " : "", each->setting->key,
                         setting_format(each->setting, each->value).text);
    }
    sink_text(sink, text.message);
}

static void write_header(struct recorder *recorder, const struct recorder_options *options)
{
    const struct hl_profiler *subject = recorder->subject;
    struct sink *sink = &recorder->sink;
    sink_number(sink, options->runtime);
    sink_number(sink, subject->surface == SURFACE_CLR);
    sink_number(sink, recorder->captured);
    sink_number(sink, subject->sample_interval);
    sink_number(sink, recorder->tag_bytes);
    sink_number(sink, options->seed);
    sink_number(sink, subject->strategy.answers);
    sink_text(sink, options->runtime_name);
    sink_text(sink, options->program);
    sink_text(sink, subject->strategy.name);
    write_settings(sink, &subject->settings);
    sink_record(sink, RECORD_HEADER);
}

hl_status recorder_finish(struct recorder *recorder, struct hl_error *error)
{
    struct sink *sink = recorder_lock(recorder);
    write_stop(recorder);
    sink_record(sink, RECORD_END);
    sink_close(sink);
    enum halt halt = sink->halt;
    uint64_t written = sink->written;
    pthread_mutex_unlock(&recorder->lock);
    if (halt == HALT_NONE)
        return HL_OK;
    return FAIL(error, halt == HALT_NO_MEMORY ? HL_NO_MEMORY : HL_IO,
                "the recorder stopped after %" PRIu64 " bytes, because %s", written,
                halt_text(halt));
}

static void release(struct recorder *recorder)
{
    const struct hl_allocator *allocator = recorder->allocator;
    sink_close(&recorder->sink);
    for (struct lane *lane = recorder->lanes, *next; lane; lane = next) {
        next = lane->next;
        memory_free(allocator, lane, sizeof *lane);
    }
    map_free(allocator, &recorder->classes);
    map_free(allocator, &recorder->unloaded);
    map_free(allocator, &recorder->functions);
    map_free(allocator, &recorder->shapes);
    map_free(allocator, &recorder->graph_run.fields);
    stack_table_free(allocator, &recorder->stacks);
    map_free(allocator, &recorder->calls.by_function);
    names_free(allocator, &recorder->calls.names);
    vec_free(allocator, &recorder->followed);
    pthread_mutex_destroy(&recorder->lock);
    memory_free(allocator, recorder, sizeof *recorder);
}

static void destroy(struct hl_env *env)
{
    struct recorder *recorder = env->profiler;
    if (!recorder->self) /* it failed to start, and recorder_attach still holds it */
        return;
    recorder_finish(recorder, NULL);
    for (size_t i = 0; i < recorder->followed.count; i++)
        env->clr->DestroyHandle(env, recorder->followed.items[i].handle);
    release(recorder);
}

static struct recorder *create(const struct hl_allocator *allocator,
                               const struct recorder_options *options)
{
    struct recorder *recorder = memory_take(allocator, sizeof *recorder);
    if (!recorder)
        return NULL;
    struct hl_profiler *subject = options->subject;
    bool toy = options->runtime == RECORDED_TOY;
    uint32_t events = subject->surface == SURFACE_CLR ? recorder_plan_clr(subject, options->runtime)
                                                      : recorder_plan_jvmti(subject);
    bool sites = (events & CAPTURED_SAMPLES) &&
                 (subject->strategy.answers & (HL_ANSWERS_SITES | HL_ANSWERS_CENSUS));
    if (settings_get(&subject->settings, &record_stacks_setting) &&
        (events & (CAPTURED_SAMPLES | CAPTURED_ALLOCATIONS)))
        events |= CAPTURED_STACKS;
    if (settings_get(&subject->settings, &record_graph_setting))
        events |= CAPTURED_GRAPH;
    if (options->attached)
        events |= CAPTURED_ATTACHED;
    *recorder = (struct recorder){
        .allocator = allocator,
        .subject = subject,
        .captured = events | CAPTURED_TRIGGERS | (toy && !options->timed ? 0 : CAPTURED_TIMES) |
                    (sites ? CAPTURED_SITES : 0),
        /* A real runtime's tag lies in a word that is there anyway. */
        .tag_bytes =
            toy && (subject->mask_high & HL_CLR_HIGH_OBJECT_TAG) ? profiler_tag_width(subject) : 0,
        .began_ns = monotonic_ns(),
        .one_thread = toy,
        /* A JVM announces only some objects. A strategy that does not follow them from birth walks
           the heap itself. */
        .counts_heap =
            options->runtime == RECORDED_JVM && follows_from_birth(subject->strategy.answers),
    };
    if (options->calls) {
        recorder->captured |= CAPTURED_CALLS;
        snprintf(recorder->calls.namespaces, sizeof recorder->calls.namespaces, "%s",
                 options->calls);
    }
    pthread_mutex_init(&recorder->lock, NULL);
    sink_open(&recorder->sink, options->file, allocator);
    return recorder;
}

/* A further profiler that writes to the same file. */
static hl_status attach_aide(struct recorder *recorder, const struct hl_clr_callbacks *callbacks,
                             struct hl_error *error)
{
    const struct hl_strategy aide = {.size = sizeof aide,
                                     .name = "recorder",
                                     .settings = recorder->client.no_settings,
                                     .clr = callbacks};
    return hub_attach(recorder->self->hub, &aide, &recorder->self->settings, 0, NULL, error);
}

static hl_status attach_aides(struct recorder *recorder, struct hl_error *error)
{
    if (recorder->self->surface == SURFACE_JVMTI && recorder->self->hub->backend->clr)
        TRY(attach_aide(recorder, &recorder_trigger_callbacks, error));
    if (recorder_takes_graphs(recorder))
        TRY(recorder_attach_walker(recorder, error));
    if (!(recorder->captured & CAPTURED_CALLS))
        return HL_OK;
    sink_text(&recorder->sink, recorder->calls.namespaces);
    sink_record(&recorder->sink, RECORD_CALL_NAME);
    return attach_aide(recorder, &recorder_call_callbacks, error);
}

hl_status recorder_attach(struct hub *hub, const struct recorder_options *options,
                          struct recorder **attached, struct hl_error *error)
{
    struct recorder *recorder = create(hub->allocator, options);
    if (!recorder) {
        close(options->file);
        return error_from_status(error, HL_NO_MEMORY);
    }
    write_header(recorder, options);
    sink_flush(&recorder->sink);

    bool clr = options->subject->surface == SURFACE_CLR;
    const struct hl_strategy strategy = {
        .size = sizeof strategy,
        /* The name seeds a profiler's random numbers. So a runtime that samples for each profiler
         * apart, as the toy does, gives the recorder the very samples of its subject. */
        .name = options->subject->strategy.name,
        .settings = recorder->client.no_settings,
        .clr = clr ? &recorder_clr_callbacks : NULL,
        .jvmti = clr ? NULL : &recorder_jvmti_callbacks,
        .destroy = destroy,
        .flags = HL_HANDLES_LATE_RANGES,
    };
    hl_status status = sink_is_open(&recorder->sink)
                           ? hub_attach(hub, &strategy, &options->subject->settings, options->seed,
                                        &recorder->self, error)
                           : recorder_finish(recorder, error);
    if (status == HL_OK) {
        *attached = recorder;
        return attach_aides(recorder, error);
    }
    sink_text(&recorder->sink, "the runtime cannot give the recorder its events");
    sink_record(&recorder->sink, RECORD_REFUSAL);
    sink_record(&recorder->sink, RECORD_END);
    release(recorder);
    return status;
}

struct hl_profiler *recorder_profiler(struct recorder *recorder)
{
    return recorder->self;
}
