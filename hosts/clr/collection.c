/* A collection, told through the classic callbacks. Where a callback has an older form, the batch
 * is repeated through that unless the newer one fails, and a profiler too old for the newer gets
 * only the older. */
#include "hosts/clr/slots.h"

enum { FIRST_VERSION_WITH_LONG_RANGES = 4, FIRST_VERSION_WITH_DEPENDENT_HANDLES = 5 };

#define LEND(Callback, array, count) \
    lend(env, "the `" #array "` of " #Callback, array, (count) * sizeof *(array))

void on_RuntimeSuspendStarted(struct hl_env *env, uint32_t reason)
{
    IN_CALLBACK(RuntimeSuspendStarted);
    if ((clr_host.in_later_pause = reason == HL_CLR_SUSPEND_FOR_GC_PREP))
        clr_host.range_events[false] = 0;
    pipe_pause(env, SUSPEND_BEGIN, reason);
    if (wants(HL_CLR_MONITOR_SUSPENDS))
        TELL(RuntimeSuspendStarted, reason);
}

void on_RuntimeSuspendFinished(struct hl_env *env)
{
    IN_CALLBACK(RuntimeSuspendFinished);
    if (wants(HL_CLR_MONITOR_SUSPENDS))
        TELL_BARE(RuntimeSuspendFinished);
    pipe_pause(env, SUSPEND_END, 0);
}

void on_RuntimeResumeStarted(struct hl_env *env)
{
    IN_CALLBACK(RuntimeResumeStarted);
    if (clr_host.in_later_pause)
        erase_swept_objects(env);
    pipe_pause(env, RESTART_BEGIN, 0);
    if (wants(HL_CLR_MONITOR_SUSPENDS))
        TELL_BARE(RuntimeResumeStarted);
}

void on_RuntimeResumeFinished(struct hl_env *env)
{
    IN_CALLBACK(RuntimeResumeFinished);
    if (wants(HL_CLR_MONITOR_SUSPENDS))
        TELL_BARE(RuntimeResumeFinished);
    pipe_pause(env, RESTART_END, 0);
}

void on_GarbageCollectionStarted(struct hl_env *env, const bool collected[HL_CLR_GENERATIONS],
                                 bool induced)
{
    IN_CALLBACK(GarbageCollectionStarted);
    com_bool generationCollected[HL_CLR_GENERATIONS];
    for (int generation = 0; generation < HL_CLR_GENERATIONS; generation++)
        generationCollected[generation] = collected[generation];
    clr_host.is_collecting = true;
    clr_host.has_bounds |= wants_collections();
    if (wants_collections()) {
        struct lent flags = LEND(GarbageCollectionStarted, generationCollected, HL_CLR_GENERATIONS);
        TELL(GarbageCollectionStarted, HL_CLR_GENERATIONS, flags.copy, induced);
        take_back(env, flags);
    }
    note_collection_start(env, collected);
}

void on_GarbageCollectionFinished(struct hl_env *env)
{
    IN_CALLBACK(GarbageCollectionFinished);
    settle(env);
    pipe_history(env);
    if (clr_host.collecting_everything)
        age_handles(env);
    /* For a profiler with neither flag, .NET never notes that a collection has ended. */
    if (wants_collections()) {
        clr_host.is_collecting = clr_host.has_bounds = true;
        TELL_BARE(GarbageCollectionFinished);
        clr_host.is_collecting = false;
    }
    if (clr_host.collecting_everything)
        gate_note_full_collection();
    clr_host.collecting_everything = false;
    clr_host.running = clr_host.background;
}

/* The walks come from one thread, so their arrays of any length can share this. */
static uint64_t *scratch(struct hl_env *env, size_t words)
{
    bool reserved = vec_reserve(&system_allocator, &clr_host.scratch, words + 1);
    return carry_on(env, reserved ? HL_OK : HL_NO_MEMORY, NULL) ? clr_host.scratch.items : NULL;
}

void on_ObjectsAllocatedByClass(struct hl_env *env, uint32_t count, const hl_class_id types[],
                                const uint32_t objects[])
{
    IN_CALLBACK(ObjectsAllocatedByClass);
    uint64_t *classIds = scratch(env, 2 * (size_t)count);
    if (!classIds)
        return;
    uint32_t *cObjects = memcpy(classIds + count, objects, count * sizeof *objects);
    for (uint32_t i = 0; i < count; i++)
        classIds[i] = id_in(CLASSES, class_number(env, types[i]));
    struct lent classes = LEND(ObjectsAllocatedByClass, classIds, count);
    struct lent counts = LEND(ObjectsAllocatedByClass, cObjects, count);
    TELL(ObjectsAllocatedByClass, count, classes.copy, counts.copy);
    take_back(env, classes);
    take_back(env, counts);
}

/* The object has not moved yet. */
void on_FinalizeableObjectQueued(struct hl_env *env, hl_address object)
{
    IN_CALLBACK(FinalizeableObjectQueued);
    uint64_t id = show(env, object);
    if (wants(HL_CLR_MONITOR_GC))
        TELL(FinalizeableObjectQueued, 0, id);
}

struct batch {
    uint32_t count;
    const hl_address *old_starts, *new_starts; /* no new starts for surviving ranges */
    const uint64_t *lengths;
};

static hresult tell_ranges(struct hl_env *env, struct batch batch, bool is_old_form)
{
    uint64_t old_ids[HL_CLR_BATCH], new_ids[HL_CLR_BATCH], lengths[HL_CLR_BATCH];
    uint32_t short_lengths[HL_CLR_BATCH], count = batch.count;
    for (uint32_t i = 0; i < count; i++) {
        old_ids[i] = object_id(batch.old_starts[i]);
        new_ids[i] = batch.new_starts ? object_id(batch.new_starts[i]) : 0;
        lengths[i] = batch.lengths[i];
        short_lengths[i] = (uint32_t)min_u64(batch.lengths[i], UINT32_MAX);
    }
    size_t size = count * sizeof(uint64_t);
    struct lent from = lend(env, "the old starts of a range callback", old_ids, size);
    struct lent to =
        lend(env, "the new starts of a range callback", new_ids, batch.new_starts ? size : 0);
    struct lent sizes =
        lend(env, "the lengths of a range callback", is_old_form ? (void *)short_lengths : lengths,
             is_old_form ? size / 2 : size);
    hresult result;
    if (batch.new_starts)
        result = is_old_form ? TELL(MovedReferences, count, from.copy, to.copy, sizes.copy)
                             : TELL(MovedReferences2, count, from.copy, to.copy, sizes.copy);
    else
        result = is_old_form ? TELL(SurvivingReferences, count, from.copy, sizes.copy)
                             : TELL(SurvivingReferences2, count, from.copy, sizes.copy);
    take_back(env, from);
    take_back(env, to);
    take_back(env, sizes);
    return result;
}

static void tell_in_each_form(struct hl_env *env, struct batch batch)
{
    bool mirror_takes_events = profiler_of(env)->keywords & HL_CLR_KEYWORD_GC_RANGES;
    const hl_address *destinations = batch.new_starts ? batch.new_starts : batch.old_starts;
    for (uint32_t i = 0; !mirror_takes_events && i < batch.count; i++)
        note_range(env, (struct hl_clr_moved_range){batch.old_starts[i], destinations[i],
                                                    batch.lengths[i]});
    if (!wants(HL_CLR_MONITOR_GC))
        return;
    if (clr_host.version < FIRST_VERSION_WITH_LONG_RANGES ||
        !com_failed(tell_ranges(env, batch, false)))
        tell_ranges(env, batch, true);
}

void on_MovedReferences2(struct hl_env *env, uint32_t count, const hl_address old_starts[],
                         const hl_address new_starts[], const uint64_t lengths[])
{
    IN_CALLBACK(MovedReferences2);
    tell_in_each_form(env, (struct batch){count, old_starts, new_starts, lengths});
}

void on_SurvivingReferences2(struct hl_env *env, uint32_t count, const hl_address starts[],
                             const uint64_t lengths[])
{
    IN_CALLBACK(SurvivingReferences2);
    tell_in_each_form(env, (struct batch){count, starts, NULL, lengths});
}

static void show_all(struct hl_env *env, uint32_t count, const hl_address objects[], uint64_t ids[])
{
    for (uint32_t i = 0; i < count; i++)
        ids[i] = show(env, objects[i]);
}

void on_RootReferences2(struct hl_env *env, uint32_t count, const hl_address objects[],
                        const uint32_t kinds[], const uint32_t flags[], const uint64_t root_ids[])
{
    IN_CALLBACK(RootReferences2);
    uint64_t rootRefIds[HL_CLR_BATCH], rootIds[HL_CLR_BATCH];
    uint32_t rootKinds[HL_CLR_BATCH], rootFlags[HL_CLR_BATCH];
    settle(env);
    if (!wants(HL_CLR_MONITOR_GC))
        return;
    show_all(env, count, objects, rootRefIds);
    for (uint32_t i = 0; i < count; i++) {
        rootKinds[i] = kinds[i];
        rootFlags[i] = flags[i];
        rootIds[i] = kinds[i] == HL_CLR_ROOT_STACK
                         ? id_in(FUNCTIONS, function_number(env, root_ids[i]))
                         : root_ids[i];
    }
    struct lent arrays[] = {
        LEND(RootReferences2, rootRefIds, count), LEND(RootReferences2, rootKinds, count),
        LEND(RootReferences2, rootFlags, count), LEND(RootReferences2, rootIds, count)};
    if (!com_failed(TELL(RootReferences2, count, arrays[0].copy, arrays[1].copy, arrays[2].copy,
                         arrays[3].copy)))
        TELL(RootReferences, count, arrays[0].copy);
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        take_back(env, arrays[i]);
}

void on_ConditionalWeakTableElementReferences(struct hl_env *env, uint32_t count,
                                              const hl_address keys[], const hl_address values[],
                                              const uint64_t root_ids[])
{
    IN_CALLBACK(ConditionalWeakTableElementReferences);
    uint64_t keyRefIds[HL_CLR_BATCH], valueRefIds[HL_CLR_BATCH], rootIds[HL_CLR_BATCH];
    if (clr_host.version < FIRST_VERSION_WITH_DEPENDENT_HANDLES)
        return;
    settle(env);
    if (!wants(HL_CLR_MONITOR_GC))
        return;
    show_all(env, count, keys, keyRefIds);
    show_all(env, count, values, valueRefIds);
    memcpy(rootIds, root_ids, count * sizeof *root_ids);
    struct lent arrays[] = {LEND(ConditionalWeakTableElementReferences, keyRefIds, count),
                            LEND(ConditionalWeakTableElementReferences, valueRefIds, count),
                            LEND(ConditionalWeakTableElementReferences, rootIds, count)};
    TELL(ConditionalWeakTableElementReferences, count, arrays[0].copy, arrays[1].copy,
         arrays[2].copy);
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        take_back(env, arrays[i]);
}

bool on_ObjectReferences(struct hl_env *env, hl_address object, hl_class_id type, uint32_t count,
                         const hl_address references[])
{
    IN_CALLBACK(ObjectReferences);
    settle(env);
    if (!wants(HL_CLR_MONITOR_GC))
        return false;
    uint64_t id = show(env, object), class_id = id_in(CLASSES, class_number(env, type));
    uint64_t *objectRefIds = scratch(env, count);
    if (!objectRefIds)
        return false;
    show_all(env, count, references, objectRefIds);
    struct lent targets = LEND(ObjectReferences, objectRefIds, count);
    hresult result = TELL(ObjectReferences, id, class_id, count, count ? targets.copy : NULL);
    take_back(env, targets);
    return !com_failed(result);
}
