#include "profapi/clr_events.h"

#include "profapi/deliver.h"

void clr_shutdown(struct hub_thread *thread)
{
    TAP(Shutdown, 0);
    DELIVER(clr, Shutdown, env)
}

void clr_class_load_finished(struct hub_thread *thread, hl_class_id type)
{
    TAP(ClassLoadFinished, type);
    DELIVER(clr, ClassLoadFinished, env, type)
}

void clr_class_unload_started(struct hub_thread *thread, hl_class_id type)
{
    TAP(ClassUnloadStarted, type);
    DELIVER(clr, ClassUnloadStarted, env, type)
}

void clr_jit_compilation_started(struct hub_thread *thread, hl_function_id function)
{
    TAP(JITCompilationStarted, function);
    DELIVER(clr, JITCompilationStarted, env, function)
}

void clr_jit_compilation_finished(struct hub_thread *thread, hl_function_id function)
{
    TAP(JITCompilationFinished, function);
    DELIVER(clr, JITCompilationFinished, env, function)
}

void clr_thread_created(struct hub_thread *thread, uint64_t id)
{
    TAP(ThreadCreated, id);
    DELIVER(clr, ThreadCreated, env, id)
}

void clr_thread_destroyed(struct hub_thread *thread, uint64_t id)
{
    TAP(ThreadDestroyed, id);
    DELIVER(clr, ThreadDestroyed, env, id)
}

void clr_function_enter(struct hub_thread *thread, hl_function_id function)
{
    TAP(FunctionEnter, function);
    DELIVER(clr, FunctionEnter, env, function)
}

void clr_function_leave(struct hub_thread *thread, hl_function_id function)
{
    TAP(FunctionLeave, function);
    DELIVER(clr, FunctionLeave, env, function)
}

void clr_exception_thrown(struct hub_thread *thread, hl_address exception)
{
    TAP(ExceptionThrown, exception);
    DELIVER(clr, ExceptionThrown, env, exception)
}

void clr_exception_unwind_function_enter(struct hub_thread *thread, hl_function_id function)
{
    TAP(ExceptionUnwindFunctionEnter, function);
    DELIVER(clr, ExceptionUnwindFunctionEnter, env, function)
}

void clr_exception_unwind_function_leave(struct hub_thread *thread)
{
    TAP(ExceptionUnwindFunctionLeave, 0);
    DELIVER(clr, ExceptionUnwindFunctionLeave, env)
}

void clr_exception_catcher_enter(struct hub_thread *thread, hl_function_id function,
                                 hl_address exception)
{
    TAP(ExceptionCatcherEnter, function, exception);
    DELIVER(clr, ExceptionCatcherEnter, env, function, exception)
}

void clr_runtime_suspend_started(struct hub_thread *thread, uint32_t reason)
{
    TAP(RuntimeSuspendStarted, reason);
    DELIVER(clr, RuntimeSuspendStarted, env, reason)
}

void clr_runtime_suspend_finished(struct hub_thread *thread)
{
    TAP(RuntimeSuspendFinished, 0);
    DELIVER(clr, RuntimeSuspendFinished, env)
}

void clr_runtime_resume_started(struct hub_thread *thread)
{
    TAP(RuntimeResumeStarted, 0);
    DELIVER(clr, RuntimeResumeStarted, env)
}

void clr_runtime_resume_finished(struct hub_thread *thread)
{
    TAP(RuntimeResumeFinished, 0);
    DELIVER(clr, RuntimeResumeFinished, env)
}

void clr_garbage_collection_finished(struct hub_thread *thread)
{
    TAP(GarbageCollectionFinished, 0);
    DELIVER(clr, GarbageCollectionFinished, env)
}

void clr_objects_allocated_by_class(struct hub_thread *thread, uint32_t count,
                                    const hl_class_id types[], const uint32_t objects[])
{
    TAP(ObjectsAllocatedByClass, count);
    TAP_ARRAY(ObjectsAllocatedByClass, types, count);
    TAP_ARRAY(ObjectsAllocatedByClass, objects, count);
    DELIVER(clr, ObjectsAllocatedByClass, env, count, types, objects)
}

void clr_finalizeable_object_queued(struct hub_thread *thread, hl_address old_address)
{
    TAP(FinalizeableObjectQueued, old_address);
    DELIVER(clr, FinalizeableObjectQueued, env, old_address)
}

void clr_surviving_references(struct hub_thread *thread, uint32_t count, const hl_address starts[],
                              const uint64_t lengths[])
{
    TAP(SurvivingReferences2, count);
    TAP_ARRAY(SurvivingReferences2, starts, count);
    TAP_ARRAY(SurvivingReferences2, lengths, count);
    DELIVER(clr, SurvivingReferences2, env, count, starts, lengths)
}

void clr_moved_references(struct hub_thread *thread, uint32_t count, const hl_address old_starts[],
                          const hl_address new_starts[], const uint64_t lengths[])
{
    TAP(MovedReferences2, count);
    TAP_ARRAY(MovedReferences2, old_starts, count);
    TAP_ARRAY(MovedReferences2, new_starts, count);
    TAP_ARRAY(MovedReferences2, lengths, count);
    DELIVER(clr, MovedReferences2, env, count, old_starts, new_starts, lengths)
}

void clr_root_references(struct hub_thread *thread, uint32_t count, const hl_address objects[],
                         const uint32_t kinds[], const uint32_t flags[], const uint64_t root_ids[])
{
    TAP(RootReferences2, count);
    TAP_ARRAY(RootReferences2, objects, count);
    TAP_ARRAY(RootReferences2, kinds, count);
    TAP_ARRAY(RootReferences2, flags, count);
    TAP_ARRAY(RootReferences2, root_ids, count);
    DELIVER(clr, RootReferences2, env, count, objects, kinds, flags, root_ids)
}

void clr_dependent_handles(struct hub_thread *thread, uint32_t count, const hl_address keys[],
                           const hl_address values[], const uint64_t root_ids[])
{
    TAP(ConditionalWeakTableElementReferences, count);
    TAP_ARRAY(ConditionalWeakTableElementReferences, keys, count);
    TAP_ARRAY(ConditionalWeakTableElementReferences, values, count);
    TAP_ARRAY(ConditionalWeakTableElementReferences, root_ids, count);
    DELIVER(clr, ConditionalWeakTableElementReferences, env, count, keys, values, root_ids)
}

void clr_gc_triggered(struct hub_thread *thread, uint32_t reason)
{
    TAP(GCTriggered, reason);
    DELIVER(clr, GCTriggered, env, reason)
}

void clr_gc_start(struct hub_thread *thread, uint32_t number, uint32_t generation, uint32_t reason,
                  uint32_t type)
{
    TAP(GCStart, number, generation, reason, type);
    DELIVER(clr, GCStart, env, number, generation, reason, type)
}

void clr_gc_end(struct hub_thread *thread, uint32_t number, uint32_t generation)
{
    TAP(GCEnd, number, generation);
    DELIVER(clr, GCEnd, env, number, generation)
}

void clr_gc_bulk_surviving_object_ranges(struct hub_thread *thread, uint32_t count,
                                         const struct hl_clr_surviving_range ranges[])
{
    TAP(GCBulkSurvivingObjectRanges, count);
    TAP_ARRAY(GCBulkSurvivingObjectRanges, ranges, count);
    DELIVER(clr, GCBulkSurvivingObjectRanges, env, count, ranges)
}

void clr_gc_bulk_moved_object_ranges(struct hub_thread *thread, uint32_t count,
                                     const struct hl_clr_moved_range ranges[])
{
    TAP(GCBulkMovedObjectRanges, count);
    TAP_ARRAY(GCBulkMovedObjectRanges, ranges, count);
    DELIVER(clr, GCBulkMovedObjectRanges, env, count, ranges)
}

void clr_gc_heap_stats(struct hub_thread *thread, const struct hl_clr_heap_stats *stats)
{
    TAP_ARRAY(GCHeapStats, stats->generation_bytes, HL_CLR_GENERATIONS);
    DELIVER(clr, GCHeapStats, env, stats)
}

void clr_garbage_collection_started(struct hub_thread *thread,
                                    const bool collected[HL_CLR_GENERATIONS], bool induced)
{
    TAP(GarbageCollectionStarted, collected[HL_CLR_GEN1], collected[HL_CLR_GEN2], induced);
    DELIVER(clr, GarbageCollectionStarted, env, collected, induced)
}

void clr_object_allocated(struct hub_thread *thread, hl_address object, hl_class_id type,
                          bool large)
{
    profiler_set listeners = hub_listeners(thread->hub, EVENT_ObjectAllocated);
    TAP(ObjectAllocated, object, type);
    if (large) {
        listeners |= hub_listeners(thread->hub, EVENT_LargeObjectAllocated);
        TAP(LargeObjectAllocated, object, type);
    }
    if (!thread->hub->watched) {
        clr_announce(thread, listeners, object, type);
        return;
    }
    DELIVER_TO(listeners, clr, ObjectAllocated, callee->object_allocated(env, object, type))
}

void clr_allocation_sampled(struct hub_thread *thread, profiler_set to,
                            const struct hl_clr_sample *sample)
{
    TAP(AllocationSampled, sample->object, sample->type, sample->bytes);
    DELIVER_TO(to & hub_listeners(thread->hub, EVENT_AllocationSampled), clr, AllocationSampled,
               callee->profiler->clr.AllocationSampled(env, sample))
}

profiler_set clr_object_references(struct hub_thread *thread, profiler_set walking,
                                   hl_address object, hl_class_id type, uint32_t count,
                                   const hl_address references[])
{
    profiler_set eager = 0;
    TAP(ObjectReferences, object, type, count);
    TAP_ARRAY(ObjectReferences, references, count);
    walking &= hub_listeners(thread->hub, EVENT_ObjectReferences);
    for (profiler_set each = walking; each;) {
        struct hub_env *visitor = &thread->envs[profiler_set_pop(&each)];
        visitor->visits++;
        /* The real runtime walks on for a profiler that leaves this callback empty. */
        if (!visitor->profiler->clr.ObjectReferences)
            eager |= profiler_bit(visitor->profiler);
    }
    DELIVER_TO(walking, clr, ObjectReferences,
               eager |= callee->profiler->clr.ObjectReferences(env, object, type, count, references)
                            ? profiler_bit(callee->profiler)
                            : 0)
    return eager;
}
