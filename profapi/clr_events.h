/* A runtime raises the CLR surface's events through these. Each goes to the profilers that
 * subscribed to it, in the order they were attached. */
#ifndef PROFAPI_CLR_EVENTS_H
#define PROFAPI_CLR_EVENTS_H

#include "profapi/hub.h"

CLR_EVENTS(AS_DECLARATION, LEAVE_OUT, LEAVE_OUT)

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

/* Call it for every dead object, with the tag that the profiler of this index gave it, or 0. A
 * listener is charged one visit either way. */
void clr_tagged_object_freed(struct hub_thread *thread, unsigned profiler, uint64_t tag);

#endif
