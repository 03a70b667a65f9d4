/* The surface's two heap walks. The profiler never sees a mark (marks.h), or a salt. */
#ifndef ADAPTERS_JVM_WALKS_H
#define ADAPTERS_JVM_WALKS_H

#include "adapters/jvm/jvm.h"

hl_status walk_heap(struct hl_env *env, hl_jvmti_heap_visitor *visit, void *user);
hl_status walk_references(struct hl_env *env, hl_jobject from, hl_jvmti_reference_visitor *visit,
                          void *user);

#endif
