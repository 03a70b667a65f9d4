/* What the three classic side tables share, so that they differ only in how they map an address to
 * an id. An id is a serial number above the number of the object's type and size, so one word says
 * everything about an object.
 *
 * Each counts as touched the entries and directory slots that a collection reads, and every entry
 * that it writes. */
#ifndef PROFILERS_BASELINES_BASELINE_H
#define PROFILERS_BASELINES_BASELINE_H

#include "profilers/common/kinds.h"
#include "profilers/common/range_log.h"
#include "profilers/common/support.h"

/* An id leaves its top bit clear. */
enum { KIND_BITS = 22, SERIAL_BITS = 41 };

struct entry {
    hl_address address;
    hl_id id;
};

/* Starts a strategy's per-thread state, which others read only while that thread is stopped. */
struct baseline_thread {
    struct baseline_thread *next;
    uint64_t serial, serial_limit;
    struct entry newborn; /* zero after a collection */
};

/* Starts a strategy's state. */
struct baseline {
    struct range_log log;
    struct kinds kinds;
    pthread_mutex_t lock; /* for the strategy's own use */
    size_t size, thread_size;
    _Atomic(struct baseline_thread *) threads;
    _Atomic uint64_t serials_taken;
};

/* The sizes are those of the strategy's two structs, which start as zeros. */
hl_status baseline_initialize(struct hl_env *env, size_t size, size_t thread_size);
void baseline_destroy(struct hl_env *env);

/* The slow paths of baseline_admit. Both return NULL, having stopped the profiler if need be. */
struct baseline_thread *baseline_take_serials(struct hl_env *env);
struct baseline_thread *baseline_refuse_kind(struct hl_env *env, uint32_t kind);

/* Gives a new object its id. Returns this thread's state, with `newborn` set for the strategy to
 * store, or NULL if the object is not to be tracked. */
static inline void *baseline_admit(struct hl_env *env, hl_address object, hl_class_id type)
{
    uint64_t bytes;
    if (!size_if_followed(env, object, &bytes))
        return NULL;
    struct baseline *baseline = env->profiler;
    uint32_t kind = kind_number(&baseline->kinds, (struct kind){type, bytes});
    if (kind >> KIND_BITS)
        return baseline_refuse_kind(env, kind);
    struct baseline_thread *thread = env->slot;
    if (!thread || thread->serial == thread->serial_limit)
        thread = baseline_take_serials(env);
    if (thread)
        thread->newborn = (struct entry){object, ++thread->serial << KIND_BITS | kind};
    return thread;
}

/* The whole of GarbageCollectionFinished. `apply` gets the closed log, and returns false if memory
 * ran out, after which the table need only be fit to destroy. */
void baseline_finish(struct hl_env *env, bool (*apply)(struct hl_env *env));

/* The whole of find_address. `id_at` gives 0 for an unknown address. It is not asked about this
 * thread's newborn, so no other thread is running. */
hl_status baseline_find(struct hl_env *env, hl_address object, struct hl_tracked *found,
                        hl_id (*id_at)(struct hl_env *env, hl_address object));

/* Passes over entries whose id is 0. */
void baseline_visit(struct hl_env *env, const struct entry *entries, size_t count,
                    hl_tracked_visitor *visit, void *user);

/* Defines the strategy from its file's initialize, destroy, object_allocated, apply, id_at and
 * list. */
#define BASELINE_STRATEGY(variable, its_name, its_summary)                                         \
    static void collection_finished(struct hl_env *env)                                            \
    {                                                                                              \
        baseline_finish(env, apply);                                                               \
    }                                                                                              \
    static hl_status find_address(struct hl_env *env, hl_address object, struct hl_tracked *found) \
    {                                                                                              \
        return baseline_find(env, object, found, id_at);                                           \
    }                                                                                              \
    static const struct hl_clr_callbacks callbacks = {                                             \
        .size = sizeof callbacks,                                                                  \
        .Initialize = initialize,                                                                  \
        .ObjectAllocated = object_allocated,                                                       \
        RANGE_LOG_CALLBACKS,                                                                       \
        .GarbageCollectionFinished = collection_finished,                                          \
    };                                                                                             \
    const struct hl_strategy variable = {                                                          \
        .size = sizeof(struct hl_strategy),                                                        \
        .name = (its_name),                                                                        \
        .summary = (its_summary),                                                                  \
        .answers = HL_ANSWERS_EXACT | HL_ANSWERS_IDENTITY | HL_ANSWERS_DEATHS | HL_ANSWERS_SHARE,  \
        .settings = range_settings,                                                                \
        .clr = &callbacks,                                                                         \
        .destroy = destroy,                                                                        \
        .list = list,                                                                              \
        .find_address = find_address,                                                              \
    }

#endif
