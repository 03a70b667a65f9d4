#include "tests/trace/watch.h"

#include <inttypes.h>

enum stage { STARTED, COUNTS_BY_CLASS, FINALIZERS, RANGES, ROOTS, DEPENDENT_HANDLES, WALK };

/* Whether the watch goes on. */
static bool carry_on(struct hl_env *env, hl_status status, const struct hl_error *error)
{
    struct watch *watch = env->profiler;
    if (status != HL_OK) {
        BREACH(&watch->contract, "%s", error->message);
        env->host->stop(env, status, error->message);
    }
    return status == HL_OK;
}

static void see(struct hl_env *env, struct record record)
{
    struct watch *watch = env->profiler;
    struct hl_error error;
    carry_on(env, contract_see(&watch->contract, &record, &error), &error);
}

/* From the roots on, addresses are the new ones. */
static bool reach(struct hl_env *env, enum stage stage)
{
    struct watch *watch = env->profiler;
    struct hl_error error;
    if (stage < watch->stage || (stage != RANGES && !watch->contract.collecting))
        BREACH(&watch->contract, "a collection's callbacks come out of order");
    watch->stage = stage;
    return stage < ROOTS || carry_on(env, contract_apply(&watch->contract, &error), &error);
}

static const struct derived_object *expect_object(struct hl_env *env, hl_address address,
                                                  const char *role)
{
    struct watch *watch = env->profiler;
    const struct derived_object *object = derived_find(&watch->contract.heap, address);
    if (!object)
        BREACH(&watch->contract, "%s names 0x%" PRIx64 ", where no object starts", role, address);
    return object;
}

static void object_allocated(struct hl_env *env, hl_address address, hl_class_id type)
{
    struct watch *watch = env->profiler;
    struct derived_object object = {.address = address, .type = type}, *stored;
    struct hl_error error;
    bool frozen = false;
    env->clr->IsFrozenObject(env, address, &frozen);
    hl_status status =
        error_from_status(&error, env->clr->GetObjectSize2(env, address, &object.bytes));
    if (status == HL_OK)
        status = contract_birth(&watch->contract, &object, frozen, &stored, &error);
    carry_on(env, status, &error);
}

static void see_edge(struct hl_env *env, struct record record)
{
    struct watch *watch = env->profiler;
    struct hl_error error;
    hl_status status = bounds_read(env, watch->contract.allocator, &watch->bounds);
    record.edge.bounds = watch->bounds.items;
    record.edge.bound_count = watch->bounds.count;
    if (carry_on(env, error_from_status(&error, status), &error))
        see(env, record);
    watch->stage = STARTED;
    watch->walked = 0;
}

static void collection_started(struct hl_env *env, const bool collected[HL_CLR_GENERATIONS],
                               bool induced)
{
    struct record record = {RECORD_STARTED, .edge.induced = induced};
    memcpy(record.edge.collected, collected, sizeof record.edge.collected);
    see_edge(env, record);
}

static void collection_finished(struct hl_env *env)
{
    struct watch *watch = env->profiler;
    uint64_t walked = watch->walked;
    see_edge(env, (struct record){RECORD_FINISHED});
    if (watch->walks && walked != watch->contract.present.objects)
        BREACH(&watch->contract, "the walk shows %" PRIu64 " objects of %" PRIu64, walked,
               watch->contract.present.objects);
}

static void bulk_moved(struct hl_env *env, uint32_t count, const struct hl_clr_moved_range ranges[])
{
    if (reach(env, RANGES))
        see(env, (struct record){RECORD_MOVED, .count = count, .ranges = ranges});
}

static void bulk_surviving(struct hl_env *env, uint32_t count,
                           const struct hl_clr_surviving_range ranges[])
{
    for (uint32_t i = 0; i < count; i++)
        bulk_moved(
            env, 1,
            &(struct hl_clr_moved_range){ranges[i].start, ranges[i].start, ranges[i].length});
}

static void moved(struct hl_env *env, uint32_t count, const hl_address old_starts[],
                  const hl_address new_starts[], const uint64_t lengths[])
{
    struct watch *watch = env->profiler;
    if (count == 0 || count > HL_CLR_BATCH)
        BREACH(&watch->contract, "a batch has %" PRIu32 " ranges", count);
    for (uint32_t i = 0; i < count; i++)
        bulk_moved(env, 1, &(struct hl_clr_moved_range){old_starts[i], new_starts[i], lengths[i]});
}

static void surviving(struct hl_env *env, uint32_t count, const hl_address starts[],
                      const uint64_t lengths[])
{
    moved(env, count, starts, starts, lengths);
}

static void counts_by_class(struct hl_env *env, uint32_t count, const hl_class_id types[],
                            const uint32_t objects[])
{
    (void)count;
    (void)types;
    (void)objects;
    reach(env, COUNTS_BY_CLASS);
}

static void finalizer_queued(struct hl_env *env, hl_address old_address)
{
    if (reach(env, FINALIZERS))
        expect_object(env, old_address, "the finalizer queue");
}

static void roots(struct hl_env *env, uint32_t count, const hl_address objects[],
                  const uint32_t kinds[], const uint32_t flags[], const uint64_t root_ids[])
{
    (void)kinds;
    (void)root_ids;
    for (uint32_t i = 0; i < count && reach(env, ROOTS); i++)
        if (objects[i] && !(flags[i] & HL_CLR_ROOT_INTERIOR))
            expect_object(env, objects[i], "a root");
}

static void dependent_handles(struct hl_env *env, uint32_t count, const hl_address keys[],
                              const hl_address values[], const uint64_t root_ids[])
{
    (void)root_ids;
    for (uint32_t i = 0; i < count && reach(env, DEPENDENT_HANDLES); i++) {
        if (keys[i])
            expect_object(env, keys[i], "a dependent handle");
        if (values[i])
            expect_object(env, values[i], "a dependent handle");
    }
}

static bool object_references(struct hl_env *env, hl_address address, hl_class_id type,
                              uint32_t count, const hl_address references[])
{
    struct watch *watch = env->profiler;
    if (!reach(env, WALK))
        return false;
    watch->walked++;
    const struct derived_object *object = expect_object(env, address, "the walk");
    if (object && object->type != type)
        BREACH(&watch->contract, "the object at 0x%" PRIx64 " has changed its type", address);
    for (uint32_t i = 0; i < count; i++)
        expect_object(env, references[i], "a reference");
    return true;
}

#define SEE_SIGNAL(...) see(env, (struct record){RECORD_SIGNAL, .signal = {__VA_ARGS__}})

static void suspend_finished(struct hl_env *env)
{
    SEE_SIGNAL(SIGNAL_SUSPEND_FINISHED);
}

static void resume_started(struct hl_env *env)
{
    SEE_SIGNAL(SIGNAL_RESUME_STARTED);
}

static void gc_triggered(struct hl_env *env, uint32_t reason)
{
    SEE_SIGNAL(SIGNAL_GC_TRIGGERED, {reason});
}

static void gc_start(struct hl_env *env, uint32_t number, uint32_t generation, uint32_t reason,
                     uint32_t type)
{
    SEE_SIGNAL(SIGNAL_GC_START, {number, generation, reason, type});
}

static void gc_end(struct hl_env *env, uint32_t number, uint32_t generation)
{
    SEE_SIGNAL(SIGNAL_GC_END, {number, generation});
}

static hl_status initialize(struct hl_env *env)
{
    const struct watch *watch = client_adopt(env);
    uint32_t low = HL_CLR_ENABLE_OBJECT_ALLOCATED | HL_CLR_MONITOR_OBJECT_ALLOCATED |
                   HL_CLR_MONITOR_SUSPENDS | (watch->walks ? HL_CLR_MONITOR_GC : 0);
    TRY(env->clr->SetEventMask2(env, low, HL_CLR_HIGH_BASIC_GC | HL_CLR_HIGH_MONITOR_EVENT_PIPE));
    return env->clr->EventPipeStartSession(
        env, HL_CLR_KEYWORD_GC | (watch->walks ? 0 : HL_CLR_KEYWORD_GC_RANGES), 0);
}

static const struct hl_clr_callbacks callbacks = {
    .size = sizeof callbacks,
    .Initialize = initialize,
    .ObjectAllocated = object_allocated,
    .RuntimeSuspendFinished = suspend_finished,
    .RuntimeResumeStarted = resume_started,
    .GarbageCollectionStarted = collection_started,
    .GarbageCollectionFinished = collection_finished,
    .ObjectsAllocatedByClass = counts_by_class,
    .FinalizeableObjectQueued = finalizer_queued,
    .SurvivingReferences2 = surviving,
    .MovedReferences2 = moved,
    .RootReferences2 = roots,
    .ConditionalWeakTableElementReferences = dependent_handles,
    .ObjectReferences = object_references,
    .GCTriggered = gc_triggered,
    .GCStart = gc_start,
    .GCEnd = gc_end,
    .GCBulkSurvivingObjectRanges = bulk_surviving,
    .GCBulkMovedObjectRanges = bulk_moved,
};

hl_status watch_attach(struct watch *watch, struct hub *hub, bool walks, uint64_t tag_bytes,
                       struct hl_error *error)
{
    const struct recording_header stream = {.surface = SURFACE_CLR,
                                            .captured = CAPTURED_ALLOCATIONS | CAPTURED_RANGES,
                                            .tag_bytes = tag_bytes};
    const struct hl_strategy strategy = {.size = sizeof strategy,
                                         .name = "watch",
                                         .settings = watch->client.no_settings,
                                         .clr = &callbacks};
    *watch = (struct watch){.walks = walks};
    contract_init(&watch->contract, &stream, hub->allocator);
    return hub_attach(hub, &strategy, &(struct settings){0}, 0, &watch->profiler, error);
}

void watch_free(struct watch *watch)
{
    vec_free(watch->contract.allocator, &watch->bounds);
    contract_free(&watch->contract);
}
