#include "profapi/hub.h"

#include "base/memory.h"
#include "profapi/guards.h"

#include <math.h>

enum { SURFACE_AUTO = SURFACE_CLR + 1 };
static const char *const surface_names[] = {"jvmti", "clr", "auto", NULL};

static const struct hl_setting surface_setting =
    HL_SETTING(CHOICE, "profiler.surface",
               "the surface for a strategy that can use both; auto is clr for exact strategies and "
               "jvmti for samplers",
               .initial = SURFACE_AUTO, .choices = surface_names);

static const struct hl_setting limit_setting =
    HL_SETTING(BYTES, "profiler.limit",
               "the most memory that a strategy may take, counting its own, its tags and the "
               "runtime's tables; 0 is no limit",
               .initial = 0);

static const struct hl_setting share_setting =
    HL_SETTING(FRACTION, "track.fraction", "the share of objects that exact strategies follow",
               .initial = HL_FRACTION_ONE, .min = 1);

static const char *const tag_widths[] = {"0", "8", NULL};
const struct hl_setting tag_bytes_setting =
    HL_SETTING(CHOICE, "tag.bytes",
               "the bytes that a header tag adds to each object; 0 uses a spare word of the "
               "header, as on .NET",
               .initial = TAG_IN_EXTRA_WORD, .choices = tag_widths);

const struct hl_setting *const profiler_settings[] = {&surface_setting, &limit_setting,
                                                      &share_setting, &tag_bytes_setting, NULL};

static void env_init(struct hub_thread *thread, struct hl_profiler *profiler)
{
    thread->envs[profiler->index] = (struct hub_env){
        .public = {.size = sizeof(struct hl_env),
                   .host = &profiler->host,
                   .clr = profiler->surface == SURFACE_CLR ? &clr_guards : NULL,
                   .jvmti = profiler->surface == SURFACE_JVMTI ? &jvmti_guards : NULL,
                   .profiler = profiler->state},
        .profiler = profiler,
        .thread = thread,
        .object_allocated = profiler->clr.ObjectAllocated,
        .moment = MOMENT_IDLE,
        .conduct = profiler->conduct,
        .choices = {mix64(profiler->host.seed + thread->number)},
    };
}

struct hub_thread *hub_thread_acquire(struct hub *hub, void *runtime_thread)
{
    pthread_mutex_lock(&hub->lock);
    struct hub_thread *thread = hub->idle;
    if (thread) {
        hub->idle = thread->next_idle;
    } else if ((thread = memory_zeroed(hub->allocator, sizeof *thread))) {
        thread->hub = hub;
        thread->number = hub->threads ? hub->threads->number + 1 : 0;
        thread->next = hub->threads;
        hub->threads = thread;
        for (unsigned i = 0; i < hub->profiler_count; i++)
            env_init(thread, hub->profilers[i]);
    }
    pthread_mutex_unlock(&hub->lock);
    if (thread) {
        thread->runtime_thread = runtime_thread;
        thread->tenants++;
    }
    return thread;
}

void hub_thread_release(struct hub_thread *thread)
{
    struct hub *hub = thread->hub;
    thread->runtime_thread = NULL;
    pthread_mutex_lock(&hub->lock);
    thread->next_idle = hub->idle;
    hub->idle = thread;
    pthread_mutex_unlock(&hub->lock);
}

void hub_charge_visits(struct hub_thread *thread, profiler_set profilers, uint64_t visits)
{
    while (profilers)
        thread->envs[profiler_set_pop(&profilers)].visits += visits;
}

static void listen(struct hl_profiler *profiler, enum event event, bool wanted)
{
    _Atomic profiler_set *listeners = &profiler->hub->listeners[event];
    if (wanted && !profiler->hub->muted && atomic_load(&profiler->stopped) == HL_OK)
        atomic_fetch_or(listeners, profiler_bit(profiler));
    else
        atomic_fetch_and(listeners, ~profiler_bit(profiler));
}

bool profiler_subscribes(const struct hl_profiler *profiler, enum event event)
{
#define ON_CLR (profiler->surface == SURFACE_CLR)
#define LOW(flag) (profiler->mask_low & HL_CLR_##flag)
#define HIGH(flag) (profiler->mask_high & HL_CLR_HIGH_##flag)
#define KEYWORD(keyword) \
    (HIGH(MONITOR_EVENT_PIPE) && (profiler->keywords & HL_CLR_KEYWORD_##keyword))
#define ENABLED(event) (profiler->jvmti_events >> (HL_JVMTI_##event - HL_JVMTI_VM_INIT) & 1)
#define AS_WISH(surface, Name, moment, subscription, ...) subscription,
    const bool wishes[] = {EVERY_EVENT(AS_WISH)};
    return wishes[event];
}

void hub_resubscribe(struct hl_profiler *profiler)
{
    for (enum event event = 0; event < EVENT_COUNT; event++)
        listen(profiler, event, profiler_subscribes(profiler, event));
    if (profiler->hub->backend->subscriptions_changed)
        profiler->hub->backend->subscriptions_changed(profiler);
}

void profiler_stop(struct hl_profiler *profiler, hl_status status, const char *reason)
{
    pthread_mutex_lock(&profiler->hub->lock);
    if (atomic_load(&profiler->stopped) == HL_OK) {
        error_set(&profiler->stop_reason, "%s", reason ? reason : hl_status_text(status));
        profiler->stopped_at = profiler->hub->allocations ? *profiler->hub->allocations : 0;
        atomic_store(&profiler->stopped, status == HL_OK ? HL_INVALID : status);
    }
    pthread_mutex_unlock(&profiler->hub->lock);
    /* The backend is not told: this may be a moment at which a real runtime cannot be called. */
    for (int event = 0; event < EVENT_COUNT; event++)
        listen(profiler, (enum event)event, false);
}

static uint64_t host_setting(struct hl_env *env, const struct hl_setting *setting)
{
    return settings_get(&profiler_of(env)->settings, setting);
}

static void host_died(struct hl_env *env, const hl_id *ids, size_t count)
{
    struct hl_profiler *profiler = profiler_of(env);
    hub_env_of(env)->deaths_reported += count;
    if (profiler->died)
        profiler->died(profiler->died_user, ids, count);
}

/* Sums stop growing at a size that has had many chances to be chosen. So threads write to them only
 * for rare sizes, and do not contend. */
static void pass_over(struct hl_profiler *profiler, uint64_t bytes)
{
    enum { ENOUGH_CHOICES = 16 };
    int size_class = SIZE_CLASSES - __builtin_clzll(max_u64(bytes, 2) - 1);
    _Atomic uint64_t *sum = &profiler->passed_over[size_class];
    if (atomic_load_explicit(sum, memory_order_relaxed) >= MANY_PASSED_OVER)
        return;
    uint64_t total = atomic_fetch_add(sum, bytes) + bytes;
    if ((double)total * profiler->host.share >= ldexp(ENOUGH_CHOICES, size_class))
        *sum = MANY_PASSED_OVER;
}

static bool host_chooses(struct hl_env *env)
{
    struct hub_env *caller = hub_env_of(env);
    caller->chose = random_unit(&caller->choices) <= env->host->share;
    if (!caller->chose)
        pass_over(caller->profiler, caller->thread->newborn_bytes);
    return caller->chose;
}

static hl_status host_stop(struct hl_env *env, hl_status status, const char *reason)
{
    profiler_stop(profiler_of(env), status, reason);
    return status;
}

static hl_status choose_surface(struct hl_profiler *profiler, struct hl_error *error)
{
    const struct hl_strategy *strategy = &profiler->strategy;
    bool clr = strategy->clr && profiler->hub->backend->clr;
    bool jvmti = strategy->jvmti && profiler->hub->backend->jvmti;
    if (!strategy->clr && !strategy->jvmti)
        return FAIL(error, HL_INVALID, "it has callbacks for neither surface");
    if ((strategy->clr && !strategy->clr->size) || (strategy->jvmti && !strategy->jvmti->size))
        return FAIL(error, HL_INVALID, "the size field of its callbacks is not set");
    if (!clr && !jvmti)
        return FAIL(error, HL_UNSUPPORTED, "%s",
                    strategy->clr
                        ? "it needs object addresses, which a JVM never shows"
                        : "it needs JVMTI's tags and events, which the CLR does not have");
    uint64_t wish = settings_get(&profiler->settings, &surface_setting);
    bool prefers_clr =
        wish == SURFACE_AUTO ? strategy->answers & HL_ANSWERS_EXACT : wish == SURFACE_CLR;
    if (clr && (!jvmti || prefers_clr)) {
        profiler->surface = SURFACE_CLR;
        copy_sized(&profiler->clr, sizeof profiler->clr, strategy->clr, strategy->clr->size);
    } else {
        profiler->surface = SURFACE_JVMTI;
        copy_sized(&profiler->jvmti, sizeof profiler->jvmti, strategy->jvmti,
                   strategy->jvmti->size);
    }
    return HL_OK;
}

uint64_t profiler_tag_width(const struct hl_profiler *profiler)
{
    bool is_extra = settings_get(&profiler->settings, &tag_bytes_setting) == TAG_IN_EXTRA_WORD;
    return is_extra ? sizeof(uint64_t) : 0;
}

void profiler_set_tag_bytes(struct hl_profiler *profiler, uint64_t bytes)
{
    uint64_t before = profiler->tags.bytes;
    if (profiler->stopped != HL_OK)
        return;
    if (bytes > before)
        meter_add(&profiler->tags, bytes - before);
    else
        meter_subtract(&profiler->tags, before - bytes);
}

static void stop_at_limit(void *user)
{
    struct hl_profiler *profiler = user;
    struct hl_error reason;
    error_set(&reason, "it reached profiler.limit=%s",
              setting_format(&limit_setting, profiler->total.limit).text);
    profiler_stop(profiler, HL_LIMIT, reason.message);
}

/* The limit is for strategies, not for a recorder or verifier beside them, which answer nothing. */
static void set_limit(struct hl_profiler *profiler)
{
    profiler->total.limit =
        profiler->strategy.answers ? settings_get(&profiler->settings, &limit_setting) : 0;
    profiler->total.exceeded = stop_at_limit;
    profiler->total.user = profiler;
    if (profiler->total.limit)
        profiler->hub->limited |= profiler_bit(profiler);
}

static void equip(struct hl_profiler *profiler, uint64_t seed)
{
    const struct hl_allocator *allocator = profiler->hub->allocator;
    meter_init(&profiler->total, allocator, NULL);
    meter_init(&profiler->tags, allocator, &profiler->total);
    meter_init(&profiler->runtime, allocator, &profiler->total);
    meter_init(&profiler->own, allocator, &profiler->total);
    meter_init(&profiler->identity, allocator, &profiler->own);
    set_limit(profiler);
    profiler->sample_interval = 512 * KIB;
    profiler->host = (struct hl_host){
        .size = sizeof profiler->host,
        .memory = &profiler->own.allocator,
        .identity = &profiler->identity.allocator,
        .seed = random_stream(seed, profiler->strategy.name).state,
        .setting = host_setting,
        .died = host_died,
        .stop = host_stop,
        .share = 1,
        .chooses = host_chooses,
    };
    if (profiler->strategy.answers & HL_ANSWERS_SHARE)
        profiler->host.share =
            (double)settings_get(&profiler->settings, &share_setting) / (double)HL_FRACTION_ONE;
}

static hl_status initialize(struct hl_profiler *profiler, struct hl_error *error)
{
    struct hub *hub = profiler->hub;
    for (struct hub_thread *thread = hub->threads; thread; thread = thread->next)
        env_init(thread, profiler);

    struct hub_env *env = &hub->control->envs[profiler->index];
    hl_status (*start)(struct hl_env *) =
        profiler->surface == SURFACE_CLR ? profiler->clr.Initialize : profiler->jvmti.OnLoad;
    env->moment = MOMENT_STARTING;
    conduct_enter(env, profiler->surface == SURFACE_CLR ? "Initialize" : "OnLoad");
    hl_status status = start ? start(&env->public) : HL_OK;
    conduct_leave(env, NULL);
    env->moment = MOMENT_IDLE;
    profiler->state = env->public.profiler;
    if (status != HL_OK)
        profiler_stop(profiler, status, NULL);
    if (profiler->stopped != HL_OK)
        return FAIL(error, (hl_status)profiler->stopped, "%s", profiler->stop_reason.message);

    for (struct hub_thread *thread = hub->threads; thread; thread = thread->next)
        thread->envs[profiler->index].public.profiler = profiler->state;
    hub_resubscribe(profiler);
    return HL_OK;
}

static void detach_last(struct hub *hub)
{
    struct hl_profiler *profiler = hub->profilers[hub->profiler_count - 1];
    profiler_stop(profiler, HL_INVALID, "it was detached");
    struct hub_env *env = &hub->control->envs[profiler->index];
    conduct_enter(env, "destroy");
    if (profiler->state && profiler->strategy.destroy)
        profiler->strategy.destroy(&env->public);
    conduct_leave(env, NULL);
    if (profiler->conduct)
        conduct_close(profiler->conduct, profiler->surface == SURFACE_CLR, profiler->own.bytes);
    hub->watched &= ~profiler_bit(profiler);
    if (hub->backend->detach)
        hub->backend->detach(profiler);
    hub->profiler_count--;
    memory_free(hub->allocator, profiler, sizeof *profiler);
}

hl_status hub_attach(struct hub *hub, const struct hl_strategy *strategy,
                     const struct settings *settings, uint64_t seed, struct hl_profiler **attached,
                     struct hl_error *error)
{
    if (hub->profiler_count == HUB_MAX_PROFILERS)
        return FAIL(error, HL_LIMIT, "a runtime takes at most %d profilers", HUB_MAX_PROFILERS);
    if (strategy->size <= offsetof(struct hl_strategy, name) || !strategy->name)
        return FAIL(error, HL_INVALID, "a strategy must set its size and name");
    struct hl_profiler *profiler = memory_zeroed(hub->allocator, sizeof *profiler);
    if (!profiler)
        return error_from_status(error, HL_NO_MEMORY);
    copy_sized(&profiler->strategy, sizeof profiler->strategy, strategy, strategy->size);
    profiler->hub = hub;
    profiler->index = hub->profiler_count;
    profiler->settings = *settings;
    profiler->run_seed = seed;
    equip(profiler, seed);

    hl_status status = choose_surface(profiler, error);
    if (status == HL_OK && hub->backend->attach)
        status = hub->backend->attach(profiler, error);
    if (status != HL_OK) {
        memory_free(hub->allocator, profiler, sizeof *profiler);
        return status;
    }
    hub->profilers[hub->profiler_count++] = profiler;
    if ((profiler->conduct = hub->next_conduct))
        hub->watched |= profiler_bit(profiler);
    hub->next_conduct = NULL;
    status = initialize(profiler, error);
    if (status != HL_OK)
        detach_last(hub);
    else if (attached)
        *attached = profiler;
    return status;
}

hl_status hub_init(struct hub *hub, const struct hub_backend *backend, void *runtime,
                   const struct hl_allocator *allocator)
{
    *hub = (struct hub){.backend = backend, .runtime = runtime, .allocator = allocator};
    pthread_mutex_init(&hub->lock, NULL);
    hub->control = hub_thread_acquire(hub, NULL);
    return hub->control ? HL_OK : HL_NO_MEMORY;
}

void hub_destroy(struct hub *hub)
{
    while (hub->profiler_count > 0)
        detach_last(hub);
    for (struct hub_thread *thread = hub->threads, *next; thread; thread = next) {
        next = thread->next;
        memory_free(hub->allocator, thread, sizeof *thread);
    }
    pthread_mutex_destroy(&hub->lock);
}
