/* The profiler's event mask, and what the host asks of the surface to honour it. */
#include "hosts/clr/slots.h"

#define ALLOCATIONS (HL_CLR_ENABLE_OBJECT_ALLOCATED | HL_CLR_MONITOR_OBJECT_ALLOCATED)

/* The flags that only Initialize may change, such as COR_PRF_ENABLE_OBJECT_ALLOCATED. */
static const struct mask fixed = {0xEE98CC00, 0x8};
/* These leave out allocations and hooks. */
static const struct mask allowed_after_attach = {0x106502FE, 0xF6};

/* A recording may lack these, and the profiler still has objects to look at. The host announces
 * classes itself, so it needs their events only to hear of unloading. */
static const struct {
    uint32_t flag;
    const char *missed;
} dispensable[] = {
    {HL_CLR_MONITOR_CLASS_LOADS, NULL},
    {HL_CLR_MONITOR_THREADS, "COR_PRF_MONITOR_THREADS"},
    {HL_CLR_MONITOR_JIT_COMPILATION, "COR_PRF_MONITOR_JIT_COMPILATION"},
    {HL_CLR_MONITOR_EXCEPTIONS, "COR_PRF_MONITOR_EXCEPTIONS"},
    {HL_CLR_MONITOR_ENTERLEAVE, "COR_PRF_MONITOR_ENTERLEAVE"},
};

/* A recording refuses the walk to whoever would read its roots. */
static hl_status set_needed_mask(struct hl_env *env, struct mask mask)
{
    struct hl_clr_callbacks *callbacks = &profiler_of(env)->clr;
    hl_status status = env->clr->SetEventMask2(env, mask.low, mask.high);
    if (status != HL_UNSUPPORTED || !(mask.low & HL_CLR_MONITOR_GC))
        return status;
    callbacks->RootReferences2 = NULL;
    callbacks->ConditionalWeakTableElementReferences = NULL;
    callbacks->FinalizeableObjectQueued = NULL;
    callbacks->ObjectsAllocatedByClass = NULL;
    return env->clr->SetEventMask2(env, mask.low, mask.high);
}

static void add_dispensable(struct hl_env *env, struct mask mask)
{
    uint32_t wanted = clr_host.mask.low | HL_CLR_MONITOR_CLASS_LOADS | HL_CLR_MONITOR_THREADS;
    for (size_t i = 0; i < COUNT_OF(dispensable); i++) {
        uint32_t flag = dispensable[i].flag & wanted;
        if (flag && env->clr->SetEventMask2(env, mask.low | flag, mask.high) == HL_OK)
            mask.low |= flag;
        else if (wants(flag) && dispensable[i].missed)
            unavailable(env, dispensable[i].missed);
    }
}

static hl_status subscribe(struct hl_env *env)
{
    /* A birth is the first chance to complete an attach. */
    bool every_birth =
        (clr_host.mask.low & ALLOCATIONS) == ALLOCATIONS || wants_ticks() || clr_host.attaching;
    struct mask mask = {
        .low = HL_CLR_MONITOR_SUSPENDS | (every_birth ? ALLOCATIONS : 0) |
               (clr_host.mask.low & (HL_CLR_MONITOR_GC | HL_CLR_ENABLE_STACK_SNAPSHOT)),
        .high = HL_CLR_HIGH_BASIC_GC | HL_CLR_HIGH_MONITOR_EVENT_PIPE |
                (clr_host.mask.high & HL_CLR_HIGH_MONITOR_LARGEOBJECT_ALLOCATED),
    };
    if (wants_high(COR_PRF_HIGH_MONITOR_PINNEDOBJECT_ALLOCATED) &&
        wants_high(HL_CLR_HIGH_MONITOR_LARGEOBJECT_ALLOCATED))
        mask.low |= ALLOCATIONS;
    TRY(set_needed_mask(env, mask));
    add_dispensable(env, mask);

    /* Ranges add a pause to a background collection, so the host takes them only if it must. */
    uint64_t keywords = HL_CLR_KEYWORD_GC;
    bool takes_ranges = wants_keyword(HL_CLR_KEYWORD_GC_RANGES);
    clr_host.following |= takes_ranges || wants(HL_CLR_MONITOR_GC);
    if (takes_ranges || (clr_host.following && !wants(HL_CLR_MONITOR_GC)))
        keywords |= HL_CLR_KEYWORD_GC_RANGES;
    if (wants_keyword(HL_CLR_KEYWORD_ALLOCATION_SAMPLING))
        keywords |= HL_CLR_KEYWORD_ALLOCATION_SAMPLING;
    return env->clr->EventPipeStartSession(env, keywords, COM_SAMPLE_INTERVAL);
}

/* The profiler's request has been checked against the moment already, and the host's is its own.
 * The mirror needs all of a collection's ranges from one source, so a change waits for their end.
 */
hl_status resubscribe(struct hl_env *env)
{
    struct hub_env *caller = hub_env_of(env);
    enum moment moment = caller->moment;
    if ((clr_host.must_resubscribe = moment & (MOMENT_MARKED | MOMENT_IN_TRANSIT)))
        return HL_OK;
    caller->moment = MOMENT_STARTING;
    hl_status status = subscribe(env);
    caller->moment = moment;
    /* Background collections stay off even if the profiler has dropped MONITOR_GC since. */
    profiler_of(env)->may_monitor_gc = clr_host.may_monitor_gc;
    carry_on(env, status, NULL);
    return status;
}

/* A profiler that attaches may ask for more than it can have, to see what it gets. */
static hresult check_mask(struct call call, struct mask mask)
{
    bool is_initializing = clr_host.phase == PHASE_INITIALIZING;
    bool changes_fixed_flag = ((mask.low ^ clr_host.mask.low) & fixed.low) ||
                              ((mask.high ^ clr_host.mask.high) & fixed.high);
    if (clr_host.attached && changes_fixed_flag)
        return reject(call, E_FAIL);
    if (clr_host.attached &&
        ((mask.low & ~allowed_after_attach.low) || (mask.high & ~allowed_after_attach.high)))
        return reject(call, CORPROF_E_UNSUPPORTED_FOR_ATTACHING_PROFILER);
    if (is_initializing)
        return hooks_agree_with(mask.low) ? S_OK
                                          : forbid(call, CORPROF_E_INCONSISTENT_WITH_FLAGS,
                                                   "with a mask that does not match the kind of "
                                                   "enter and leave hooks that are set");
    if (changes_fixed_flag)
        return forbid(call, E_FAIL, "to change a flag that only Initialize may set");
    if (!(mask.low & ~clr_host.mask.low & HL_CLR_MONITOR_GC))
        return S_OK;
    REQUIRE(require_phase(call, PHASE_RUNNING));
    return clr_host.may_monitor_gc
               ? S_OK
               : forbid(call, CORPROF_E_CONCURRENT_GC_NOT_PROFILABLE,
                        "to add MONITOR_GC, which the profiler did not have when it started");
}

/* Background GC goes off when Initialize returns, but at once in InitializeForAttach. */
static hresult set_mask(struct call call, struct mask mask)
{
    REQUIRE(check_mask(call, mask));
    clr_host.mask = mask;
    if (clr_host.phase == PHASE_INITIALIZING)
        clr_host.may_monitor_gc =
            wants(HL_CLR_MONITOR_GC) || (clr_host.attached && clr_host.may_monitor_gc);
    return hresult_of(resubscribe(call.env));
}

hresult info_SetEventMask2(struct com *self, uint32_t low, uint32_t high)
{
    IN_SLOT(SetEventMask2);
    return set_mask(call, (struct mask){low, high});
}

hresult info_SetEventMask(struct com *self, uint32_t low)
{
    IN_SLOT(SetEventMask);
    return set_mask(call, (struct mask){low, 0});
}

hresult info_GetEventMask2(struct com *self, uint32_t *low, uint32_t *high)
{
    IN_SLOT(GetEventMask2);
    GIVE(low, clr_host.mask.low);
    GIVE(high, clr_host.mask.high);
    return low && high ? S_OK : reject(call, E_INVALIDARG);
}

hresult info_GetEventMask(struct com *self, uint32_t *low)
{
    return info_GetEventMask2(self, low, &(uint32_t){0});
}
