/* What the runtime is asked for.
 *
 * A background collection frees objects while the program allocates, and sends its ranges later. A
 * strategy that takes ranges, and does not declare that it handles these, needs background
 * collections off. The runtime turns them off for good if MONITOR_GC is set when Initialize
 * returns, so the agent sets it as a decoy, and drops it at the first module load, before there is
 * a heap to walk. DOTNET_gcConcurrent=0 would do the same, but child processes would inherit it. */
#include "adapters/clr/agent.h"
#include "base/error.h"

struct mask {
    uint32_t low, high;
};

/* `except` may be NULL. */
static struct mask wanted_by_profilers(const struct hub *hub, const struct hl_profiler *except)
{
    struct mask mask = {0};
    for (unsigned i = 0; i < hub->profiler_count; i++) {
        const struct hl_profiler *profiler = hub->profilers[i];
        if (profiler != except) {
            mask.low |= profiler->mask_low;
            mask.high |= profiler->mask_high;
        }
    }
    return mask;
}

/* Adds what the agent needs for itself. */
static hresult set_mask(struct clr_agent *agent, struct mask mask)
{
    const struct subscriptions *own = &agent->subscriptions;
    mask.low |= COR_PRF_MONITOR_MODULE_LOADS | HL_CLR_MONITOR_SUSPENDS;
    if (own->hooked)
        mask.low |= CALL_HOOK_FLAGS;
    if (own->decoy)
        mask.low |= HL_CLR_MONITOR_GC;
    mask.high |= HL_CLR_HIGH_BASIC_GC | HL_CLR_HIGH_MONITOR_EVENT_PIPE |
                 HL_CLR_HIGH_MONITOR_LARGEOBJECT_ALLOCATED;
    if (!agent->common.attached) /* The runtime would refuse it. */
        mask.high |= COR_PRF_HIGH_MONITOR_PINNEDOBJECT_ALLOCATED;
    return COM_CALL(SetEventMask2, agent->info, mask.low, mask.high & ~HL_CLR_HIGH_OBJECT_TAG);
}

hl_status subscriptions_set_mask(struct hl_env *env, uint32_t low, uint32_t high)
{
    struct clr_agent *agent = clr_agent_of(env);
    struct mask others = wanted_by_profilers(&agent->common.hub, hub_env_of(env)->profiler);
    if (high & HL_CLR_HIGH_MONITOR_TAG_FREE) {
        agent->subscriptions.tag_free_refused = true;
        return HL_UNSUPPORTED;
    }
    bool tag_word_is_taken = high & others.high & HL_CLR_HIGH_OBJECT_TAG;
    if (tag_word_is_taken)
        return HL_UNSUPPORTED;
    if (!agent->subscriptions.applied)
        return HL_OK;
    if ((low & HL_CLR_MONITOR_ENTERLEAVE) && !agent->subscriptions.hooked)
        return HL_UNSUPPORTED;
    return status_of(set_mask(agent, (struct mask){others.low | low, others.high | high}));
}

hl_status subscriptions_start_session(struct hl_env *env, uint64_t keywords,
                                      uint64_t sample_interval)
{
    struct clr_agent *agent = clr_agent_of(env);
    struct subscriptions *own = &agent->subscriptions;
    const struct hl_profiler *subject = agent->common.subject;
    /* The agent raises GCBulkNode from a walk of its own, so that keyword is not passed on. */
    keywords &= HL_CLR_KEYWORD_GC_RANGES | HL_CLR_KEYWORD_ALLOCATION_SAMPLING;
    if (keywords & HL_CLR_KEYWORD_ALLOCATION_SAMPLING) {
        /* Beside a census, samples only name sites, and ticks are good enough for that. */
        bool has_samples = agent->major_version >= FIRST_WITH_SAMPLES;
        bool may_tick = subject && (subject->strategy.answers & HL_ANSWERS_CENSUS);
        if (!(has_samples || may_tick) || sample_interval < COM_SAMPLE_INTERVAL) {
            own->sampling_refused = true;
            return HL_UNSUPPORTED;
        }
        agent->collections.ticks_are_samples = !has_samples;
        if (!has_samples)
            keywords &= ~HL_CLR_KEYWORD_ALLOCATION_SAMPLING;
    }
    if (own->applied)
        return keywords & ~own->keywords ? HL_FORBIDDEN : HL_OK;
    own->keywords |= keywords;
    return HL_OK;
}

static hresult start_session(struct clr_agent *agent)
{
    /* AllocationTick is a verbose event. It is needed if nothing else counts or samples. */
    bool counts = agent->collections.history.counts_each_object ||
                  (agent->subscriptions.keywords & HL_CLR_KEYWORD_ALLOCATION_SAMPLING);
    bool ticks = !counts || agent->collections.ticks_are_samples;
    const struct com_provider_config provider = {
        .name = COM_RUNTIME_PROVIDER,
        .keywords = agent->subscriptions.keywords | HL_CLR_KEYWORD_GC,
        .level = ticks ? COM_LEVEL_VERBOSE : COM_LEVEL_INFORMATIONAL,
    };
    uint64_t session = 0;
    hresult result = exit_watch(agent);
    if (!com_failed(result))
        result = COM_CALL(EventPipeStartSession, agent->info, 1, &provider, false, &session);
    agent->subscriptions.session = session;
    return result;
}

hl_status subscriptions_apply(struct clr_agent *agent, struct hl_error *error)
{
    struct mask wanted = wanted_by_profilers(&agent->common.hub, NULL);
    agent->subscriptions.decoy = ranges_come_as_events(agent) &&
                                 !(agent->common.subject->strategy.flags & HL_HANDLES_LATE_RANGES);
    agent->subscriptions.hooked = wanted.low & HL_CLR_MONITOR_ENTERLEAVE;
    agent->subscriptions.applied = true;
    if (recorder_takes_graphs(agent->common.recorder)) /* for the roots */
        agent->subscriptions.keywords |= HL_CLR_KEYWORD_GC_HEAP_DUMP;
    agent->collections.history.counts_each_object = wanted.low & HL_CLR_ENABLE_OBJECT_ALLOCATED;
    hresult result = set_mask(agent, wanted);
    if (com_failed(result))
        return FAIL(error, HL_UNSUPPORTED, ".NET refused the event mask (error 0x%08X)", result);
    result = agent->subscriptions.hooked ? calls_install_hooks(agent) : S_OK;
    if (com_failed(result))
        return FAIL(error, HL_UNSUPPORTED, ".NET refused the enter and leave hooks (error 0x%08X)",
                    result);
    result = start_session(agent);
    if (com_failed(result))
        return FAIL(error, HL_UNSUPPORTED, ".NET refused an EventPipe session (error 0x%08X)",
                    result);

    if (wanted.low & HL_CLR_MONITOR_GC)
        agent_note(&agent->common, "background GC was turned off, since .NET walks the heap only "
                                   "when every collection stops the program");
    else if (agent->subscriptions.decoy)
        agent_note(&agent->common, "background GC was turned off, since this strategy does not "
                                   "declare that it handles late ranges (HL_HANDLES_LATE_RANGES)");
    if (wanted.high & HL_CLR_HIGH_OBJECT_TAG)
        agent_note(&agent->common, "the header tag is unsupported by the runtime: it lives in the "
                                   "four unused bytes before each object's header");
    return HL_OK;
}

void subscriptions_drop_decoy(struct clr_agent *agent)
{
    /* If this fails, collections are slower and no less right. */
    if (atomic_exchange(&agent->subscriptions.decoy, false))
        set_mask(agent, wanted_by_profilers(&agent->common.hub, NULL));
}

void subscriptions_cancel(struct clr_agent *agent)
{
    struct subscriptions *own = &agent->subscriptions;
    const uint64_t sessions[] = {own->session, own->exit_session};
    for (size_t i = 0; i < COUNT_OF(sessions); i++)
        if (sessions[i])
            COM_CALL(EventPipeStopSession, agent->info, sessions[i]);
    COM_CALL(SetEventMask2, agent->info, 0, 0);
}
