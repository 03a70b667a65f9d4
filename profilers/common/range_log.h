/* What one collection said, kept until it finishes: the bounds of the collected generations, and
 * every range. Ranges come unsorted and land on each other's sources, so none can be applied early.
 *
 * With the log closed, an object's fate follows from its old address alone. Inside a range, it
 * survived and moved with the range. Otherwise, inside a collected bound, it died. Otherwise, it
 * was not looked at. */
#ifndef PROFILERS_COMMON_RANGE_LOG_H
#define PROFILERS_COMMON_RANGE_LOG_H

#include "profilers/common/range_source.h"

#include <pthread.h>

struct span {
    hl_address start, end;
};

struct shifted_span {
    hl_address start, end;
    uint64_t shift; /* added to an address, modulo 2^64 */
};

struct range_log {
    pthread_mutex_t lock; /* taken once a batch: a server collector reports from many threads */
    bool open;
    unsigned oldest_collected; /* a generation */
    VEC(struct span) collected;
    VEC(struct shifted_span) ranges;
};

void range_log_init(struct range_log *log);
void range_log_destroy(struct range_log *log, struct hl_env *env);

/* Callbacks for a strategy whose state begins with its range log. */
void range_log_started(struct hl_env *env, const bool collected[HL_CLR_GENERATIONS], bool induced);
void range_log_moved(struct hl_env *env, uint32_t count, const hl_address old_starts[],
                     const hl_address new_starts[], const uint64_t lengths[]);
void range_log_surviving(struct hl_env *env, uint32_t count, const hl_address starts[],
                         const uint64_t lengths[]);
void range_log_bulk_moved(struct hl_env *env, uint32_t count,
                          const struct hl_clr_moved_range ranges[]);
void range_log_bulk_surviving(struct hl_env *env, uint32_t count,
                              const struct hl_clr_surviving_range ranges[]);

#define RANGE_LOG_CALLBACKS                                                                       \
    .GarbageCollectionStarted = range_log_started, .MovedReferences2 = range_log_moved,           \
    .SurvivingReferences2 = range_log_surviving, .GCBulkMovedObjectRanges = range_log_bulk_moved, \
    .GCBulkSurvivingObjectRanges = range_log_bulk_surviving

/* At GarbageCollectionFinished: sorts bounds and ranges by old address. False if there is nothing
 * to apply, because no collection had started or because the profiler had to stop. */
bool range_log_close(struct range_log *log, struct hl_env *env);

/* Gives the log's memory back until the next collection. */
void range_log_discard(struct range_log *log, struct hl_env *env);

#endif
