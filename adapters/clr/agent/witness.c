/* The runtime's own truth, for `record --verify`. Every announced object gets a weak handle, which
 * the collector keeps up to date without a word about ranges. After each collection the handles say
 * where every object is, and the heap walk must agree with them. */
#include "adapters/clr/agent/agent.h"
#include "base/error.h"
#include "base/sort.h"

#include <inttypes.h>

/* Sizes come from the runtime itself, so that the backend's short cut is checked too. */
static void object_allocated(struct hl_env *env, hl_address address, hl_class_id type)
{
    struct clr_agent *agent = clr_agent_of(env);
    struct judged_object object = {.address = address, .type = type};
    hl_clr_handle weak;
    if (com_failed(COM_CALL(GetObjectSize2, agent->info, address, &object.bytes)) ||
        env->clr->CreateHandle(env, address, HL_CLR_HANDLE_WEAK, &weak) != HL_OK) {
        clr_agent_give_up(agent, "the runtime refused the verifier a size or a weak handle");
        return;
    }
    /* AllocationSampled tells only the space that an object takes. */
    if (!(agent->common.subject->mask_low & HL_CLR_MONITOR_OBJECT_ALLOCATED))
        object.bytes = round_up(object.bytes, 8);
    if (!verifier_birth(&agent->common.verifier, hub_env_of(env)->thread, object, false, weak))
        env->clr->DestroyHandle(env, weak);
}

struct check {
    struct hl_env *env;
    uint64_t walked;     /* entries that the walk met */
    hl_address unwalked; /* one that it did not */
};

static bool locate(void *user, struct witnessed *entry)
{
    struct check *check = user;
    struct hl_env *env = check->env;
    hl_address address = 0;
    env->clr->GetObjectIDFromHandle(env, entry->weak, &address);
    if (!address) {
        env->clr->DestroyHandle(env, entry->weak);
        return false;
    }
    const struct collections *now = &clr_agent_of(env)->collections;
    size_t up_to = vec_count_up_to(&now->walk, address);
    if (up_to > 0 && now->walk.items[up_to - 1] == address)
        check->walked++;
    else
        check->unwalked = address;
    entry->object.address = address;
    return true;
}

static void check_heap(struct hl_env *env)
{
    struct clr_agent *agent = clr_agent_of(env);
    struct verifier *verifier = &agent->common.verifier;
    if (!vec_sort(env->host->memory, &agent->collections.walk)) {
        clr_agent_give_up(agent, "the verifier ran out of memory");
        return;
    }
    struct check check = {.env = env};
    verifier_check(verifier, hub_env_of(env)->thread, locate, &check);
    if (check.unwalked) {
        struct hl_error finding;
        error_set(&finding,
                  "a weak handle points at 0x%" PRIx64 ", but the heap walk has no "
                  "object there",
                  check.unwalked);
        verifier_convict(verifier, finding.message);
    }
    /* Once the judging is over, new objects get no entry, announced or not. */
    struct verification totals;
    if (verifier_totals(verifier, &totals) && !totals.wrong &&
        agent->common.subject->stopped == HL_OK)
        verifier_set_unannounced(verifier, agent->collections.walk.count - check.walked);
}

static hl_status initialize(struct hl_env *env)
{
    return env->clr->SetEventMask2(
        env, HL_CLR_ENABLE_OBJECT_ALLOCATED | HL_CLR_MONITOR_OBJECT_ALLOCATED | HL_CLR_MONITOR_GC,
        0);
}

static const struct hl_clr_callbacks callbacks = {
    .size = sizeof callbacks,
    .Initialize = initialize,
    .ObjectAllocated = object_allocated,
    .GarbageCollectionFinished = check_heap,
};

const struct hl_strategy clr_witness = {
    .size = sizeof clr_witness,
    .name = "verifier",
    .summary = "a weak handle on every object, and the heap walk",
    .clr = &callbacks,
};
