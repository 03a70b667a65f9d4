/* A runtime raises the JVMTI surface's events through these. Each goes to the profilers that
 * enabled it, in the order they were attached. Where there is a `to`, it narrows them further. */
#ifndef PROFAPI_JVMTI_EVENTS_H
#define PROFAPI_JVMTI_EVENTS_H

#include "profapi/hub.h"

void jvmti_vm_init(struct hub_thread *thread, profiler_set to);
void jvmti_vm_death(struct hub_thread *thread);
void jvmti_thread_start(struct hub_thread *thread);
void jvmti_thread_end(struct hub_thread *thread);
void jvmti_garbage_collection_start(struct hub_thread *thread);
void jvmti_garbage_collection_finish(struct hub_thread *thread);
void jvmti_sampled_object_alloc(struct hub_thread *thread, profiler_set to,
                                const struct hl_jvmti_sample *sample);
void jvmti_context_refill(struct hub_thread *thread, const struct hl_jvmti_sample *sample);
/* Tags are private, so this goes to their owner alone. */
void jvmti_object_free(struct hub_thread *thread, const struct hl_profiler *owner, uint64_t tag);
void jvmti_class_prepare(struct hub_thread *thread, hl_class_id type);
void jvmti_resource_exhausted(struct hub_thread *thread);
void jvmti_tick(struct hub_thread *thread);

#endif
