/* The loop over records. The contract sees each event before any profiler does, so none is handed a
 * stream that leaves the heap undefined. */
#include "base/sampling.h"
#include "profapi/answers.h"
#include "profapi/clr_events.h"
#include "profapi/jvmti_events.h"
#include "trace/replay_surfaces.h"

#include <inttypes.h>

/* A file's threads beyond this many share slots, which costs a strategy less than it did. */
enum { REPLAY_THREADS = 4100 };
enum { PROGRESS_EVENTS = 1 << 16 };

const struct hl_setting object_limit_setting = HL_SETTING(
    COUNT, "replay.objects",
    "the most objects that a replayed heap or a census may hold; each needs about 48 bytes",
    .initial = 50000000, .min = 1);

const struct hl_setting *const replay_settings[] = {&object_limit_setting, NULL};

bool replay_sees_everything(const struct recording *recording)
{
    uint32_t captured = recording->header.captured;
    return (captured & CAPTURED_ALLOCATIONS) ||
           ((captured & CAPTURED_SAMPLES) && recording->interval_in_force == 0);
}

static void object_died(void *user, struct derived_object *object)
{
    struct replay *replay = user;
    if (replay->judge)
        judge_freed(replay->judge, object->id);
    if (replay->tagger)
        clr_tagged_object_freed(replay->hub.control, replay->tagger->index, object->tag);
    if (replay->died)
        replay->died(replay->died_user, object);
}

hl_status replay_check_limit(uint64_t limit, uint64_t objects, struct hl_error *error)
{
    if (objects <= limit)
        return HL_OK;
    return FAIL(error, HL_LIMIT, "its heap holds more than %" PRIu64 " objects; to go on, raise %s",
                limit, object_limit_setting.key);
}

hl_status replay_open(struct replay *replay, const char *path, const struct recording *recording,
                      const struct settings *settings, struct hl_error *error)
{
    const struct hl_allocator *allocator = recording->allocator;
    *replay = (struct replay){.recording = recording,
                              .path = path,
                              .needs_heap = !(recording->header.captured & CAPTURED_ALLOCATIONS) ||
                                            recording->backgrounds.count > 0,
                              .object_limit = settings_get(settings, &object_limit_setting)};
    contract_init(&replay->contract, &recording->header, allocator);
    replay->contract.died = object_died;
    replay->contract.user = replay;
    bool clr = recording->header.surface == SURFACE_CLR;
    hl_status status = hub_init(&replay->hub, clr ? &replay_clr_backend : &replay_jvmti_backend,
                                replay, allocator);
    replay->hub.allocations = &replay->contract.born.objects;
    TRY(reader_open(&replay->reader, path, allocator, error));
    TRY(replay_check_limit(replay->object_limit, recording->longest_stretch, error));
    const struct recording_header *again = &replay->reader.header;
    if (again->surface != recording->header.surface ||
        again->captured != recording->header.captured)
        return FAIL(error, HL_INVALID, "it was replaced while it was being read");
    return error_from_status(error, status);
}

void replay_close(struct replay *replay)
{
    const struct hl_allocator *allocator = replay->recording->allocator;
    hub_destroy(&replay->hub);
    contract_free(&replay->contract);
    reader_close(&replay->reader);
    reader_close(&replay->scout);
    vec_free(allocator, &replay->threads);
    vec_free(allocator, &replay->bounds);
}

hl_status replay_attach(struct replay *replay, const struct hl_strategy *strategy,
                        const struct settings *settings, uint64_t seed,
                        struct hl_profiler **profiler, struct hl_error *error)
{
    replay->refusal.message[0] = '\0';
    hl_status status = hub_attach(&replay->hub, strategy, settings, seed, profiler, error);
    if (status == HL_UNSUPPORTED && replay->refusal.message[0])
        error_set(error, "%s", replay->refusal.message);
    return status;
}

/* Threads are made in order, so each has the number, and the random choices, that it had. */
static hl_status thread_for(struct replay *replay, uint64_t number, struct hub_thread **thread)
{
    while (replay->threads.count <= number % REPLAY_THREADS) {
        struct hub_thread *next =
            replay->threads.count ? hub_thread_acquire(&replay->hub, NULL) : replay->hub.control;
        if (!next || !vec_push(replay->hub.allocator, &replay->threads, next))
            return HL_NO_MEMORY;
    }
    *thread = replay->threads.items[number % REPLAY_THREADS];
    return HL_OK;
}

/* JEP 331's sampler, run over a recording of every object. */
static bool falls_on_sample_point(struct hl_profiler *profiler, uint64_t bytes)
{
    struct guest *guest = profiler->runtime_data;
    if (guest->until_sample == 0)
        guest->until_sample = sampling_gap(&guest->gaps, profiler->sample_interval);
    guest->until_sample -= min_u64(bytes, guest->until_sample);
    return guest->until_sample == 0;
}

/* `recorded` is the interval that the object was sampled at. Returns the profilers that got it at
 * their own interval, and so must keep it. */
static profiler_set offer_sample(struct replay *replay, struct hub_thread *thread,
                                 const struct derived_object *object, uint64_t recorded)
{
    profiler_set owed = 0;
    for (profiler_set left = replay->samplers; left;) {
        struct hl_profiler *profiler = replay->hub.profilers[profiler_set_pop(&left)];
        if (recorded == 0 && !falls_on_sample_point(profiler, object->bytes))
            continue;
        uint64_t interval = recorded ? recorded : profiler->sample_interval;
        profiler_set to = profiler_bit(profiler);
        owed |= interval == profiler->sample_interval ? to : 0;
        struct hl_clr_sample clr = {sizeof clr, object->address, object->type, object->bytes,
                                    interval};
        struct hl_jvmti_sample jvmti = {sizeof jvmti, local_reference(object), object->type,
                                        object->bytes, interval};
        if (profiler->surface == SURFACE_CLR)
            clr_allocation_sampled(thread, to, &clr);
        else
            jvmti_sampled_object_alloc(thread, to, &jvmti);
    }
    return owed;
}

static struct judged_object judged(const struct derived_object *object)
{
    return (struct judged_object){object->serial, object->address, local_reference(object),
                                  object->type, object->bytes};
}

static inline void raise_allocated(struct hub_thread *thread, const struct derived_object *object)
{
    thread->newborn = object->address;
    thread->newborn_bytes = object->bytes;
    clr_object_allocated(thread, object->address, object->type,
                         object->bytes >= LARGE_OBJECT_BYTES);
    thread->newborn = 0;
}

static inline hl_status announce(struct replay *replay, struct hub_thread *thread,
                                 const struct allocation *allocation, uint64_t interval,
                                 struct hl_error *error)
{
    struct derived_object *object;
    struct derived_object born = {
        .address = allocation->address,
        .type = replay->reader.classes.entries.items[allocation->class_number].id,
        .bytes = allocation->bytes};
    TRY(contract_birth(&replay->contract, &born, allocation->frozen, &object, error));
    replay->current = object;
    replay->stack = allocation->stack;
    profiler_set owed = replay->samplers ? offer_sample(replay, thread, object, interval) : 0;
    if (replay->contract.has_ranges)
        raise_allocated(thread, &born);
    if (replay->judge) {
        struct judged_object truth = judged(object);
        object->id = judge_birth(replay->judge, thread, &truth,
                                 owed & profiler_bit(replay->judge->profiler));
    }
    if (hub_listeners(&replay->hub, EVENT_Tick))
        jvmti_tick(thread);
    return HL_OK;
}

static void announce_leanly(struct replay *replay, struct hub_thread *thread,
                            const struct record *record)
{
    const struct named *classes = replay->reader.classes.entries.items;
    struct derived_object object = {0};
    replay->current = &object;
    for (size_t i = 0; i < record->count; i++) {
        object.address = record->allocations[i].address;
        object.type = classes[record->allocations[i].class_number].id;
        object.bytes = record->allocations[i].bytes;
        replay->stack = record->allocations[i].stack;
        if (replay->samplers)
            offer_sample(replay, thread, &object, 0);
        raise_allocated(thread, &object);
    }
    replay->current = NULL;
}

hl_status replay_ask(struct replay *replay, struct hl_profiler *profiler,
                     struct derived_object *object, struct hl_tracked *found)
{
    replay->current = object;
    hl_status status = profiler_find(profiler, replay->hub.control, object->address,
                                     local_reference(object), found);
    replay->current = NULL;
    return status;
}

static void judge_object(void *user, struct derived_object *object)
{
    struct replay *replay = user;
    struct judged_object truth = judged(object);
    replay->current = object;
    object->id = judge_survivor(replay->judge, replay->hub.control, &truth, object->id);
}

void replay_judge(struct replay *replay, bool everything, bool all_deaths_shown)
{
    if (!replay->judge)
        return;
    judge_deaths(replay->judge, all_deaths_shown);
    if (everything || !replay->contract.has_ranges)
        contract_visit(&replay->contract, judge_object, replay);
    else
        derived_visit(&replay->contract.heap, true, judge_object, replay);
    if (everything)
        judge_list(replay->judge, replay->hub.control);
}

hl_status replay_play(struct replay *replay, const struct record *record, struct hl_error *error)
{
    struct hub_thread *thread;
    TRY(error_from_status(error, thread_for(replay, record->thread, &thread)));
    replay->events += max_u64(record->count, 1);
    replay->current = NULL;
    replay->stack = 0;
    if (record->kind == RECORD_ALLOCATIONS && replay->lean) {
        announce_leanly(replay, thread, record);
        return HL_OK;
    }
    if (record->kind == RECORD_ALLOCATIONS) {
        for (size_t i = 0; i < record->count; i++)
            TRY(announce(replay, thread, &record->allocations[i], 0, error));
        return HL_OK;
    }
    if (record->kind == RECORD_SAMPLE) {
        replay->site = record->sample.site;
        hl_status status =
            announce(replay, thread, &record->sample.object, record->sample.interval, error);
        replay->site = 0;
        return status;
    }
    if (!replay->lean)
        TRY(contract_see(&replay->contract, record, error));
    if (replay->contract.surface == SURFACE_CLR)
        return error_from_status(error, replay_clr_record(replay, thread, record));
    replay_jvmti_record(replay, thread, record);
    return HL_OK;
}

static hl_status explain(const struct replay *replay, hl_status status, struct hl_error *error)
{
    if (status == HL_CORRUPT)
        error_prefix(error, "no runtime could have sent its events: at collection %" PRIu64 ", ",
                     replay->contract.started);
    return status == HL_CORRUPT ? HL_INVALID : status;
}

static hl_status read_next(struct replay *replay, struct record *record, struct hl_error *error)
{
    hl_status status = reader_next(&replay->reader, record, error);
    if (status == HL_CORRUPT)
        return FAIL(error, HL_INVALID, "it changed while it was being read");
    return status;
}

hl_status replay_until(struct replay *replay, uint64_t records, struct hl_error *error)
{
    while (replay->reader.records < records) {
        struct record record;
        TRY(read_next(replay, &record, error));
        TRY(explain(replay, replay_as_blocking(replay, &record, error), error));
        if (replay->progress && replay->events - replay->events_at_progress > PROGRESS_EVENTS) {
            replay->events_at_progress = replay->events;
            replay->progress(replay->progress_user, replay->contract.born.objects);
        }
        TRY(replay_check_limit(replay->object_limit, replay->contract.present.objects, error));
    }
    replay->current = NULL;
    replay_meter_tags(replay);
    return HL_OK;
}

hl_status replay_late_deaths(struct replay *replay, struct hl_error *error)
{
    struct record record = {0};
    while (record.kind != RECORD_STARTED &&
           replay->reader.records < replay->recording->whole_records) {
        TRY(read_next(replay, &record, error));
        if (record.kind == RECORD_FREE && contract_sample(&replay->contract, record.freed))
            TRY(explain(replay, replay_play(replay, &record, error), error));
    }
    return HL_OK;
}

bool replay_is_spent_by_landmark(const struct recording *recording)
{
    return recording->header.surface == SURFACE_JVMTI && recording->settled.kind != LANDMARK_CENSUS;
}

hl_status replay_to_landmark(struct replay *replay, struct hl_error *error)
{
    const struct recording *recording = replay->recording;
    TRY(replay_until(replay, min_u64(recording->settled.record, recording->whole_records), error));
    return replay_is_spent_by_landmark(recording) ? replay_late_deaths(replay, error) : HL_OK;
}

hl_status replay_to_end(struct replay *replay, struct hl_error *error)
{
    TRY(replay_until(replay, replay->recording->whole_records, error));
    TRY(explain(replay, derived_settle(&replay->contract.heap, error), error));
    /* Every birth has been checked. What is left is that the strategy has kept them all. */
    if (replay->judge) {
        judge_deaths(replay->judge, false);
        if (replay->judge->profiler->strategy.answers & HL_ANSWERS_IDENTITY)
            judge_list(replay->judge, replay->hub.control);
    }
    return HL_OK;
}
