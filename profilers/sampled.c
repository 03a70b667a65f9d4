/* Keeps every sample for as long as its object lives. One of s bytes, taken at a mean interval of
 * R, had the chance P = 1 - exp(-s / R), and stands for 1 / P objects. */
#include "base/sampling.h"
#include "profilers/roster/bindings.h"

static const char *const weightings[] = {"inverse", "max", NULL};
static const struct hl_setting weight_setting =
    HL_SETTING(CHOICE, "sample.weight",
               "sampled: weigh a sample by the inverse of its chance, or by max(size, interval), "
               "which is a classic mistake",
               .choices = weightings);

static double inverse_chance(const struct hl_env *env, uint64_t bytes)
{
    const struct roster *roster = env->profiler;
    return 1 / sampling_chance(bytes, roster->interval);
}

/* Right for tiny objects and for huge ones, and 37% too low for one as big as the interval. */
static double size_or_interval(const struct hl_env *env, uint64_t bytes)
{
    const struct roster *roster = env->profiler;
    return (double)max_u64(bytes, roster->interval) / (double)bytes;
}

static hl_status start(struct hl_env *env)
{
    static const struct roster_rule rules[] = {{.weight = inverse_chance, .keeps_origins = true},
                                               {.weight = size_or_interval, .keeps_origins = true}};
    TRY(roster_create(env, &rules[env->host->setting(env, &weight_setting)]));
    return sample_feed_start(env);
}

static const struct hl_clr_callbacks on_clr = {
    .size = sizeof on_clr, .Initialize = start, SAMPLE_FEED_CLR_CALLBACKS};
static const struct hl_jvmti_callbacks on_jvmti = {
    .size = sizeof on_jvmti, .OnLoad = start, SAMPLE_FEED_JVMTI_CALLBACKS};
static const struct hl_setting *const settings[] = {&sample_interval_setting, &weight_setting,
                                                    NULL};

const struct hl_strategy sampled_strategy = {
    .size = sizeof sampled_strategy,
    .name = "sampled",
    .summary = "tags only sampled objects, and weights each by the inverse of its chance",
    .answers = HL_ANSWERS_ESTIMATE | SAMPLES_ANSWER,
    .settings = settings,
    .clr = &on_clr,
    .jvmti = &on_jvmti,
    SAMPLE_FEED_ANSWERS,
};
