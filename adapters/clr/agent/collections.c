#include "adapters/clr/agent/allocations.h"
#include "adapters/clr/agent/subscriptions.h"
#include "profapi/clr_events.h"

enum { MOST_TRIES = 8 };

static void make_up_end(struct collections *now, struct hub_thread *thread)
{
    clr_gc_end(thread, now->number, now->generation);
    now->awaits_end = false;
}

/* Under server GC this is not the thread that asked. */
static void make_up_trigger(const struct collections *now, struct hub_thread *thread,
                            uint32_t reason)
{
    bool forcing = thread->forcing;
    thread->forcing |= now->forcing > 0;
    clr_gc_triggered(thread, reason);
    thread->forcing = forcing;
}

void collection_started(struct clr_agent *agent, struct hub_thread *thread,
                        const bool collected[HL_CLR_GENERATIONS], bool induced)
{
    struct collections *now = &agent->collections;
    if (now->awaits_end && now->event_pipe_may_close)
        make_up_end(now, thread);
    now->generation = (uint32_t)collected[HL_CLR_GEN1] + (uint32_t)collected[HL_CLR_GEN2];
    now->ends_in_census = induced && collected[HL_CLR_GEN2] && now->census_wanted;
    now->awaits_ranges = ranges_come_as_events(agent);
    bool may_close = now->event_pipe_may_close;
    now->ranges_are_made_up = may_close && ranges_come_as_events(agent);
    if (may_close)
        now->awaits_ranges = false;
    now->start_is_made_up = now->event_pipe_closed;

    uint32_t reason = induced ? HL_CLR_INDUCED : HL_CLR_ALLOC_SMALL;
    if (!atomic_exchange(&now->triggered, false) && may_close)
        make_up_trigger(now, thread, reason);
    announce_stragglers(agent, thread);
    clr_garbage_collection_started(thread, collected, induced);
    if (now->start_is_made_up)
        clr_gc_start(thread, ++now->number, now->generation, reason, HL_CLR_GC_BLOCKING);

    now->walking = hub_listeners(thread->hub, EVENT_ObjectReferences);
    now->keeps_walk = now->walking && (now->ends_in_census || agent->common.witness);
}

void collection_numbered(struct collections *collections, uint32_t number, uint32_t type)
{
    collections->number = number;
    collections->awaits_end = type == HL_CLR_GC_BLOCKING;
    if (type == HL_CLR_GC_BACKGROUND) {
        collections->ends_in_census = false;
        collections->background = number;
    }
}

static void make_up_ranges(struct hub_thread *thread, uint32_t count, const hl_address old_starts[],
                           const hl_address new_starts[], const uint64_t lengths[])
{
    if (new_starts) {
        struct hl_clr_moved_range moved[HL_CLR_BATCH];
        for (uint32_t i = 0; i < count; i++)
            moved[i] = (struct hl_clr_moved_range){old_starts[i], new_starts[i], lengths[i]};
        clr_gc_bulk_moved_object_ranges(thread, count, moved);
    } else {
        struct hl_clr_surviving_range surviving[HL_CLR_BATCH];
        for (uint32_t i = 0; i < count; i++)
            surviving[i] = (struct hl_clr_surviving_range){old_starts[i], lengths[i]};
        clr_gc_bulk_surviving_object_ranges(thread, count, surviving);
    }
}

void collection_ranges(struct clr_agent *agent, struct hub_thread *thread, uint32_t count,
                       const hl_address old_starts[], const hl_address new_starts[],
                       const uint64_t lengths[])
{
    for (uint32_t at = 0; at < count; at += HL_CLR_BATCH) {
        uint32_t batch = (uint32_t)min_u64(count - at, HL_CLR_BATCH);
        if (new_starts)
            clr_moved_references(thread, batch, old_starts + at, new_starts + at, lengths + at);
        else
            clr_surviving_references(thread, batch, old_starts + at, lengths + at);
        if (agent->collections.ranges_are_made_up)
            make_up_ranges(thread, batch, old_starts + at, new_starts ? new_starts + at : NULL,
                           lengths + at);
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

void collection_finished(struct clr_agent *agent, struct hub_thread *thread)
{
    struct collections *now = &agent->collections;
    if (now->awaits_ranges)
        clr_agent_give_up(agent, "the recording ends here, because .NET stopped sending ranges");
    clr_garbage_collection_finished(thread);
    if (now->start_is_made_up)
        make_up_end(now, thread);
    if (now->ends_in_census) {
        agent_census(&agent->common, thread);
        now->census_wanted = false;
    }
    now->ends_in_census = now->keeps_walk = now->start_is_made_up = false;
    vec_free(thread->hub->allocator, &now->walk);
}

static bool force_collection(struct clr_agent *agent, struct hub_thread *thread)
{
    thread->forcing = true;
    agent->collections.forcing++;
    hresult result = COM_CALL(ForceGC, agent->info);
    agent->collections.forcing--;
    thread->forcing = false;
    return !com_failed(result);
}

/* A strategy that hears of no collection can answer only by enumerating the heap, which takes a
 * suspension of the agent's own. */
static bool take_census_after_collection(struct clr_agent *agent, struct hub_thread *thread)
{
    if (!force_collection(agent, thread) || com_failed(COM_CALL(SuspendRuntime, agent->info)))
        return false;
    agent_census(&agent->common, thread);
    COM_CALL(ResumeRuntime, agent->info);
    return true;
}

bool collections_take_census(struct clr_agent *agent)
{
    struct hub_thread *thread = clr_agent_thread(agent);
    if (!thread)
        return false;
    const struct hl_profiler *subject = agent->common.subject;
    bool hears_of_collections =
        (subject->mask_low & HL_CLR_MONITOR_GC) || (subject->mask_high & HL_CLR_HIGH_BASIC_GC);
    if (subject->strategy.list && !hears_of_collections)
        return take_census_after_collection(agent, thread);
    /* ForceGC is content with a full collection that was already under way. */
    agent->collections.census_wanted = true;
    for (int tries = 0; tries < MOST_TRIES && agent->collections.census_wanted; tries++)
        force_collection(agent, thread);
    return !atomic_exchange(&agent->collections.census_wanted, false);
}
