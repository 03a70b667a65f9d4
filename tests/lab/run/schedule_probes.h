/* Profilers that track nothing, and count the odd things that they see through the surface. */
#ifndef TESTS_LAB_RUN_SCHEDULE_PROBES_H
#define TESTS_LAB_RUN_SCHEDULE_PROBES_H

#include "profapi/hub.h"

enum sight {
    SMALL_OBJECTS_SWEPT,
    SWEPT_AND_COMPACTED,
    MANY_GEN0_BOUNDS,
    BOUND_PAST_ONE_REGION,
    MOVED_UPWARD,
    NEIGHBOURS_OUT_OF_ORDER,
    RANGE_CONTINUED_IN_NEXT_CALL,
    RANGES_FROM_TWO_THREADS,
    RANGE_PAST_4_GIB,
    DEMOTION,
    PINNED_HEAP_OBJECT,
    FROZEN_OBJECT_IN_NO_BOUND,
    PLAIN_OBJECT_QUEUED,
    CLASS_ID_RENAMED,
    HEAP_NOT_EMPTY_AT_FIRST,
    THREAD_ENDED,
    FINISHED_WITHOUT_STARTED,
    FREE_DURING_COLLECTION,
    ALL_FREES_AT_DEATH,
    COLLECTION_IN_CALLBACK,
    SIGHTS
};

/* With MONITOR_GC, with BASIC_GC alone, and on the other surface. */
extern const struct hl_strategy range_probe, basic_probe, jvmti_probe;

uint64_t probe_saw(const struct hl_profiler *probe, enum sight sight);

#endif
