/* A census is written as its rows and then its totals, under one hold of the lock. Its objects, if
 * the file keeps them, come before those. */
#include "base/clock.h"
#include "profapi/answers.h"
#include "trace/recorder_state.h"

#include <math.h>

struct type_tally {
    hl_class_id type;
    struct tally tally;
};

/* An answer, added up by class. Set the allocator, and leave the rest zero. */
struct type_tallies {
    const struct hl_allocator *allocator;
    struct tally total;
    VEC(struct type_tally) types; /* in the order they were first met */
    struct map places;
    bool out_of_memory;
};

/* NULL when memory runs out. */
static struct tally *tally_of(struct type_tallies *tallies, hl_class_id type)
{
    const uint64_t *known = map_find(&tallies->places, type);
    size_t place = known ? *known : tallies->types.count;
    if (!known && !(vec_push(tallies->allocator, &tallies->types, (struct type_tally){type}) &&
                    map_put(tallies->allocator, &tallies->places, type, place))) {
        tallies->out_of_memory = true;
        return NULL;
    }
    return &tallies->types.items[place].tally;
}

static void type_tallies_add(void *user, const struct hl_tracked *object)
{
    struct type_tallies *tallies = user;
    struct tally *tally = tally_of(tallies, object->type ? object->type : UNKNOWN_CLASS);
    if (!tally)
        return;
    tally_add(tally, object);
    tally_add(&tallies->total, object);
}

static void type_tallies_free(struct type_tallies *tallies)
{
    vec_free(tallies->allocator, &tallies->types);
    map_free(tallies->allocator, &tallies->places);
}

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
    const uint64_t *const counts[] = {CENSUS_COSTS(costs)};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        sink_number(sink, *counts[i]);
    sink_record(sink, RECORD_CENSUS);
}

static void name_classes(struct hl_env *env, const struct type_tallies *tallies)
{
    for (size_t i = 0; i < tallies->types.count; i++)
        recorder_name_class(env, tallies->types.items[i].type);
}

/* Needs the lock. */
static void write_rows(struct recorder *recorder, const struct type_tallies *tallies,
                       enum record_kind kind)
{
    struct sink *sink = &recorder->sink;
    for (size_t i = 0; i < tallies->types.count; i++) {
        const struct type_tally *row = &tallies->types.items[i];
        const uint64_t *class_number = map_find(&recorder->classes, row->type);
        sink_number(sink, class_number ? *class_number : 0); /* missing only after a halt */
        sink_real(sink, row->tally.objects);
        sink_real(sink, row->tally.bytes);
        if (tallies->total.variance > 0)
            sink_real(sink, sqrt(row->tally.variance));
        sink_record(sink, kind);
    }
}

struct object_batch {
    struct recorder *recorder;
    size_t count;
    struct {
        hl_id id;
        hl_class_id type;
        uint64_t bytes;
    } objects[HL_CLR_BATCH];
};

/* Neighbours mostly have consecutive ids and few classes, so a column at a time compresses best. */
static void write_batch(struct object_batch *batch)
{
    struct recorder *recorder = batch->recorder;
    struct sink *sink = recorder_lock(recorder);
    sink_number(sink, batch->count);
    for (size_t i = 0; i < batch->count; i++)
        sink_number(sink, fold(batch->objects[i].id - (i ? batch->objects[i - 1].id : 0)));
    for (size_t i = 0; i < batch->count; i++) {
        const uint64_t *class_number = map_find(&recorder->classes, batch->objects[i].type);
        sink_number(sink, class_number ? *class_number : 0); /* missing only after a halt */
    }
    for (size_t i = 0; i < batch->count; i++)
        sink_number(sink, batch->objects[i].bytes);
    sink_record(sink, RECORD_CENSUS_OBJECTS);
    recorder_unlock(recorder);
    batch->count = 0;
}

static void add_to_batch(void *user, const struct hl_tracked *object)
{
    struct object_batch *batch = user;
    batch->objects[batch->count].id = object->id;
    batch->objects[batch->count].type = object->type ? object->type : UNKNOWN_CLASS;
    batch->objects[batch->count].bytes = object->bytes;
    if (++batch->count == COUNT_OF(batch->objects))
        write_batch(batch);
}

/* A visitor may not ask for a name, so this is a second listing, once every class has one. */
static void write_objects(struct hl_env *env)
{
    struct object_batch batch = {env->profiler};
    recorder_check(batch.recorder, profiler_list(batch.recorder->subject, hub_env_of(env)->thread,
                                                 add_to_batch, &batch));
    write_batch(&batch);
}

static void write_census(struct hl_env *env, const struct type_tallies *tallies,
                         const struct type_tallies *histogram, bool answered)
{
    struct recorder *recorder = env->profiler;
    struct hl_costs costs = {.size = sizeof costs};
    hl_profiler_costs(recorder->subject, &costs);
    name_classes(env, histogram);
    name_classes(env, tallies);
    if (recorder->captured & CAPTURED_CENSUS_OBJECTS)
        write_objects(env);
    recorder_lock(recorder);
    write_rows(recorder, histogram, RECORD_HISTOGRAM_ROW);
    write_rows(recorder, tallies, RECORD_CENSUS_ROW);
    write_totals(recorder, tallies, answered, &costs);
    recorder_unlock(recorder);
}

static void count_class(void *histogram, hl_class_id type, uint64_t objects, uint64_t bytes)
{
    struct tally *tally = tally_of(histogram, type);
    if (!tally)
        return;
    tally->objects += (double)objects;
    tally->bytes += (double)bytes;
}

static bool count_object(void *histogram, hl_class_id type, uint64_t bytes, uint64_t *tag)
{
    (void)tag;
    count_class(histogram, type, 1, bytes);
    return true;
}

/* A count that is not whole is left out, and the subject's answer stands alone. */
static void count_heap(struct hl_env *env, struct type_tallies *histogram)
{
    const struct hub_backend *backend = hub_env_of(env)->thread->hub->backend;
    hl_status status =
        backend->count_heap ? backend->count_heap(env, count_class, histogram) : HL_UNSUPPORTED;
    if (status == HL_UNSUPPORTED)
        status = env->jvmti->IterateThroughHeap(env, count_object, histogram);
    if (status != HL_OK || histogram->out_of_memory)
        histogram->types.count = 0;
}

void recorder_out_of_memory(struct recorder *recorder)
{
    sink_record(recorder_lock(recorder), RECORD_OUT_OF_MEMORY);
    recorder_unlock(recorder);
}

void recorder_census(struct recorder *recorder, struct hub_thread *thread)
{
    struct hl_env *env = &thread->envs[recorder->self->index].public;
    struct type_tallies tallies = {.allocator = recorder->allocator}, histogram = tallies;
    uint64_t start_ns = monotonic_ns();
    if (recorder->counts_heap)
        count_heap(env, &histogram);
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
        write_census(env, &tallies, &histogram, answers);
    }
    type_tallies_free(&tallies);
    type_tallies_free(&histogram);
    if (recorder->walker.self)
        graph_walk_now(&recorder->walker, thread);
    /* On the CLR surface a census is taken inside a collection's pause. */
    if (env->jvmti && (recorder->captured & CAPTURED_TIMES))
        recorder_delay(recorder, DELAY_BY_HEAPLAB, start_ns, monotonic_ns());
    recorder_flush(recorder);
}
