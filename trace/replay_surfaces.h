/* What replay's own files share. Tables kept for a profiler are charged to its runtime meter, and
 * are as large as the toy's, so that a strategy's price does not depend on where it ran. */
#ifndef TRACE_REPLAY_SURFACES_H
#define TRACE_REPLAY_SURFACES_H

#include "base/random.h"
#include "trace/replay.h"

enum { LARGE_OBJECT_BYTES = 85000 };

/* One bit for each of 64 entries. */
struct weak_marks {
    uint64_t in_use, cleared;
};

/* Weak references. A target is an address if the recording has ranges, or else a sample's number.
 */
struct weak_table {
    VEC(uint64_t) targets; /* in a free entry, the next free index + 1 */
    VEC(struct weak_marks) marks;
    size_t first_free, in_use;
};

/* False when memory runs out. */
bool weak_add(struct hl_profiler *owner, struct weak_table *table, uint64_t target, size_t *index);
bool weak_exists(const struct weak_table *table, size_t index);
void weak_remove(struct weak_table *table, size_t index);
void weak_clear(struct weak_table *table, size_t index);
/* The first entry from `index` on that is neither free nor cleared, or targets.count. */
size_t weak_next(const struct weak_table *table, size_t index);

struct guest {
    struct weak_table handles;

    /* JVMTI's tags: a weak reference and a value each, found by the sample's number. */
    struct weak_table tagged;
    VEC(uint64_t) tags;
    struct map tag_places;

    struct random gaps;
    uint64_t until_sample; /* bytes; 0 if the gap is yet to be drawn */
};

static inline struct guest *guest_of(struct hl_env *env)
{
    return hub_env_of(env)->profiler->runtime_data;
}

static inline struct replay *replay_of(struct hl_env *env)
{
    return hub_runtime_of(env);
}

extern const struct hub_backend replay_clr_backend, replay_jvmti_backend;
hl_status guest_attach(struct hl_profiler *profiler, struct hl_error *error);
void guest_detach(struct hl_profiler *profiler);
void guest_resubscribed(struct hl_profiler *profiler);

/* Keeps the reason, and has the value HL_UNSUPPORTED. */
#define REFUSE(env, ...) FAIL(&replay_of(env)->refusal, HL_UNSUPPORTED, __VA_ARGS__)

/* The queries that both surfaces share. */
hl_status replay_class_name(struct hl_env *env, hl_class_id type, const char **name);
hl_status replay_function_name(struct hl_env *env, hl_function_id function, const char **name);
hl_status replay_stack(struct hl_env *env, uint32_t capacity, uint32_t *count,
                       hl_function_id frames[]);
hl_status replay_refuse_collection(struct hl_env *env);
hl_status replay_check_interval(struct hl_env *env, uint64_t interval);
hl_status replay_check_captured(struct hl_env *env, uint32_t wanted);

/* A local reference is twice a sample's number, and a weak one twice its index, plus one. */
static inline hl_jobject local_reference(const struct derived_object *sample)
{
    return (hl_jobject)(uintptr_t)(sample->serial << 1); /* NOLINT(performance-no-int-to-ptr) */
}

/* Shows one record to the contract, and then to the profilers. */
hl_status replay_play(struct replay *replay, const struct record *record, struct hl_error *error);

/* The same for a record as it was read, which it may change, drop or add others to. */
hl_status replay_as_blocking(struct replay *replay, struct record *record, struct hl_error *error);

/* A background collection, in the terms of a blocking one. The caller frees both lists. */
struct sweep {
    VEC(struct hl_clr_bound) bounds;
    VEC(struct hl_clr_moved_range) survivors;
};

/* Call it when the replay has reached `span->marked`. */
hl_status sweep_foresee(struct replay *replay, const struct background_span *span,
                        struct sweep *sweep, struct hl_error *error);

/* From now on, GetGenerationBounds gives this edge's. */
hl_status replay_keep_bounds(struct replay *replay, const struct collection_edge *edge);

/* Each raises a record's events, once the contract has seen it. */
hl_status replay_clr_record(struct replay *replay, struct hub_thread *thread,
                            const struct record *record);
void replay_jvmti_record(struct replay *replay, struct hub_thread *thread,
                         const struct record *record);

/* Charges the tagger for the objects that are in the heap now. */
void replay_meter_tags(struct replay *replay);

/* Asks the judged strategy about the survivors of the latest collection, or about everything. */
void replay_judge(struct replay *replay, bool everything, bool all_deaths_shown);

#endif
