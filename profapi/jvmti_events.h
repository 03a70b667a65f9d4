/* A runtime raises the JVMTI surface's events through these. Each goes to the profilers that
 * enabled it, in the order they were attached. Where there is a `to`, it narrows them further. */
#ifndef PROFAPI_JVMTI_EVENTS_H
#define PROFAPI_JVMTI_EVENTS_H

#include "profapi/hub.h"

JVMTI_EVENTS(AS_DECLARATION, LEAVE_OUT, LEAVE_OUT)

void jvmti_vm_init(struct hub_thread *thread, profiler_set to);
void jvmti_sampled_object_alloc(struct hub_thread *thread, profiler_set to,
                                const struct hl_jvmti_sample *sample);
/* Tags are private, so this goes to their owner alone. */
void jvmti_object_free(struct hub_thread *thread, const struct hl_profiler *owner, uint64_t tag);

#endif
