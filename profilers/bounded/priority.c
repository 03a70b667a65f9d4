/* Priority sampling (Duffield, Lund and Thorup) behind the byte sampler, with deaths.
 *
 * A sample that stands for w bytes gets the priority w / u, with u uniform in (0, 1], and is kept
 * while that is above a threshold. When the queue overflows, the lowest is dropped and the
 * threshold rises to its priority. A kept sample then stands for max(w, threshold) bytes. The
 * threshold never falls, since what it turned away cannot be had back; the dead are simply deleted.
 */
#include "base/sampling.h"
#include "profilers/bounded/ranking.h"
#include "profilers/roster/bindings.h"

struct priority {
    struct ranking ranking; /* of slots */
    double threshold;
};

static struct priority *state_of(const struct hl_env *env)
{
    return ((const struct roster *)env->profiler)->rule_state;
}

static double bytes_stood_for(const struct hl_env *env, uint64_t bytes)
{
    const struct roster *roster = env->profiler;
    return (double)bytes / sampling_chance(bytes, roster->interval);
}

static double weight(const struct hl_env *env, uint64_t bytes)
{
    double own = bytes_stood_for(env, bytes), threshold = state_of(env)->threshold;
    return (own > threshold ? own : threshold) / (double)bytes;
}

static bool admit(struct hl_env *env, uint64_t bytes, uint32_t slot, uint32_t *evict)
{
    struct roster *roster = env->profiler;
    struct priority *self = state_of(env);
    double priority = bytes_stood_for(env, bytes) / random_unit(&roster->random);
    if (priority <= self->threshold)
        return false;
    ranking_push(env, &self->ranking, slot, priority);
    if (self->ranking.count <= self->ranking.bound)
        return true;
    uint32_t lowest = self->ranking.heap[0].item;
    self->threshold = ranking_remove(env, &self->ranking, lowest);
    if (lowest != slot)
        *evict = lowest;
    return lowest != slot;
}

static void died(struct hl_env *env, uint32_t slot)
{
    ranking_remove(env, &state_of(env)->ranking, slot);
}

static uint64_t resolution(struct hl_env *env)
{
    struct roster *roster = env->profiler;
    pthread_mutex_lock(&roster->lock);
    double threshold = state_of(env)->threshold;
    pthread_mutex_unlock(&roster->lock);
    return threshold < 0x1p62 ? (uint64_t)threshold : UINT64_C(1) << 62;
}

static void destroy(struct hl_env *env)
{
    struct priority *self = state_of(env);
    if (self)
        ranking_free(env, &self->ranking);
    memory_free(env->host->memory, self, sizeof *self);
}

static hl_status start(struct hl_env *env)
{
    static const struct roster_rule rule = {weight, admit, died, destroy, .keeps_origins = true};
    TRY(roster_create(env, &rule));
    struct roster *roster = env->profiler;
    struct priority *self = roster->rule_state = memory_zeroed(env->host->memory, sizeof *self);
    return self && ranking_init(env, &self->ranking) ? sample_feed_start(env) : out_of_memory(env);
}

static const struct hl_clr_callbacks on_clr = {
    .size = sizeof on_clr, .Initialize = start, SAMPLE_FEED_CLR_CALLBACKS};
static const struct hl_jvmti_callbacks on_jvmti = {
    .size = sizeof on_jvmti, .OnLoad = start, SAMPLE_FEED_JVMTI_CALLBACKS};
static const struct hl_setting *const settings[] = {&sample_interval_setting, &queue_size_setting,
                                                    NULL};

const struct hl_strategy priority_strategy = {
    .size = sizeof priority_strategy,
    .name = "priority",
    .summary = "a bounded queue of samples, like JFR's, but with unbiased weights",
    .answers = HL_ANSWERS_ESTIMATE | HL_ANSWERS_BOUNDED | SAMPLES_ANSWER,
    .settings = settings,
    .clr = &on_clr,
    .jvmti = &on_jvmti,
    SAMPLE_FEED_ANSWERS,
    .resolution = resolution,
};
