/* The runtime's own truth, for `record --verify`. Every announced object gets a weak handle, which
 * the collector keeps up to date without a word about ranges. After each collection the handles say
 * where every object is, and a walk of the heap must agree with them.
 *
 * Verifying leaves background collections on or off, as the strategy has them. While one runs, the
 * heap cannot be walked, and the strategy need not report its deaths until its ranges have come. */
#include "adapters/clr/agent.h"
#include "base/error.h"
#include "base/sort.h"

#include <inttypes.h>

/* Sizes come from the runtime itself, so that the backend's short cut is checked too. In a pause
 * that has no collection, the runtime does not answer. */
static hl_status read_size(struct hl_env *env, hl_address object, uint64_t *bytes)
{
    struct clr_agent *agent = clr_agent_of(env);
    if (agent->collections.pause == HL_CLR_SUSPEND_FOR_GC_PREP)
        return env->clr->GetObjectSize2(env, object, bytes);
    return status_of(COM_CALL(GetObjectSize2, agent->info, object, bytes));
}

static bool holds(const address_list *sorted, hl_address address, size_t *place)
{
    *place = vec_count_up_to(sorted, address) - 1;
    return *place != SIZE_MAX && sorted->items[*place] == address;
}

static void object_allocated(struct hl_env *env, hl_address address, hl_class_id type)
{
    struct clr_agent *agent = clr_agent_of(env);
    struct judged_object object = {.address = address, .type = type};
    hl_clr_handle weak;
    /* The JIT makes frozen objects even in a pause, and announces them after it. */
    if (holds(&agent->unannounced, address, &(size_t){0}))
        return;
    if (read_size(env, address, &object.bytes) != HL_OK ||
        env->clr->CreateHandle(env, address, HL_CLR_HANDLE_WEAK, &weak) != HL_OK) {
        agent_give_up(
            &agent->common,
            "the verifier could not get an object's size or a weak handle from the runtime");
        return;
    }
    /* AllocationSampled tells only the space that an object takes. */
    const struct hl_profiler *subject = agent->common.subject;
    if (!(subject->mask_low & HL_CLR_MONITOR_OBJECT_ALLOCATED) &&
        !(subject->strategy.answers & HL_ANSWERS_CENSUS))
        object.bytes = round_up(object.bytes, 8);
    if (!verifier_birth(&agent->common.verifier, hub_env_of(env)->thread, object, false, weak))
        env->clr->DestroyHandle(env, weak);
}

struct check {
    struct hl_env *env;
    address_list *heap;  /* NULL if it could not be walked */
    uint64_t walked;     /* entries that the walk met */
    hl_address unwalked; /* one that it did not */
    /* At a census of a strategy that gives ids then: which objects of the walk have an entry. */
    VEC(bool) entered;
    size_t next_unentered;
    bool failed; /* memory or handles ran out */
};

static void note_unannounced(struct check *check, hl_address address)
{
    struct hl_env *env = check->env;
    check->failed |= !vec_push(env->host->memory, &clr_agent_of(env)->unannounced, address);
}

static bool locate(void *user, struct verified_object *entry)
{
    struct check *check = user;
    struct hl_env *env = check->env;
    hl_address address = 0;
    env->clr->GetObjectIDFromHandle(env, entry->weak, &address);
    if (!address) {
        env->clr->DestroyHandle(env, entry->weak);
        return false;
    }
    size_t place;
    if (check->heap && holds(check->heap, address, &place)) {
        check->walked += !entry->unannounced;
        if (check->entered.count)
            check->entered.items[place] = true;
    } else if (check->heap) {
        check->unwalked = address;
    }
    if (entry->unannounced)
        note_unannounced(check, address);
    entry->object.address = address;
    return true;
}

static bool find_unannounced(void *user, struct verified_object *entry)
{
    struct check *check = user;
    struct hl_env *env = check->env;
    while (check->next_unentered < check->entered.count &&
           check->entered.items[check->next_unentered])
        check->next_unentered++;
    if (check->next_unentered == check->entered.count)
        return false;
    struct judged_object object = {.address = check->heap->items[check->next_unentered++]};
    hl_clr_handle weak;
    if (env->clr->GetClassFromObject(env, object.address, &object.type) != HL_OK ||
        read_size(env, object.address, &object.bytes) != HL_OK ||
        env->clr->CreateHandle(env, object.address, HL_CLR_HANDLE_WEAK, &weak) != HL_OK) {
        check->failed = true;
        return false;
    }
    *entry = (struct verified_object){object, weak, .unannounced = true};
    note_unannounced(check, object.address);
    return true;
}

static void check_heap(struct hl_env *env, bool deaths_may_lag)
{
    struct clr_agent *agent = clr_agent_of(env);
    struct verifier *verifier = &agent->common.verifier;
    struct check check = {.env = env, .heap = collection_heap(agent)};
    bool gives_ids =
        agent->common.hub.census && (agent->common.subject->strategy.answers & HL_ANSWERS_CENSUS);
    if (check.heap &&
        !(vec_sort(env->host->memory, check.heap) &&
          vec_extend(env->host->memory, &check.entered, gives_ids ? check.heap->count : 0))) {
        agent_give_up(&agent->common, "the verifier ran out of memory");
        return;
    }
    verifier->deaths_may_lag = deaths_may_lag;
    agent->unannounced.count = 0;
    verifier_check(verifier, hub_env_of(env)->thread, locate, find_unannounced, &check);
    vec_free(env->host->memory, &check.entered);
    if (check.failed || !vec_sort(env->host->memory, &agent->unannounced))
        agent_give_up(&agent->common, "the verifier ran out of memory");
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
    if (check.heap && verifier_totals(verifier, &totals) && !totals.wrong &&
        agent->common.subject->stopped == HL_OK)
        verifier_set_unannounced(verifier, check.heap->count - check.walked);
}

/* A background collection finishes while the program runs, when nothing can be checked. */
static void collection_finishes(struct hl_env *env)
{
    const struct collections *now = &clr_agent_of(env)->collections;
    if (now->finishing)
        check_heap(env, now->background && !now->has_late_ranges);
}

static void program_resumes(struct hl_env *env)
{
    const struct collections *now = &clr_agent_of(env)->collections;
    if (now->pause == HL_CLR_SUSPEND_FOR_GC_PREP && now->background && now->has_late_ranges)
        check_heap(env, false);
}

/* The runtime's own walk is used if the strategy has asked for it anyway. An attached agent is told
 * of no allocations, so it enters each object at its first census. */
static hl_status initialize(struct hl_env *env)
{
    const struct clr_agent *agent = clr_agent_of(env);
    uint32_t low = HL_CLR_MONITOR_SUSPENDS | (agent->common.subject->mask_low & HL_CLR_MONITOR_GC);
    if (!agent->common.attached)
        low |= HL_CLR_ENABLE_OBJECT_ALLOCATED | HL_CLR_MONITOR_OBJECT_ALLOCATED;
    return env->clr->SetEventMask2(env, low, HL_CLR_HIGH_BASIC_GC);
}

void ground_truth_release(struct clr_agent *agent)
{
    const struct verifier *verifier = &agent->common.verifier;
    for (size_t i = 0; i < verifier->objects.count; i++)
        COM_CALL(DestroyHandle, agent->info, verifier->objects.items[i].weak);
    if (agent->common.ground_truth)
        vec_free(agent->common.ground_truth->host.memory, &agent->unannounced);
}

static const struct hl_clr_callbacks callbacks = {
    .size = sizeof callbacks,
    .Initialize = initialize,
    .ObjectAllocated = object_allocated,
    .RuntimeResumeStarted = program_resumes,
    .GarbageCollectionFinished = collection_finishes,
};

const struct hl_strategy clr_ground_truth = {
    .size = sizeof clr_ground_truth,
    .name = "verifier",
    .summary = "a weak handle on every object, and the heap walk",
    .clr = &callbacks,
};
