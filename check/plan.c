/* Short programs come first, under each schedule in turn, so that the first failure is a simple
 * one. Then come random mixes of the schedules. */
#include "check/plan.h"

#include <heaplab/strategies.h>

static const size_t lengths[] = {16, 40, 80, 250};

/* The long programs give one collection more ranges and roots than fit in one callback. The last
 * also gives it more bounds than a small array holds. */
static const char many_bounds[] = "gc.heaps=64 gc.region=128k gc.context=256";
enum { MIXES = 60, LONG_PROGRAMS = 3, LONG_LENGTH = 5000, MOST_IN_A_MIX = 5, SMALL_INTERVAL = 64 };

static const struct hard_schedule plain = {"plain", "", "the toy's usual collector", true, true};
static const struct hard_schedule mixes = {
    "mixes", "", "several schedules at once, and small budgets", true, true};

/* A mix takes each of these now and then. */
static const char *const extras_for_mixes[] = {
    "gc.gen0=2k gc.gen1=2k gc.gen2=4k gc.context=256",
    "gc.gen0=16k gc.gen1=16k",
    "gc.every=5",
    "gc.context=64",
    "gc.region=128k",
};

/* The other ways in which a built-in strategy, or the host of a binary, can work. */
static const char *const variations[] = {
    "side.ranges=callbacks",  "sample.queue=4", "old-object.rule=old",      "old-object.rule=graal",
    "old-object.rule=shared", "jvm.dump_at=7",  "jvm.allocations_per_ms=1",
};

static size_t hard_count(void)
{
    size_t count = 0;
    while (hard_schedules[count].name)
        count++;
    return count;
}

const struct hard_schedule *plan_schedule(size_t index)
{
    size_t hard = hard_count();
    return index == 0          ? &plain
           : index <= hard     ? &hard_schedules[index - 1]
           : index == hard + 1 ? &mixes
                               : NULL;
}

static uint64_t singles(void)
{
    return COUNT_OF(lengths) * (hard_count() + 1);
}

uint64_t plan_length(const struct plan *plan)
{
    return 1 + plan->effort * (singles() + MIXES + LONG_PROGRAMS);
}

/* `assignment` may be a key alone. */
static bool declares(const struct hl_strategy *strategy, const char *assignment)
{
    size_t length = strcspn(assignment, "=");
    for (const struct hl_setting *const *each = strategy->settings; each && *each; each++)
        if (strncmp((*each)->key, assignment, length) == 0 && !(*each)->key[length])
            return true;
    return false;
}

static hl_status mix(struct settings *settings, struct random *random, struct hl_error *error)
{
    for (uint64_t left = random_between(random, 2, MOST_IN_A_MIX); left > 0; left--)
        TRY(settings_parse(settings, hard_schedules[random_below(random, hard_count())].settings,
                           error));
    for (size_t i = 0; i < COUNT_OF(extras_for_mixes); i++)
        if (random_one_in(random, 4))
            TRY(settings_parse(settings, extras_for_mixes[i], error));
    return HL_OK;
}

/* A strategy that can use either surface meets each schedule where it shows. */
static hl_status vary_strategy(const struct plan *plan, const struct hard_schedule *schedule,
                               struct settings *settings, struct random *random,
                               struct hl_error *error)
{
    const struct hl_strategy *strategy = plan->strategy;
    bool on_clr = schedule->for_clr && (!schedule->for_jvmti || random_one_in(random, 2));
    if (strategy->clr && strategy->jvmti)
        TRY(settings_assign(settings, on_clr ? "profiler.surface=clr" : "profiler.surface=jvmti",
                            error));
    if ((strategy->answers & HL_ANSWERS_SHARE) && random_one_in(random, 5))
        TRY(settings_assign(settings, "track.fraction=0.5", error));
    bool is_ours = hl_strategy_named(strategy->name) || plan->is_host;
    for (size_t i = 0; is_ours && i < COUNT_OF(variations); i++)
        if (declares(strategy, variations[i]) && random_one_in(random, 3))
            TRY(settings_assign(settings, variations[i], error));
    return HL_OK;
}

/* A short interval lets young objects be samples too, so it is used where it can be set. */
static uint64_t choose_interval(const struct plan *plan, struct settings *settings,
                                struct random *random)
{
    const struct setting_value *interval = settings_find(plan->given, "sample.interval");
    if (!declares(plan->strategy, interval->setting->key) || interval->assigned ||
        random_one_in(random, 5))
        return plan->interval;
    settings_set(settings, interval->setting, SMALL_INTERVAL);
    return SMALL_INTERVAL;
}

hl_status plan_case(const struct plan *plan, uint64_t number, struct check_case *test,
                    size_t *schedule, struct hl_error *error)
{
    struct random random = {mix64(random_stream(plan->seed, "check").state + number)};
    uint64_t place = number ? (number - 1) % (singles() + MIXES + LONG_PROGRAMS) : 0;
    bool single = place < singles(), is_long = place >= singles() + MIXES;
    size_t steps = number == 0 ? 4
                   : is_long
                       ? LONG_LENGTH
                       : lengths[single ? place / (hard_count() + 1) : place % COUNT_OF(lengths)];
    *schedule = is_long ? 0 : single ? place % (hard_count() + 1) : hard_count() + 1;

    struct settings *settings = &test->settings;
    *settings = *plan->given;
    TRY(settings_assign(settings, "referee.full=1", error));
    TRY(settings_parse(settings, plan_schedule(*schedule)->settings, error));
    if (settings_find(plan->given, "ranges.parallel")->value)
        TRY(settings_assign(settings, "ranges.threads=4", error));
    if (!single && !is_long)
        TRY(mix(settings, &random, error));
    if (place + 1 == singles() + MIXES + LONG_PROGRAMS)
        TRY(settings_parse(settings, many_bounds, error));
    TRY(vary_strategy(plan, plan_schedule(*schedule), settings, &random, error));
    uint64_t interval = number ? choose_interval(plan, settings, &random) : 0;
    /* A sampler's objects are as large as its interval, and no profiler can see inside them. */
    if (interval)
        TRY(settings_assign(settings, "gc.sparse=1", error));
    settings_restore_assigned(settings, plan->given);
    vm_settle_conflict(settings, plan->given);
    test->seed = random_between(&random, 1, 9999);
    return error_from_status(error, case_draw_program(test, &random, steps, interval));
}
