#include "lab/check/lender.h"

#include "profapi/loans.h"

#include <stdlib.h>

/* A loan costs a page fault and a system call, and a habit of keeping shows early. */
enum { POISONED_CALLS = 24, MOST_ARRAYS = 4 };

struct lender {
    struct hl_clr_callbacks clr; /* the profiler's own */
    struct hl_jvmti_callbacks jvmti;
    _Atomic uint64_t calls[EVENT_COUNT];
    struct loans loans;
};

/* The arrays of one call. */
struct parcel {
    struct hl_env *env;
    bool poisons;
    size_t count;
    struct {
        const void *lent;
        size_t size;
    } arrays[MOST_ARRAYS];
};

static struct parcel parcel_for(struct hl_env *env, enum event event, bool has_items)
{
    _Atomic uint64_t *calls = &attempt_of(env)->lender->calls[event];
    return (struct parcel){env, has_items && atomic_fetch_add_explicit(
                                                 calls, 1, memory_order_relaxed) < POISONED_CALLS};
}

static const void *lend(struct parcel *parcel, const char *what, const void *array, size_t size)
{
    if (!parcel->poisons)
        return array;
    parcel->arrays[parcel->count].size = size;
    return parcel->arrays[parcel->count++].lent = loan_lend(parcel->env, what, array, size);
}

static void recall(const struct parcel *parcel)
{
    for (size_t i = 0; i < parcel->count; i++)
        loan_recall(parcel->env, parcel->arrays[i].lent, parcel->arrays[i].size);
}

/* PASS(surface, Callback, arguments) calls the profiler's own; LENT(array) stands for a copy. */
#define LENT(Callback, array) \
    lend(&parcel, "the `" #array "` of " #Callback, array, count * sizeof *(array))
#define PASS(surface, Callback, ...)                                     \
    struct parcel parcel = parcel_for(env, EVENT_##Callback, count > 0); \
    attempt_of(env)->lender->surface.Callback(env, __VA_ARGS__);         \
    recall(&parcel)

static void started(struct hl_env *env, const bool collected[HL_CLR_GENERATIONS], bool induced)
{
    const size_t count = HL_CLR_GENERATIONS;
    PASS(clr, GarbageCollectionStarted, LENT(GarbageCollectionStarted, collected), induced);
}

static void by_class(struct hl_env *env, uint32_t count, const hl_class_id types[],
                     const uint32_t objects[])
{
    PASS(clr, ObjectsAllocatedByClass, count, LENT(ObjectsAllocatedByClass, types),
         LENT(ObjectsAllocatedByClass, objects));
}

static void surviving(struct hl_env *env, uint32_t count, const hl_address starts[],
                      const uint64_t lengths[])
{
    PASS(clr, SurvivingReferences2, count, LENT(SurvivingReferences2, starts),
         LENT(SurvivingReferences2, lengths));
}

static void moved(struct hl_env *env, uint32_t count, const hl_address old_starts[],
                  const hl_address new_starts[], const uint64_t lengths[])
{
    PASS(clr, MovedReferences2, count, LENT(MovedReferences2, old_starts),
         LENT(MovedReferences2, new_starts), LENT(MovedReferences2, lengths));
}

static void roots(struct hl_env *env, uint32_t count, const hl_address objects[],
                  const uint32_t kinds[], const uint32_t flags[], const uint64_t root_ids[])
{
    PASS(clr, RootReferences2, count, LENT(RootReferences2, objects), LENT(RootReferences2, kinds),
         LENT(RootReferences2, flags), LENT(RootReferences2, root_ids));
}

static void dependents(struct hl_env *env, uint32_t count, const hl_address keys[],
                       const hl_address values[], const uint64_t root_ids[])
{
    PASS(clr, ConditionalWeakTableElementReferences, count,
         LENT(ConditionalWeakTableElementReferences, keys),
         LENT(ConditionalWeakTableElementReferences, values),
         LENT(ConditionalWeakTableElementReferences, root_ids));
}

static bool walked(struct hl_env *env, hl_address object, hl_class_id type, uint32_t count,
                   const hl_address references[])
{
    struct parcel parcel = parcel_for(env, EVENT_ObjectReferences, count > 0);
    bool more = attempt_of(env)->lender->clr.ObjectReferences(env, object, type, count,
                                                              LENT(ObjectReferences, references));
    recall(&parcel);
    return more;
}

static void bulk_surviving(struct hl_env *env, uint32_t count,
                           const struct hl_clr_surviving_range ranges[])
{
    PASS(clr, GCBulkSurvivingObjectRanges, count, LENT(GCBulkSurvivingObjectRanges, ranges));
}

static void bulk_moved(struct hl_env *env, uint32_t count, const struct hl_clr_moved_range ranges[])
{
    PASS(clr, GCBulkMovedObjectRanges, count, LENT(GCBulkMovedObjectRanges, ranges));
}

static void heap_stats(struct hl_env *env, const struct hl_clr_heap_stats *stats)
{
    const size_t count = 1;
    PASS(clr, GCHeapStats, LENT(GCHeapStats, stats));
}

static void clr_sampled(struct hl_env *env, const struct hl_clr_sample *sample)
{
    const size_t count = 1;
    PASS(clr, AllocationSampled, LENT(AllocationSampled, sample));
}

static void jvmti_sampled(struct hl_env *env, const struct hl_jvmti_sample *sample)
{
    const size_t count = 1;
    PASS(jvmti, SampledObjectAlloc, LENT(SampledObjectAlloc, sample));
}

static void refilled(struct hl_env *env, const struct hl_jvmti_sample *sample)
{
    const size_t count = 1;
    PASS(jvmti, ContextRefill, LENT(ContextRefill, sample));
}

#define STAND_IN(surface, Callback, ours) \
    profiler->surface.Callback = profiler->surface.Callback ? (ours) : NULL

static void stand_in(struct hl_profiler *profiler)
{
    STAND_IN(clr, GarbageCollectionStarted, started);
    STAND_IN(clr, ObjectsAllocatedByClass, by_class);
    STAND_IN(clr, SurvivingReferences2, surviving);
    STAND_IN(clr, MovedReferences2, moved);
    STAND_IN(clr, RootReferences2, roots);
    STAND_IN(clr, ConditionalWeakTableElementReferences, dependents);
    STAND_IN(clr, ObjectReferences, walked);
    STAND_IN(clr, GCBulkSurvivingObjectRanges, bulk_surviving);
    STAND_IN(clr, GCBulkMovedObjectRanges, bulk_moved);
    STAND_IN(clr, GCHeapStats, heap_stats);
    STAND_IN(clr, AllocationSampled, clr_sampled);
    STAND_IN(jvmti, SampledObjectAlloc, jvmti_sampled);
    STAND_IN(jvmti, ContextRefill, refilled);
}

hl_status lender_start(struct attempt *attempt, struct hl_profiler *profiler)
{
    struct lender *lender = attempt->lender = calloc(1, sizeof *lender);
    if (!lender)
        return HL_NO_MEMORY;
    TRY(loans_open(&lender->loans));
    attempt->conduct.loans = &lender->loans;
    lender->clr = profiler->clr;
    lender->jvmti = profiler->jvmti;
    stand_in(profiler);
    return HL_OK;
}
