/* Feeds a roster with the runtime's samples, on either surface. */
#include "profilers/roster/bindings.h"

#include "base/sampling.h"

const struct hl_setting sample_interval_setting =
    HL_SETTING(BYTES, "sample.interval", "mean bytes between samples; 0 samples every object",
               .initial = 512 * KIB, .max = GIB);

hl_status sample_feed_start(struct hl_env *env)
{
    struct roster *roster = env->profiler;
    roster->interval = env->host->setting(env, &sample_interval_setting);
    if (env->jvmti) {
        TRY(subscribe_to_samples(env));
        return tags_subscribe(env);
    }
    uint32_t high = HL_CLR_HIGH_BASIC_GC | HL_CLR_HIGH_MONITOR_EVENT_PIPE;
    TRY(require(env, env->clr->SetEventMask2(env, HL_CLR_ENABLE_STACK_SNAPSHOT, high),
                "get collection events and EventPipe"));
    return require_interval(env, env->clr->EventPipeStartSession(
                                     env, HL_CLR_KEYWORD_ALLOCATION_SAMPLING, roster->interval));
}

/* If the runtime samples more often than we asked, its samples are thinned, so that the two chances
 * multiply to ours. */
static bool wants(struct hl_env *env, uint64_t bytes, uint64_t in_force)
{
    struct roster *roster = env->profiler;
    if (in_force == roster->interval)
        return true;
    if (in_force > roster->interval) {
        require_interval(env, HL_UNSUPPORTED);
        return false;
    }
    pthread_mutex_lock(&roster->lock);
    double draw = random_unit(&roster->random);
    pthread_mutex_unlock(&roster->lock);
    return draw * sampling_chance(bytes, in_force) <= sampling_chance(bytes, roster->interval);
}

void sample_feed_clr(struct hl_env *env, const struct hl_clr_sample *sample)
{
    if (wants(env, sample->bytes, sample->interval))
        handles_offer(env, sample->object, sample->type, sample->bytes);
}

void sample_feed_jvmti(struct hl_env *env, const struct hl_jvmti_sample *sample)
{
    if (wants(env, sample->bytes, sample->interval))
        tags_offer(env, sample);
}
