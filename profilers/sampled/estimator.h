/* The set of live samples, the same on both surfaces. A sample of s bytes, taken at a mean interval
 * of R, had the chance P = 1 - exp(-s / R), and stands for 1 / P objects.
 *
 * A sample keeps its slot for life, so a binding can name it by that number. */
#ifndef PROFILERS_SAMPLED_ESTIMATOR_H
#define PROFILERS_SAMPLED_ESTIMATOR_H

#include "base/map.h"
#include "base/random.h"
#include "base/vec.h"

#include <heaplab/clr.h>
#include <heaplab/jvmti.h>
#include <pthread.h>
#include <stdatomic.h>

struct sample {
    hl_id id; /* 0 in a free slot */
    hl_class_id type;
    uint64_t bytes;
    hl_function_id site;
    uint64_t birth;
    union {
        hl_clr_handle handle; /* on the CLR surface */
        size_t next_free;
    };
};

struct estimator {
    uint64_t interval;
    _Atomic uint64_t collections;

    pthread_mutex_t lock; /* guards the rest; never held across a call into the runtime */
    VEC(struct sample) slots;
    size_t first_free; /* a slot + 1, or 0 */
    hl_id last_id;
    struct random thinning;
    struct map slot_at; /* on the CLR surface: address -> slot */
};

extern const struct hl_clr_callbacks sampled_clr_callbacks;
extern const struct hl_jvmti_callbacks sampled_jvmti_callbacks;
hl_status sampled_find_address(struct hl_env *env, hl_address object, struct hl_tracked *found);
hl_status sampled_find_handle(struct hl_env *env, hl_jobject object, struct hl_tracked *found);

/* Sets env->profiler. */
hl_status estimator_create(struct hl_env *env);

/* Stops the profiler because the runtime gave this status for its interval. */
hl_status estimator_refuse_interval(struct hl_env *env, hl_status status);

/* Whether to keep a sample that the runtime took at the interval `in_force`. If that is shorter
 * than ours, samples are thinned so that the two chances multiply to ours. */
bool estimator_wants(struct hl_env *env, uint64_t bytes, uint64_t in_force);

/* These three need the lock. `add` fills in the id and birth; it is false if memory ran out. */
bool estimator_add(struct hl_env *env, struct sample sample, size_t *slot);
hl_id estimator_remove(struct hl_env *env, size_t slot);
hl_status estimator_describe(const struct estimator *self, size_t slot, struct hl_tracked *tracked);

#endif
