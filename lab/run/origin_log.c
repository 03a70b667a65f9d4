/* The origin log's entries: made at each birth, and removed at each death. */
#include "lab/run/origin_log.h"

#include "base/sampling.h"

struct birth {
    hl_address address;
    hl_jobject handle;
    hl_class_id type;
    uint64_t bytes, interval;
};

/* These go by what it asked for, since under vm.attach nobody is listening yet. */
static bool wants_every_object(const struct hl_profiler *profiler)
{
    return profiler->mask_low & HL_CLR_MONITOR_OBJECT_ALLOCATED;
}

static bool wants_clr_samples(const struct hl_profiler *profiler)
{
    return profiler->keywords & HL_CLR_KEYWORD_ALLOCATION_SAMPLING;
}

static bool wants_event(const struct hl_profiler *profiler, unsigned jvmti_event)
{
    return profiler->jvmti_events >> (jvmti_event - HL_JVMTI_VM_INIT) & 1;
}

static uint32_t take_stack(struct hl_env *env)
{
    struct origin_log *log = env->profiler;
    hl_function_id functions[MAX_STACK_DEPTH];
    uint32_t depth, stack = 0;
    if ((log->needs & NEEDS_STACKS) &&
        stack_snapshot(env, MAX_STACK_DEPTH, &depth, functions) == HL_OK)
        log->out_of_memory |=
            !stack_intern(&system_allocator, &log->stacks, functions, depth, &stack);
    return stack;
}

/* The class is named now, since its id may be another's by the time of the report. */
static void count_allocated(struct origin_log *log, const struct birth *birth, uint32_t stack)
{
    uint32_t type = origin_log_type(log, birth->type);
    size_t row;
    if (!row_for(&log->allocated_rows, (uint64_t)type << 32 | stack, &row) ||
        !vec_extend(&system_allocator, &log->allocated, row + 1)) {
        log->out_of_memory = true;
        return;
    }
    struct allocated *sum = &log->allocated.items[row];
    sum->type = type;
    sum->stack = stack;
    tally_add(&sum->tally,
              &(struct hl_tracked){.bytes = birth->bytes,
                                   .weight = 1 / sampling_chance(birth->bytes, birth->interval)});
}

/* True if the subject tracks it. */
static bool note_birth(struct hl_env *env, struct birth birth)
{
    struct origin_log *log = env->profiler;
    struct hl_profiler *subject = log->subject;
    struct hub_thread *thread = hub_env_of(env)->thread;
    struct hl_tracked found;
    bool tracked = (subject->host.share >= 1 || thread->envs[subject->index].chose) &&
                   profiler_find(subject, thread, birth.address, birth.handle, &found) == HL_OK;
    if (log->needs & NEEDS_CLOCKS) {
        log->out_of_memory |=
            tracked && !map_put(&system_allocator, &log->clocks, found.id, log->clock);
        log->clock +=
            (uint64_t)((double)birth.bytes / sampling_chance(birth.bytes, birth.interval));
    }
    if (!tracked && !(log->needs & NEEDS_ALLOCATED))
        return false;
    uint32_t stack = take_stack(env);
    if (log->needs & NEEDS_ALLOCATED)
        count_allocated(log, &birth, stack);
    if (tracked)
        log->out_of_memory |=
            !map_put(&system_allocator, &log->origins, found.id, log->collections << 32 | stack);
    return tracked;
}

static void note_deaths(void *user, const hl_id *ids, size_t count)
{
    struct origin_log *log = user;
    for (size_t i = 0; i < count; i++) {
        map_remove(&log->origins, ids[i]);
        map_remove(&log->clocks, ids[i]);
    }
}

static void object_allocated(struct hl_env *env, hl_address object, hl_class_id type)
{
    struct birth birth = {.address = object, .type = type};
    env->clr->GetObjectSize2(env, object, &birth.bytes);
    note_birth(env, birth);
}

static void allocation_sampled(struct hl_env *env, const struct hl_clr_sample *sample)
{
    struct origin_log *log = env->profiler;
    hl_clr_handle handle;
    if (note_birth(env, (struct birth){sample->object, NULL, sample->type, sample->bytes,
                                       sample->interval}) &&
        (log->needs & NEEDS_GENERATIONS))
        log->out_of_memory |=
            env->clr->CreateHandle(env, sample->object, HL_CLR_HANDLE_WEAK, &handle) != HL_OK ||
            !vec_push(&system_allocator, &log->samples, handle);
}

/* The toy may stop a callback's calls for a collection. Looking on must not cause one. */
static void object_sampled(struct hl_env *env, const struct hl_jvmti_sample *sample)
{
    enum moment outside = hub_env_of(env)->moment;
    hub_env_of(env)->moment = MOMENT_IDLE;
    note_birth(env,
               (struct birth){0, sample->object, sample->type, sample->bytes, sample->interval});
    hub_env_of(env)->moment = outside;
}

/* A heap walk gives the generations of a strategy that hears of every object. */
static bool follows_births(const struct origin_log *log)
{
    return (log->needs & ~(unsigned)NEEDS_GENERATIONS) ||
           (log->needs && wants_clr_samples(log->subject));
}

static hl_status initialize(struct hl_env *env)
{
    const struct origin_log *log = client_adopt(env);
    const struct hl_profiler *subject = log->subject;
    uint32_t low = HL_CLR_ENABLE_STACK_SNAPSHOT;
    bool every = follows_births(log) && wants_every_object(subject);
    if (every)
        low |= HL_CLR_ENABLE_OBJECT_ALLOCATED | HL_CLR_MONITOR_OBJECT_ALLOCATED;
    TRY(env->clr->SetEventMask2(env, low, HL_CLR_HIGH_BASIC_GC | HL_CLR_HIGH_MONITOR_EVENT_PIPE));
    if (every || !follows_births(log) || !wants_clr_samples(subject))
        return HL_OK;
    return env->clr->EventPipeStartSession(env, HL_CLR_KEYWORD_ALLOCATION_SAMPLING,
                                           subject->sample_interval);
}

static hl_status on_load(struct hl_env *env)
{
    const struct origin_log *log = client_adopt(env);
    const struct hl_profiler *subject = log->subject;
    const struct hl_jvmti_functions *jvmti = env->jvmti;
    if (follows_births(log) && wants_event(subject, HL_JVMTI_CONTEXT_REFILL))
        return jvmti->SetEventNotificationMode(env, true, HL_JVMTI_CONTEXT_REFILL);
    if (!follows_births(log) || !wants_event(subject, HL_JVMTI_SAMPLED_OBJECT_ALLOC))
        return HL_OK;
    TRY(jvmti->AddCapabilities(env, HL_JVMTI_CAN_GENERATE_SAMPLED_OBJECT_ALLOC_EVENTS));
    TRY(jvmti->SetHeapSamplingInterval(env, (int32_t)subject->sample_interval));
    return jvmti->SetEventNotificationMode(env, true, HL_JVMTI_SAMPLED_OBJECT_ALLOC);
}

static const struct hl_clr_callbacks on_clr = {.size = sizeof on_clr,
                                               .Initialize = initialize,
                                               .ObjectAllocated = object_allocated,
                                               .AllocationSampled = allocation_sampled};
static const struct hl_jvmti_callbacks on_jvmti = {.size = sizeof on_jvmti,
                                                   .OnLoad = on_load,
                                                   .SampledObjectAlloc = object_sampled,
                                                   .ContextRefill = object_sampled};

hl_status origin_log_attach(struct origin_log *log, struct hl_profiler *subject, uint64_t seed,
                            struct hl_error *error)
{
    bool clr = subject->surface == SURFACE_CLR;
    const struct hl_strategy strategy = {
        .size = sizeof strategy,
        .name = subject->strategy.name, /* with the seed, this gives it the subject's samples */
        .settings = log->client.no_settings,
        .clr = clr ? &on_clr : NULL,
        .jvmti = clr ? NULL : &on_jvmti,
    };
    struct hl_profiler *self;
    log->subject = subject;
    subject->died = note_deaths;
    subject->died_user = log;
    TRY(hub_attach(subject->hub, &strategy, &subject->settings, seed, &self, error));
    log->env = &subject->hub->control->envs[self->index].public;
    return HL_OK;
}

struct pruning {
    const struct origin_log *log;
    struct map origins, clocks;
    bool out_of_memory;
};

static bool copy_entry(const struct map *from, struct map *to, hl_id id)
{
    const uint64_t *value = map_find(from, id);
    return !value || map_put(&system_allocator, to, id, *value);
}

static void keep_listed(void *user, const struct hl_tracked *object)
{
    struct pruning *pruning = user;
    pruning->out_of_memory |= !copy_entry(&pruning->log->origins, &pruning->origins, object->id) ||
                              !copy_entry(&pruning->log->clocks, &pruning->clocks, object->id);
}

static void replace_map(struct map *map, struct map *newer, bool is_whole)
{
    map_free(&system_allocator, is_whole ? map : newer);
    if (is_whole)
        *map = *newer;
}

/* A subject that reports no deaths would leave an entry for every object ever allocated. So each
 * time the entries have doubled, only those of the objects that it still lists are kept. */
static void forget_unlisted(struct origin_log *log)
{
    struct hl_profiler *subject = log->subject;
    if (log->origins.count <= 2 * log->origins_kept || subject->surface != SURFACE_CLR ||
        (subject->strategy.answers & (HL_ANSWERS_DEATHS | HL_ANSWERS_BOUNDED)))
        return;
    struct pruning pruning = {log};
    bool is_whole = profiler_list(subject, subject->hub->control, keep_listed, &pruning) == HL_OK &&
                    !pruning.out_of_memory;
    replace_map(&log->origins, &pruning.origins, is_whole);
    replace_map(&log->clocks, &pruning.clocks, is_whole);
    log->origins_kept = log->origins.count;
}

void origin_log_count_collection(struct origin_log *log)
{
    struct hl_env *env = log->env;
    log->collections++;
    forget_unlisted(log);
    if (log->samples.count <= 2 * log->samples_kept)
        return;
    log->samples_kept = 0;
    for (size_t i = 0; i < log->samples.count; i++) {
        hl_clr_handle handle = log->samples.items[i];
        hl_address address;
        if (env->clr->GetObjectIDFromHandle(env, handle, &address) == HL_OK && address)
            log->samples.items[log->samples_kept++] = handle;
        else
            env->clr->DestroyHandle(env, handle);
    }
    log->samples.count = log->samples_kept;
}

void origin_log_free(struct origin_log *log)
{
    map_free(&system_allocator, &log->origins);
    map_free(&system_allocator, &log->clocks);
    stack_table_free(&system_allocator, &log->stacks);
    vec_free(&system_allocator, &log->named);
    vec_free(&system_allocator, &log->allocated);
    map_free(&system_allocator, &log->allocated_rows);
    vec_free(&system_allocator, &log->samples);
}
