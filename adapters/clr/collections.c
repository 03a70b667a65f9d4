#include "adapters/clr/agent.h"
#include "adapters/clr/allocations.h"
#include "profapi/clr_events.h"

static bool is_collectors(uint32_t pause)
{
    return pause == HL_CLR_SUSPEND_FOR_GC || pause == HL_CLR_SUSPEND_FOR_GC_PREP;
}

void pause_starting(struct clr_agent *agent, struct hub_thread *thread, uint32_t reason)
{
    agent->collections.pause = reason;
    clr_runtime_suspend_started(thread, reason);
}

/* The collector may take the threads' allocation contexts away in any pause of its own, even one
 * with no collection. This is the last moment at which their objects are sure to be in place. */
void pause_started(struct clr_agent *agent, struct hub_thread *thread)
{
    if (agent->collections.pause == HL_CLR_SUSPEND_FOR_GC_PREP) {
        announce_stragglers(agent, thread);
        agent->collections.history.gen0_was_swept = true;
    }
    clr_runtime_suspend_finished(thread);
}

void pause_ending(struct clr_agent *agent, struct hub_thread *thread)
{
    struct collections *now = &agent->collections;
    bool heaps_changed = now->pause == HL_CLR_SUSPEND_FOR_GC_PREP && !now->background;
    if (is_collectors(now->pause)) {
        forget_contexts(thread->hub, heaps_changed ? EVERY_CONTEXT : CLOSED_CONTEXTS);
        now->awaits_ranges = now->ends_in_census = false;
    }
    /* Only GC.TryStartNoGCRegion asks for a collection and goes away without one. */
    if (now->pause == HL_CLR_SUSPEND_FOR_GC && atomic_exchange(&now->triggered, false))
        agent->census.in_region = agent->census.uses_regions = true;
    clr_runtime_resume_started(thread);
    now->pause = 0;
}

void collection_started(struct clr_agent *agent, struct hub_thread *thread,
                        const bool collected[HL_CLR_GENERATIONS], bool induced)
{
    struct collections *now = &agent->collections;
    now->ends_in_census = collected[HL_CLR_GEN2] && agent->census.wanted;
    now->awaits_ranges = ranges_come_as_events(agent);
    announce_stragglers(agent, thread);
    forget_contexts(thread->hub, EVERY_CONTEXT);
    now->triggered = false;
    clr_garbage_collection_started(thread, collected, induced);

    now->walking = hub_listeners(thread->hub, EVENT_ObjectReferences);
    now->keeps_walk = now->walking && (now->ends_in_census || agent->common.ground_truth);
}

void collection_ranges(struct hub_thread *thread, uint32_t count, const hl_address old_starts[],
                       const hl_address new_starts[], const uint64_t lengths[])
{
    for (uint32_t at = 0; at < count; at += HL_CLR_BATCH) {
        uint32_t batch = (uint32_t)min_u64(count - at, HL_CLR_BATCH);
        if (new_starts)
            clr_moved_references(thread, batch, old_starts + at, new_starts + at, lengths + at);
        else
            clr_surviving_references(thread, batch, old_starts + at, lengths + at);
    }
}

bool collection_walked(struct clr_agent *agent, struct hub_thread *thread, hl_address object,
                       hl_class_id type, uint32_t count, const hl_address references[])
{
    struct collections *now = &agent->collections;
    if (now->keeps_walk && !vec_push(thread->hub->allocator, &now->walk, object)) {
        now->keeps_walk = false;
        clr_agent_give_up(agent, "the agent ran out of memory during a heap walk");
    }
    if (now->walking)
        now->walking = clr_object_references(thread, now->walking, object, type, count, references);
    return now->walking || now->keeps_walk;
}

address_list *collection_heap(struct clr_agent *agent)
{
    struct collections *now = &agent->collections;
    if (!now->finishing || (now->background && !now->keeps_walk))
        return NULL;
    if (!now->keeps_walk)
        now->keeps_walk = heap_walk(agent, &now->walk) == HL_OK;
    return now->keeps_walk ? &now->walk : NULL;
}

void collection_finished(struct clr_agent *agent, struct hub_thread *thread)
{
    struct collections *now = &agent->collections;
    now->finishing = now->pause == HL_CLR_SUSPEND_FOR_GC;
    bool lacks_late_ranges = !now->finishing && !now->has_late_ranges;
    if (now->awaits_ranges || (lacks_late_ranges && ranges_come_as_events(agent)))
        clr_agent_give_up(agent, "the recording ends here, because .NET stopped sending ranges");
    clr_garbage_collection_finished(thread);
    if (now->ends_in_census && !now->background) {
        agent_census(&agent->common, thread);
        agent->census.wanted = false;
    }
    now->ends_in_census = now->keeps_walk = now->finishing = false;
    vec_free(thread->hub->allocator, &now->walk);
}
