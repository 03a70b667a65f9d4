/* Three ways to have the runtime follow a roster's objects. Each `offer` takes a candidate from an
 * allocation callback, and each `find` is the strategy's answer. */
#ifndef PROFILERS_ROSTER_BINDINGS_H
#define PROFILERS_ROSTER_BINDINGS_H

#include "profilers/roster/roster.h"

/* CLR weak handles. Every one is read after every collection. */
void handles_offer(struct hl_env *env, hl_address object, hl_class_id type, uint64_t bytes);
void handles_collection_finished(struct hl_env *env);
hl_status handles_find(struct hl_env *env, hl_address object, struct hl_tracked *found);

/* JVMTI tags, which ObjectFree gives back. `subscribe` asks for that event and for pauses. */
hl_status tags_subscribe(struct hl_env *env);
void tags_offer(struct hl_env *env, const struct hl_jvmti_sample *sample);
void tags_object_free(struct hl_env *env, uint64_t tag);
hl_status tags_find(struct hl_env *env, hl_jobject object, struct hl_tracked *found);

/* JNI weak references, which give no notice. `sweep` looks for cleared ones if there has been a
 * collection since it last did; `list` leaves them out even before that. */
hl_status weak_references_subscribe(struct hl_env *env);
void weak_references_offer(struct hl_env *env, const struct hl_jvmti_sample *sample);
void weak_references_sweep(struct hl_env *env);
hl_status weak_references_list(struct hl_env *env, hl_tracked_visitor *visit, void *user);
hl_status weak_references_find(struct hl_env *env, hl_jobject object, struct hl_tracked *found);

/* For both JVMTI bindings. */
void count_pause(struct hl_env *env);
hl_status enable_event(struct hl_env *env, uint32_t capabilities, enum hl_jvmti_event event);
/* Asks for SampledObjectAlloc at the roster's interval. */
hl_status subscribe_to_samples(struct hl_env *env);
/* Stops the profiler, naming the interval, unless the runtime's answer to it was HL_OK. */
hl_status require_interval(struct hl_env *env, hl_status status);

/* sample_feed.c */
extern const struct hl_setting sample_interval_setting;

/* After roster_create: subscribes to samples at `sample.interval`. */
hl_status sample_feed_start(struct hl_env *env);

void sample_feed_clr(struct hl_env *env, const struct hl_clr_sample *sample);
void sample_feed_jvmti(struct hl_env *env, const struct hl_jvmti_sample *sample);

#define SAMPLE_FEED_CLR_CALLBACKS \
    .AllocationSampled = sample_feed_clr, .GarbageCollectionFinished = handles_collection_finished
#define SAMPLE_FEED_JVMTI_CALLBACKS                                                  \
    .SampledObjectAlloc = sample_feed_jvmti, .GarbageCollectionFinish = count_pause, \
    .ObjectFree = tags_object_free
#define SAMPLE_FEED_ANSWERS                                                       \
    .destroy = roster_destroy, .list = roster_list, .find_address = handles_find, \
    .find_handle = tags_find

enum {
    SAMPLES_ANSWER = HL_ANSWERS_IDENTITY | HL_ANSWERS_DEATHS | HL_ANSWERS_AGES | HL_ANSWERS_SITES
};

#endif
