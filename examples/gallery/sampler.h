/* A correct sampler for either surface, written for plainness and not for speed. A sample's id is
 * its place in one array. On JVMTI that id is the object's tag, and ObjectFree tells of its death.
 * On the CLR each sample has a weak handle, which is read after every collection. */
#ifndef GALLERY_SAMPLER_H
#define GALLERY_SAMPLER_H

#include "gallery.h"

struct sample {
    hl_class_id type;
    uint64_t bytes;
    double weight;
    bool dead;
    hl_clr_handle handle; /* on the CLR */
    hl_jobject reference; /* on JVMTI: a weak one, for a profiler of the gallery to use */
};

struct sampler {
    pthread_mutex_t lock; /* never held across a call into the runtime */
    LIST(struct sample) samples;
    /* For a profiler of the gallery to use. */
    LIST(hl_id) ids;
    hl_jobject reference;
    uint64_t number;
};

/* The chance that the runtime samples an object of this size. */
double sampler_chance(uint64_t bytes, uint64_t interval);

/* Each returns the new sample's id. */
hl_id sampler_add(struct hl_env *env, struct sample sample);
hl_id sampler_tag(struct hl_env *env, const struct hl_jvmti_sample *sample, double weight);

/* A copy, taken under the lock. False past the last id. */
bool sampler_get(struct sampler *self, hl_id id, struct sample *sample);
/* Takes it off the list, and does not yet report it. */
void sampler_forget(struct sampler *self, hl_id id);

hl_status sampler_start(struct hl_env *env);
void sampler_jvmti_sampled(struct hl_env *env, const struct hl_jvmti_sample *sample);
void sampler_freed(struct hl_env *env, uint64_t tag);
void sampler_clr_sampled(struct hl_env *env, const struct hl_clr_sample *sample);
void sampler_read_handles(struct hl_env *env);

hl_status sampler_list(struct hl_env *env, hl_tracked_visitor *visit, void *user);
hl_status sampler_find_address(struct hl_env *env, hl_address object, struct hl_tracked *found);
hl_status sampler_find_handle(struct hl_env *env, hl_jobject object, struct hl_tracked *found);
void sampler_destroy(struct hl_env *env);

extern const struct hl_setting interval_setting;

#define SAMPLER_STRATEGY(name_, surface, more_answers)                                             \
    static const struct hl_strategy strategy = {                                                   \
        .size = sizeof strategy,                                                                   \
        .name = (name_),                                                                           \
        .summary = "from the gallery of wrong profilers",                                          \
        .answers = HL_ANSWERS_ESTIMATE | HL_ANSWERS_IDENTITY | HL_ANSWERS_DEATHS | (more_answers), \
        .settings = (const struct hl_setting *const[]){&fixed_setting, &interval_setting, NULL},   \
        .surface = &callbacks,                                                                     \
        .destroy = sampler_destroy,                                                                \
        .list = sampler_list,                                                                      \
        .find_address = sampler_find_address,                                                      \
        .find_handle = sampler_find_handle,                                                        \
    };                                                                                             \
    HL_PLUGIN(strategy)

/* `more_answers` is HL_ANSWERS_BOUNDED for one that drops samples, and else 0. */
#define JVMTI_SAMPLER_PLUGIN(name_, more_answers, ...)   \
    static const struct hl_jvmti_callbacks callbacks = { \
        .size = sizeof callbacks,                        \
        .OnLoad = sampler_start,                         \
        .SampledObjectAlloc = sampler_jvmti_sampled,     \
        .ObjectFree = sampler_freed,                     \
        __VA_ARGS__,                                     \
    };                                                   \
    SAMPLER_STRATEGY(name_, jvmti, more_answers)

#define CLR_SAMPLER_PLUGIN(name_, ...)                     \
    static const struct hl_clr_callbacks callbacks = {     \
        .size = sizeof callbacks,                          \
        .Initialize = sampler_start,                       \
        .AllocationSampled = sampler_clr_sampled,          \
        .GarbageCollectionFinished = sampler_read_handles, \
        __VA_ARGS__,                                       \
    };                                                     \
    SAMPLER_STRATEGY(name_, clr, 0)

#endif
