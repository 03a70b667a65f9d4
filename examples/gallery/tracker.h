/* A correct profiler for the CLR surface, written for plainness and not for speed. It follows every
 * object by its address:
 *
 *   - as a collection starts, it saves the bounds of the generations that are collected;
 *   - it copies every range, and changes nothing yet;
 *   - as the collection finishes, it looks each old address up once. An object in a range has
 *     moved with that range. Any other is dead if it lies in a saved bound, and untouched if not.
 */
#ifndef GALLERY_TRACKER_H
#define GALLERY_TRACKER_H

#include "gallery.h"

#include <stdatomic.h>

struct entry {
    hl_address address;
    hl_id id;
    hl_class_id type;
    uint64_t bytes;
    int note; /* for a profiler of the gallery to use; 0 at first */
};

struct range {
    hl_address from, to;
    uint64_t length;
};

struct tracker {
    pthread_mutex_t lock; /* allocations, and ranges, may come on several threads at once */
    LIST(struct entry) entries;
    LIST(struct range) ranges;
    LIST(struct hl_clr_bound) condemned;
    int oldest; /* of the generations that are being collected; 2 stands for all */
    hl_id last_id;
    LIST(uint64_t) notes; /* for a profiler of the gallery to use */

    /* The late tracker alone has these. */
    bool collecting;    /* from a Started to its Finished, or to the end of its pause */
    bool announced;     /* this pause's latest GCStart was that of a background collection */
    bool in_background; /* until that collection's ranges have been applied */
    atomic_bool has_late_ranges;
};

typedef bool entry_follower(struct hl_env *env, struct entry *entry);

void tracker_add_range(struct hl_env *env, struct range range);
void tracker_sort_ranges(struct tracker *self);
/* The last of the sorted ranges that starts at or before the address, or NULL. */
const struct range *tracker_range_before(const struct tracker *self, hl_address address);
bool tracker_is_condemned(const struct tracker *self, hl_address address);
/* NULL if it has no such entry. Good until the next allocation. */
struct entry *tracker_entry_at(struct tracker *self, hl_address address);

/* These two give the entry its new address, and return whether they could: the first if it is in a
 * range, and the second if it has survived in any way. */
bool tracker_move(const struct tracker *self, struct entry *entry);
bool tracker_follow(struct hl_env *env, struct entry *entry);
/* Reports and drops each entry that `follow` says has died. */
void tracker_settle(struct hl_env *env, entry_follower *follow);

hl_status tracker_create(struct hl_env *env);
hl_status tracker_initialize(struct hl_env *env);
void tracker_allocated(struct hl_env *env, hl_address object, hl_class_id type);
void tracker_started(struct hl_env *env, const bool collected[HL_CLR_GENERATIONS], bool induced);
void tracker_moved(struct hl_env *env, uint32_t count, const hl_address old_starts[],
                   const hl_address new_starts[], const uint64_t lengths[]);
void tracker_surviving(struct hl_env *env, uint32_t count, const hl_address starts[],
                       const uint64_t lengths[]);
void tracker_finished(struct hl_env *env);

hl_status tracker_list(struct hl_env *env, hl_tracked_visitor *visit, void *user);
hl_status tracker_find(struct hl_env *env, hl_address object, struct hl_tracked *found);
void tracker_destroy(struct hl_env *env);

#define TRACKER_PLUGIN(name, ...) TRACKER_PLUGIN_WITH(name, 0, __VA_ARGS__)

#define TRACKER_PLUGIN_WITH(name_, flags_, ...)                                \
    static const struct hl_clr_callbacks callbacks = {                         \
        .size = sizeof callbacks,                                              \
        .Initialize = tracker_initialize,                                      \
        .ObjectAllocated = tracker_allocated,                                  \
        .GarbageCollectionStarted = tracker_started,                           \
        .MovedReferences2 = tracker_moved,                                     \
        .SurvivingReferences2 = tracker_surviving,                             \
        .GarbageCollectionFinished = tracker_finished,                         \
        __VA_ARGS__,                                                           \
    };                                                                         \
    static const struct hl_strategy strategy = {                               \
        .size = sizeof strategy,                                               \
        .name = (name_),                                                       \
        .summary = "from the gallery of wrong profilers",                      \
        .answers = HL_ANSWERS_EXACT | HL_ANSWERS_IDENTITY | HL_ANSWERS_DEATHS, \
        .settings = (const struct hl_setting *const[]){&fixed_setting, NULL},  \
        .clr = &callbacks,                                                     \
        .destroy = tracker_destroy,                                            \
        .list = tracker_list,                                                  \
        .find_address = tracker_find,                                          \
        .flags = (flags_),                                                     \
    };                                                                         \
    HL_PLUGIN(strategy)

#endif
