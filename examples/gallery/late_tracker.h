/* The tracker, with its ranges from EventPipe, which leaves background collections on. It is
 * correct because it also does these things:
 *
 *   - it learns from GCStart whether a Started is that of a background collection;
 *   - from then on, it drops any entry whose address a new or moved object takes;
 *   - as the program resumes after the late ranges, it drops every entry that is in none of them,
 *     unless its object is frozen. */
#ifndef GALLERY_LATE_TRACKER_H
#define GALLERY_LATE_TRACKER_H

#include "tracker.h"

/* Whether the entry has survived a young collection inside a background one. */
bool late_tracker_follow(struct hl_env *env, struct entry *entry);
/* Whether it has survived the background one, by the late ranges. */
bool late_tracker_follow_late(struct hl_env *env, struct entry *entry);
/* These two end a collection of each kind, if its ranges have come. */
void late_tracker_end_blocking(struct hl_env *env, entry_follower *follow);
void late_tracker_end_background(struct hl_env *env, entry_follower *follow);

hl_status late_tracker_initialize(struct hl_env *env);
void late_tracker_allocated(struct hl_env *env, hl_address object, hl_class_id type);
void late_tracker_started(struct hl_env *env, const bool collected[HL_CLR_GENERATIONS],
                          bool induced);
void late_tracker_numbered(struct hl_env *env, uint32_t number, uint32_t generation,
                           uint32_t reason, uint32_t type);
void late_tracker_moved(struct hl_env *env, uint32_t count,
                        const struct hl_clr_moved_range ranges[]);
void late_tracker_surviving(struct hl_env *env, uint32_t count,
                            const struct hl_clr_surviving_range ranges[]);
void late_tracker_finished(struct hl_env *env);
void late_tracker_resuming(struct hl_env *env);

#define LATE_TRACKER_PLUGIN(name, ...)                                                       \
    TRACKER_PLUGIN_WITH(name, HL_HANDLES_LATE_RANGES, .Initialize = late_tracker_initialize, \
                        .ObjectAllocated = late_tracker_allocated,                           \
                        .GarbageCollectionStarted = late_tracker_started,                    \
                        .GCStart = late_tracker_numbered,                                    \
                        .GCBulkMovedObjectRanges = late_tracker_moved,                       \
                        .GCBulkSurvivingObjectRanges = late_tracker_surviving,               \
                        .GarbageCollectionFinished = late_tracker_finished,                  \
                        .RuntimeResumeStarted = late_tracker_resuming, __VA_ARGS__)

#endif
