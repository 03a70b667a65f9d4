/* The surface's two heap walks.
 *
 * HotSpot names an object's class only by the class's tag in the walking environment, where tags
 * belong to the profiler. So for the length of a walk each class carries a mark, and the profiler's
 * own tag for it is kept aside. The profiler never sees a mark, or a salt. */
#ifndef ADAPTERS_JVM_AGENT_WALKS_H
#define ADAPTERS_JVM_AGENT_WALKS_H

#include "adapters/jvm/agent/jvm.h"

hl_status walk_heap(struct hl_env *env, hl_jvmti_heap_visitor *visit, void *user);
hl_status walk_references(struct hl_env *env, hl_jobject from, hl_jvmti_reference_visitor *visit,
                          void *user);

#endif
