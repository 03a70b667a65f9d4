/* A runtime raises the CLR surface's events through these. Each goes to the profilers that
 * subscribed to it, in the order they were attached. */
#ifndef PROFAPI_CLR_EVENTS_H
#define PROFAPI_CLR_EVENTS_H

#include "profapi/hub.h"

void clr_shutdown(struct hub_thread *thread);
void clr_class_load_finished(struct hub_thread *thread, hl_class_id type);
void clr_class_unload_started(struct hub_thread *thread, hl_class_id type);
void clr_jit_compilation_started(struct hub_thread *thread, hl_function_id function);
void clr_jit_compilation_finished(struct hub_thread *thread, hl_function_id function);
void clr_thread_created(struct hub_thread *thread, uint64_t id);
void clr_thread_destroyed(struct hub_thread *thread, uint64_t id);
void clr_function_enter(struct hub_thread *thread, hl_function_id function);
void clr_function_leave(struct hub_thread *thread, hl_function_id function);
void clr_exception_thrown(struct hub_thread *thread, hl_address exception);
void clr_exception_unwind_function_enter(struct hub_thread *thread, hl_function_id function);
void clr_exception_unwind_function_leave(struct hub_thread *thread);
void clr_exception_catcher_enter(struct hub_thread *thread, hl_function_id function,
                                 hl_address exception);
void clr_runtime_suspend_started(struct hub_thread *thread, uint32_t reason);
void clr_runtime_suspend_finished(struct hub_thread *thread);
void clr_runtime_resume_started(struct hub_thread *thread);
void clr_runtime_resume_finished(struct hub_thread *thread);
void clr_garbage_collection_finished(struct hub_thread *thread);
void clr_objects_allocated_by_class(struct hub_thread *thread, uint32_t count,
                                    const hl_class_id types[], const uint32_t objects[]);
void clr_finalizeable_object_queued(struct hub_thread *thread, hl_address old_address);
void clr_surviving_references(struct hub_thread *thread, uint32_t count, const hl_address starts[],
                              const uint64_t lengths[]);
void clr_moved_references(struct hub_thread *thread, uint32_t count, const hl_address old_starts[],
                          const hl_address new_starts[], const uint64_t lengths[]);
void clr_root_references(struct hub_thread *thread, uint32_t count, const hl_address objects[],
                         const uint32_t kinds[], const uint32_t flags[], const uint64_t root_ids[]);
void clr_dependent_handles(struct hub_thread *thread, uint32_t count, const hl_address keys[],
                           const hl_address values[], const uint64_t root_ids[]);
void clr_gc_triggered(struct hub_thread *thread, uint32_t reason);
void clr_gc_start(struct hub_thread *thread, uint32_t number, uint32_t generation, uint32_t reason,
                  uint32_t type);
void clr_gc_end(struct hub_thread *thread, uint32_t number, uint32_t generation);
void clr_gc_bulk_surviving_object_ranges(struct hub_thread *thread, uint32_t count,
                                         const struct hl_clr_surviving_range ranges[]);
void clr_gc_bulk_moved_object_ranges(struct hub_thread *thread, uint32_t count,
                                     const struct hl_clr_moved_range ranges[]);
void clr_gc_heap_stats(struct hub_thread *thread, const struct hl_clr_heap_stats *stats);
void clr_garbage_collection_started(struct hub_thread *thread,
                                    const bool collected[HL_CLR_GENERATIONS], bool induced);

/* `large` adds those who asked for large objects only. */
void clr_object_allocated(struct hub_thread *thread, hl_address object, hl_class_id type,
                          bool large);

/* The same with no tap, for a runtime that cannot afford a call: gives the object to `listeners`.
 */
static inline void clr_announce(struct hub_thread *thread, profiler_set listeners,
                                hl_address object, hl_class_id type)
{
    for (struct hub_env *callee = thread->envs; listeners; callee++, listeners >>= 1) {
        if (!(listeners & 1) || !callee->object_allocated)
            continue;
        enum moment outer = callee->moment;
        callee->moment = (enum moment)MOMENT_OF_ObjectAllocated;
        callee->callbacks++;
        callee->object_allocated(&callee->public, object, type);
        callee->moment = outer;
    }
}

/* A runtime that samples for each profiler apart narrows `to`; others pass EVERY_PROFILER. */
void clr_allocation_sampled(struct hub_thread *thread, profiler_set to,
                            const struct hl_clr_sample *sample);

/* Start each walk with the event's listeners. Returns those that want the next object too. */
profiler_set clr_object_references(struct hub_thread *thread, profiler_set walking,
                                   hl_address object, hl_class_id type, uint32_t count,
                                   const hl_address references[]);

#endif
