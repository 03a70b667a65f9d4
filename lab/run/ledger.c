/* The ledger's entries: made at each birth, and removed at each death. */
#include "lab/run/ledger.h"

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
    struct ledger *ledger = env->profiler;
    hl_function_id functions[MAX_STACK_DEPTH];
    uint32_t depth, stack = 0;
    if ((ledger->needs & NEEDS_STACKS) &&
        stack_snapshot(env, MAX_STACK_DEPTH, &depth, functions) == HL_OK)
        ledger->out_of_memory |=
            !stack_intern(&system_allocator, &ledger->stacks, functions, depth, &stack);
    return stack;
}

/* The class is named now, since its id may be another's by the time of the report. */
static void count_allocated(struct ledger *ledger, const struct birth *birth, uint32_t stack)
{
    uint32_t type = ledger_type(ledger, birth->type);
    size_t row;
    if (!row_for(&ledger->allocated_rows, (uint64_t)type << 32 | stack, &row) ||
        !vec_extend(&system_allocator, &ledger->allocated, row + 1)) {
        ledger->out_of_memory = true;
        return;
    }
    struct allocated *sum = &ledger->allocated.items[row];
    sum->type = type;
    sum->stack = stack;
    tally_add(&sum->tally,
              &(struct hl_tracked){.bytes = birth->bytes,
                                   .weight = 1 / sampling_chance(birth->bytes, birth->interval)});
}

/* True if the subject tracks it. */
static bool note_birth(struct hl_env *env, struct birth birth)
{
    struct ledger *ledger = env->profiler;
    struct hl_profiler *subject = ledger->subject;
    struct hub_thread *thread = hub_env_of(env)->thread;
    struct hl_tracked found;
    bool tracked = (subject->host.share >= 1 || thread->envs[subject->index].chose) &&
                   profiler_find(subject, thread, birth.address, birth.handle, &found) == HL_OK;
    if (ledger->needs & NEEDS_CLOCKS) {
        ledger->out_of_memory |=
            tracked && !map_put(&system_allocator, &ledger->clocks, found.id, ledger->clock);
        ledger->clock +=
            (uint64_t)((double)birth.bytes / sampling_chance(birth.bytes, birth.interval));
    }
    if (!tracked && !(ledger->needs & NEEDS_ALLOCATED))
        return false;
    uint32_t stack = take_stack(env);
    if (ledger->needs & NEEDS_ALLOCATED)
        count_allocated(ledger, &birth, stack);
    if (tracked)
        ledger->out_of_memory |= !map_put(&system_allocator, &ledger->origins, found.id,
                                          ledger->collections << 32 | stack);
    return tracked;
}

static void note_deaths(void *user, const hl_id *ids, size_t count)
{
    struct ledger *ledger = user;
    for (size_t i = 0; i < count; i++) {
        map_remove(&ledger->origins, ids[i]);
        map_remove(&ledger->clocks, ids[i]);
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
    struct ledger *ledger = env->profiler;
    hl_clr_handle handle;
    if (note_birth(env, (struct birth){sample->object, NULL, sample->type, sample->bytes,
                                       sample->interval}) &&
        (ledger->needs & NEEDS_GENERATIONS))
        ledger->out_of_memory |=
            env->clr->CreateHandle(env, sample->object, HL_CLR_HANDLE_WEAK, &handle) != HL_OK ||
            !vec_push(&system_allocator, &ledger->samples, handle);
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
static bool follows_births(const struct ledger *ledger)
{
    return (ledger->needs & ~(unsigned)NEEDS_GENERATIONS) ||
           (ledger->needs && wants_clr_samples(ledger->subject));
}

static hl_status initialize(struct hl_env *env)
{
    const struct ledger *ledger = client_adopt(env);
    const struct hl_profiler *subject = ledger->subject;
    uint32_t low = HL_CLR_ENABLE_STACK_SNAPSHOT;
    bool every = follows_births(ledger) && wants_every_object(subject);
    if (every)
        low |= HL_CLR_ENABLE_OBJECT_ALLOCATED | HL_CLR_MONITOR_OBJECT_ALLOCATED;
    TRY(env->clr->SetEventMask2(env, low, HL_CLR_HIGH_BASIC_GC | HL_CLR_HIGH_MONITOR_EVENT_PIPE));
    if (every || !follows_births(ledger) || !wants_clr_samples(subject))
        return HL_OK;
    return env->clr->EventPipeStartSession(env, HL_CLR_KEYWORD_ALLOCATION_SAMPLING,
                                           subject->sample_interval);
}

static hl_status on_load(struct hl_env *env)
{
    const struct ledger *ledger = client_adopt(env);
    const struct hl_profiler *subject = ledger->subject;
    const struct hl_jvmti_functions *jvmti = env->jvmti;
    if (follows_births(ledger) && wants_event(subject, HL_JVMTI_CONTEXT_REFILL))
        return jvmti->SetEventNotificationMode(env, true, HL_JVMTI_CONTEXT_REFILL);
    if (!follows_births(ledger) || !wants_event(subject, HL_JVMTI_SAMPLED_OBJECT_ALLOC))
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

hl_status ledger_attach(struct ledger *ledger, struct hl_profiler *subject, uint64_t seed,
                        struct hl_error *error)
{
    bool clr = subject->surface == SURFACE_CLR;
    const struct hl_strategy strategy = {
        .size = sizeof strategy,
        .name = subject->strategy.name, /* with the seed, this gives it the subject's samples */
        .settings = ledger->client.no_settings,
        .clr = clr ? &on_clr : NULL,
        .jvmti = clr ? NULL : &on_jvmti,
    };
    struct hl_profiler *self;
    ledger->subject = subject;
    subject->died = note_deaths;
    subject->died_user = ledger;
    TRY(hub_attach(subject->hub, &strategy, &subject->settings, seed, &self, error));
    ledger->env = &subject->hub->control->envs[self->index].public;
    return HL_OK;
}

void ledger_count_collection(struct ledger *ledger)
{
    struct hl_env *env = ledger->env;
    ledger->collections++;
    if (ledger->samples.count <= 2 * ledger->samples_kept)
        return;
    ledger->samples_kept = 0;
    for (size_t i = 0; i < ledger->samples.count; i++) {
        hl_clr_handle handle = ledger->samples.items[i];
        hl_address address;
        if (env->clr->GetObjectIDFromHandle(env, handle, &address) == HL_OK && address)
            ledger->samples.items[ledger->samples_kept++] = handle;
        else
            env->clr->DestroyHandle(env, handle);
    }
    ledger->samples.count = ledger->samples_kept;
}

void ledger_free(struct ledger *ledger)
{
    map_free(&system_allocator, &ledger->origins);
    map_free(&system_allocator, &ledger->clocks);
    stack_table_free(&system_allocator, &ledger->stacks);
    vec_free(&system_allocator, &ledger->named);
    vec_free(&system_allocator, &ledger->allocated);
    map_free(&system_allocator, &ledger->allocated_rows);
    vec_free(&system_allocator, &ledger->samples);
}
