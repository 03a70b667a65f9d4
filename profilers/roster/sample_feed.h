/* Feeds a roster with the runtime's samples, on either surface. */
#ifndef PROFILERS_ROSTER_SAMPLE_FEED_H
#define PROFILERS_ROSTER_SAMPLE_FEED_H

#include "profilers/roster/bindings.h"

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
