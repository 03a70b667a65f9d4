/* The recorder's callbacks on the CLR surface. */
#include "base/sampling.h"
#include "base/sort.h"
#include "trace/recorder_state.h"

#define ALLOCATION_FLAGS (HL_CLR_ENABLE_OBJECT_ALLOCATED | HL_CLR_MONITOR_OBJECT_ALLOCATED)

uint32_t recorder_plan_clr(const struct hl_profiler *subject, enum recorded_runtime runtime)
{
    uint32_t captured = CAPTURED_COLLECTIONS | captured_by_mask(subject->mask_low);
    if (runtime != RECORDED_TOY && (subject->strategy.answers & HL_ANSWERS_CENSUS))
        return captured | CAPTURED_CENSUS_OBJECTS | CAPTURED_SAMPLES;
    if ((subject->mask_low & (HL_CLR_ENABLE_OBJECT_ALLOCATED | HL_CLR_MONITOR_GC)) ||
        (subject->mask_high & HL_CLR_HIGH_MONITOR_LARGEOBJECT_ALLOCATED) ||
        (subject->keywords & (HL_CLR_KEYWORD_GC_RANGES | HL_CLR_KEYWORD_GC_HEAP_DUMP)))
        return captured | CAPTURED_ALLOCATIONS | CAPTURED_RANGES;
    if (subject->keywords & HL_CLR_KEYWORD_ALLOCATION_SAMPLING)
        return captured | CAPTURED_SAMPLES;
    return captured;
}

static hl_status initialize(struct hl_env *env)
{
    const struct recorder *recorder = client_adopt(env);
    const struct hl_profiler *subject = recorder->subject;
    uint32_t shared = HL_CLR_MONITOR_GC | HL_CLR_MONITOR_THREADS | HL_CLR_MONITOR_CLASS_LOADS |
                      HL_CLR_MONITOR_JIT_COMPILATION | HL_CLR_MONITOR_EXCEPTIONS;
    uint32_t low =
        HL_CLR_MONITOR_SUSPENDS | HL_CLR_ENABLE_STACK_SNAPSHOT | (subject->mask_low & shared);
    uint64_t keywords = HL_CLR_KEYWORD_GC;
    if (recorder->captured &
        (CAPTURED_ALLOCATIONS | CAPTURED_SAMPLES | CAPTURED_GRAPH | CAPTURED_CENSUS_OBJECTS))
        low |= HL_CLR_MONITOR_CLASS_LOADS; /* to hear of unloading */
    if (recorder->captured & CAPTURED_ALLOCATIONS)
        low |= ALLOCATION_FLAGS;
    if ((recorder->captured & CAPTURED_RANGES) && !(low & HL_CLR_MONITOR_GC))
        keywords |= HL_CLR_KEYWORD_GC_RANGES;
    if (recorder->captured & CAPTURED_CENSUS_OBJECTS)
        keywords |= subject->keywords & HL_CLR_KEYWORD_GC_RANGES;
    if (recorder->captured & CAPTURED_SAMPLES)
        keywords |= HL_CLR_KEYWORD_ALLOCATION_SAMPLING;
    TRY(env->clr->SetEventMask2(env, low, HL_CLR_HIGH_BASIC_GC | HL_CLR_HIGH_MONITOR_EVENT_PIPE));
    return env->clr->EventPipeStartSession(env, keywords, subject->sample_interval);
}

static void collection_started(struct hl_env *env, const bool collected[HL_CLR_GENERATIONS],
                               bool induced)
{
    uint64_t bits = 0;
    for (unsigned generation = 0; generation < HL_CLR_GENERATIONS; generation++)
        bits |= (uint64_t)collected[generation] << generation;
    recorder_edge(env, RECORD_STARTED, bits, induced);
}

/* Reads each handle, writes what changed, and leaves the living in the list. */
static void write_fates(struct hl_env *env, followed_list *list)
{
    struct recorder *recorder = env->profiler;
    size_t kept = 0;
    for (size_t next = 0; next < list->count;) {
        struct followed changed[256];
        size_t count = 0;
        for (; next < list->count && count < COUNT_OF(changed); next++) {
            struct followed sample = list->items[next];
            recorder_check(recorder,
                           env->clr->GetObjectIDFromHandle(env, sample.handle, &sample.address));
            if (sample.address != list->items[next].address)
                changed[count++] = sample;
            if (sample.address)
                list->items[kept++] = sample;
            else
                env->clr->DestroyHandle(env, sample.handle);
        }
        if (count == 0)
            continue;
        struct sink *sink = recorder_lock(recorder);
        sink_number(sink, count);
        for (size_t i = 0; i < count; i++) {
            sink_number(sink, fold(changed[i].number - (i ? changed[i - 1].number : 0)));
            sink_number(sink, changed[i].address);
        }
        sink_record(sink, RECORD_FATES);
        recorder_unlock(recorder);
    }
    list->count = kept;
}

static void follow(struct hl_env *env, struct followed sample)
{
    struct recorder *recorder = env->profiler;
    pthread_mutex_lock(&recorder->lock);
    bool added = vec_push(recorder->allocator, &recorder->followed, sample);
    pthread_mutex_unlock(&recorder->lock);
    if (!recorder_check(recorder, added ? HL_OK : HL_NO_MEMORY))
        env->clr->DestroyHandle(env, sample.handle);
}

static followed_list swap_followed(struct recorder *recorder, followed_list list)
{
    pthread_mutex_lock(&recorder->lock);
    followed_list previous = recorder->followed;
    recorder->followed = list;
    pthread_mutex_unlock(&recorder->lock);
    return previous;
}

/* A background collection finishes while the program runs, so the list is taken away while its
 * handles are read, and samples that came meanwhile are added when it is put back. */
static void collection_finished(struct hl_env *env)
{
    struct recorder *recorder = env->profiler;
    followed_list list = swap_followed(recorder, (followed_list){0});
    write_fates(env, &list);
    followed_list newer = swap_followed(recorder, list);
    for (size_t i = 0; i < newer.count; i++)
        follow(env, newer.items[i]);
    vec_free(recorder->allocator, &newer);
    recorder_edge(env, RECORD_FINISHED, 0, false);
}

/* Beside a census no strategy has seen the samples, so the file need not hold all that the runtime
 * takes. Keeps as many as the subject's longer interval would have taken. */
static bool thin(struct hl_env *env, struct taken_sample *sample)
{
    const struct recorder *recorder = env->profiler;
    double taken = sampling_chance(sample->bytes, sample->interval);
    sample->interval = recorder->subject->sample_interval;
    return random_unit(&hub_env_of(env)->choices) * taken <=
           sampling_chance(sample->bytes, sample->interval);
}

static void allocation_sampled(struct hl_env *env, const struct hl_clr_sample *event)
{
    struct recorder *recorder = env->profiler;
    struct followed followed = {.address = event->object};
    struct taken_sample sample = {event->type, event->bytes, event->interval, event->object};
    if ((recorder->captured & CAPTURED_CENSUS_OBJECTS) && !thin(env, &sample))
        return;
    if (!recorder_check(recorder, env->clr->CreateHandle(env, event->object, HL_CLR_HANDLE_WEAK,
                                                         &followed.handle)))
        return;
    followed.number = recorder_sample(env, &sample);
    follow(env, followed);
}

/* A batch of ranges in either of the runtime's layouts: separate arrays, or one of structs. */
struct batch {
    const void *old_starts, *new_starts, *lengths; /* no new starts for surviving ranges */
    size_t stride;
};

static uint64_t cell(const struct batch *batch, const void *column, size_t row)
{
    return key_at(column, row, batch->stride);
}

/* Each start is given from the end of the range before, which in a compaction makes most new starts
 * 0. A column at a time compresses best. */
static void write_starts(struct sink *sink, const struct batch *batch, const void *starts,
                         size_t first, size_t end)
{
    hl_address expected = 0;
    for (size_t row = first; row < end; row++) {
        sink_number(sink, fold(cell(batch, starts, row) - expected));
        expected = cell(batch, starts, row) + cell(batch, batch->lengths, row);
    }
}

/* A file with no ranges still says when surviving ones came, since that is how a reader knows the
 * pause that a background collection makes only to send them. An empty batch is kept for the same
 * reason. */
static void write_ranges(struct hl_env *env, uint32_t count, struct batch batch)
{
    const struct recorder *recorder = env->profiler;
    if (!(recorder->captured & CAPTURED_RANGES)) {
        if (!batch.new_starts)
            SIGNAL(env, SIGNAL_SURVIVORS_LEFT_OUT);
        return;
    }
    struct sink *sink = recorder_lock(env->profiler);
    for (size_t first = 0; first == 0 || first < count; first += MAX_BATCH) {
        size_t end = min_u64(count, first + MAX_BATCH);
        sink_number(sink, end - first);
        for (size_t row = first; row < end; row++)
            sink_number(sink, cell(&batch, batch.lengths, row));
        write_starts(sink, &batch, batch.old_starts, first, end);
        if (batch.new_starts)
            write_starts(sink, &batch, batch.new_starts, first, end);
        sink_record(sink, batch.new_starts ? RECORD_MOVED : RECORD_SURVIVING);
    }
    recorder_unlock(env->profiler);
}

static void moved(struct hl_env *env, uint32_t count, const hl_address old_starts[],
                  const hl_address new_starts[], const uint64_t lengths[])
{
    write_ranges(env, count, (struct batch){old_starts, new_starts, lengths, sizeof *lengths});
}

static void surviving(struct hl_env *env, uint32_t count, const hl_address starts[],
                      const uint64_t lengths[])
{
    moved(env, count, starts, NULL, lengths);
}

static void bulk_moved(struct hl_env *env, uint32_t count, const struct hl_clr_moved_range ranges[])
{
    write_ranges(
        env, count,
        (struct batch){&ranges->old_start, &ranges->new_start, &ranges->length, sizeof *ranges});
}

static void bulk_surviving(struct hl_env *env, uint32_t count,
                           const struct hl_clr_surviving_range ranges[])
{
    write_ranges(env, count, (struct batch){&ranges->start, NULL, &ranges->length, sizeof *ranges});
}

/* Replay derives the walk from the ranges. */
static bool skip_walk(struct hl_env *env, hl_address object, hl_class_id type, uint32_t count,
                      const hl_address references[])
{
    (void)env;
    (void)object;
    (void)type;
    (void)count;
    (void)references;
    return false;
}

static void heap_stats(struct hl_env *env, const struct hl_clr_heap_stats *stats)
{
    struct sink *sink = recorder_lock(env->profiler);
    for (size_t generation = 0; generation < HL_CLR_GENERATIONS; generation++) {
        sink_number(sink, stats->generation_bytes[generation]);
        sink_number(sink, stats->promoted_bytes[generation]);
    }
    sink_number(sink, stats->finalization_promoted_bytes);
    sink_number(sink, stats->finalization_promoted_count);
    sink_number(sink, stats->pinned_objects);
    sink_number(sink, stats->has_history);
    for (size_t generation = 0; generation < HL_CLR_GENERATIONS; generation++) {
        sink_number(sink, stats->bytes_before[generation]);
        sink_number(sink, stats->free_bytes[generation]);
    }
    sink_number(sink, stats->allocated_bytes);
    sink_record(sink, RECORD_HEAP_STATS);
    recorder_unlock(env->profiler);
}

SIGNALLER(shutdown, (ENV), 0, SIGNAL_RUNTIME_ENDED)
SIGNALLER(suspend_started, (ENV, uint32_t reason), 0, SIGNAL_SUSPEND_STARTED, {reason})
SIGNALLER(suspend_finished, (ENV), 0, SIGNAL_SUSPEND_FINISHED)
SIGNALLER(resume_started, (ENV), 0, SIGNAL_RESUME_STARTED)
SIGNALLER(resume_finished, (ENV), 0, SIGNAL_RESUME_FINISHED)
SIGNALLER(gc_start, (ENV, uint32_t number, uint32_t generation, uint32_t reason, uint32_t type), 0,
          SIGNAL_GC_START, {number, generation, reason, type})
SIGNALLER(gc_end, (ENV, uint32_t number, uint32_t generation), 0, SIGNAL_GC_END,
          {number, generation})
SIGNALLER(thread_created, (ENV, uint64_t thread), 0, SIGNAL_THREAD_STARTED, {thread})
SIGNALLER(thread_destroyed, (ENV, uint64_t thread), 0, SIGNAL_THREAD_ENDED, {thread})
SIGNALLER(jit_started, (ENV, hl_function_id id), id, SIGNAL_JIT_STARTED, {id})
SIGNALLER(jit_finished, (ENV, hl_function_id id), id, SIGNAL_JIT_FINISHED, {id})
SIGNALLER(thrown, (ENV, hl_address exception), 0, SIGNAL_THROWN, {exception})
SIGNALLER(unwind_enter, (ENV, hl_function_id id), id, SIGNAL_UNWIND_ENTER, {id})
SIGNALLER(unwind_leave, (ENV), 0, SIGNAL_UNWIND_LEAVE)
SIGNALLER(catcher_enter, (ENV, hl_function_id id, hl_address exception), id, SIGNAL_CATCHER_ENTER,
          {id, exception})

static void gc_triggered(struct hl_env *env, uint32_t reason)
{
    SIGNAL(env, SIGNAL_GC_TRIGGERED, {reason});
    recorder_trigger(env, reason);
}

static void class_loaded(struct hl_env *env, hl_class_id type)
{
    const struct recorder *recorder = env->profiler;
    if (recorder->captured & CAPTURED_CLASS_LOADS)
        SIGNAL(env, SIGNAL_CLASS_LOADED, {recorder_class_in_file(env, type)});
}

const struct hl_clr_callbacks recorder_clr_callbacks = {
    .size = sizeof recorder_clr_callbacks,
    .Initialize = initialize,
    .Shutdown = shutdown,
    .ClassLoadFinished = class_loaded,
    .ClassUnloadStarted = recorder_forget_class,
    .JITCompilationStarted = jit_started,
    .JITCompilationFinished = jit_finished,
    .ThreadCreated = thread_created,
    .ThreadDestroyed = thread_destroyed,
    .ExceptionThrown = thrown,
    .ExceptionUnwindFunctionEnter = unwind_enter,
    .ExceptionUnwindFunctionLeave = unwind_leave,
    .ExceptionCatcherEnter = catcher_enter,
    .ObjectAllocated = recorder_allocation,
    .RuntimeSuspendStarted = suspend_started,
    .RuntimeSuspendFinished = suspend_finished,
    .RuntimeResumeStarted = resume_started,
    .RuntimeResumeFinished = resume_finished,
    .GarbageCollectionStarted = collection_started,
    .GarbageCollectionFinished = collection_finished,
    .SurvivingReferences2 = surviving,
    .MovedReferences2 = moved,
    .ObjectReferences = skip_walk,
    .GCTriggered = gc_triggered,
    .GCStart = gc_start,
    .GCEnd = gc_end,
    .GCHeapStats = heap_stats,
    .GCBulkSurvivingObjectRanges = bulk_surviving,
    .GCBulkMovedObjectRanges = bulk_moved,
    .AllocationSampled = allocation_sampled,
};
