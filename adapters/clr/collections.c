#include "adapters/clr/agent.h"
#include "adapters/clr/allocations.h"
#include "profapi/census.h"

static bool is_collectors(uint32_t pause)
{
    return pause == HL_CLR_SUSPEND_FOR_GC || pause == HL_CLR_SUSPEND_FOR_GC_PREP;
}

/* Even a deaf agent keeps track of pauses. */
static void note_pause(uint32_t reason)
{
    WITH_AGENT();
    struct collections *now = &agent->collections;
    if (!reason && agent->deaf) {
        now->triggered = false;
        now->unheard_trigger = 0;
    }
    if (reason || agent->deaf)
        now->pause = reason;
}

hresult pause_starting(struct com *self, uint32_t reason)
{
    note_pause(reason);
    IN_CALLBACK(S_OK);
    clr_runtime_suspend_started(thread, reason);
    return S_OK;
}

/* The collector may take the threads' allocation contexts away in any pause of its own, even one
 * with no collection. This is the last moment at which their objects are sure to be in place. */
hresult pause_started(struct com *self)
{
    IN_CALLBACK(S_OK);
    if (agent->collections.pause == HL_CLR_SUSPEND_FOR_GC_PREP) {
        announce_stragglers(agent, thread);
        agent->collections.history.gen0_was_swept = true;
    }
    clr_runtime_suspend_finished(thread);
    return S_OK;
}

hresult pause_ending(struct com *self)
{
    note_pause(0);
    IN_CALLBACK(S_OK);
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
    return S_OK;
}

bool collection_heard_while_deaf(struct clr_agent *agent, const struct hub_thread *thread,
                                 uint32_t id, const uint8_t *payload, size_t size)
{
    uint32_t reason;
    if (id != GC_TRIGGERED || size < sizeof reason)
        return false;
    memcpy(&reason, payload, sizeof reason);
    agent->collections.unheard_trigger = thread->forcing ? 0 : reason + 1;
    return thread->forcing;
}

/* At the start of a full collection; see attach.c. Profilers are told a little late of what led up
 * to it, and not who asked. */
static void begin_to_listen(void)
{
    WITH_AGENT();
    const struct collections *now = &agent->collections;
    if (!agent->deaf || now->pause != HL_CLR_SUSPEND_FOR_GC ||
        !(now->triggered || now->unheard_trigger))
        return;
    struct hub_thread *thread = clr_agent_thread(agent);
    if (!thread)
        return;
    agent->deaf = false;
    thread->announcing_late = true;
    if (now->unheard_trigger)
        clr_gc_triggered(thread, now->unheard_trigger - 1);
    thread->announcing_late = false;
    clr_runtime_suspend_started(thread, HL_CLR_SUSPEND_FOR_GC);
    clr_runtime_suspend_finished(thread);
}

hresult collection_started(struct com *self, int32_t generations, const com_bool flags[],
                           uint32_t reason)
{
    if (generations > HL_CLR_GEN2 && flags[HL_CLR_GEN2])
        begin_to_listen();
    IN_CALLBACK(S_OK);
    bool collected[HL_CLR_GENERATIONS];
    for (int32_t generation = 0; generation < HL_CLR_GENERATIONS; generation++)
        collected[generation] = generation < generations && flags[generation];
    struct collections *now = &agent->collections;
    now->ends_in_census = collected[HL_CLR_GEN2] && agent->census.wanted;
    now->awaits_ranges = ranges_come_as_events(agent);
    announce_stragglers(agent, thread);
    forget_contexts(thread->hub, EVERY_CONTEXT);
    now->triggered = false;
    clr_garbage_collection_started(thread, collected, reason != 0);

    now->walking = hub_listeners(thread->hub, EVENT_ObjectReferences);
    now->keeps_walk = now->walking && (now->ends_in_census || agent->common.ground_truth);
    return S_OK;
}

/* Failure ends this collection's walk. */
hresult collection_walked(struct com *self, hl_address object, hl_class_id type, uint32_t count,
                          const hl_address references[])
{
    IN_CALLBACK(E_FAIL);
    struct collections *now = &agent->collections;
    if (now->keeps_walk && !vec_push(thread->hub->allocator, &now->walk, object)) {
        now->keeps_walk = false;
        agent_give_up(&agent->common, "the agent ran out of memory during a heap walk");
    }
    if (now->walking)
        now->walking = clr_object_references(thread, now->walking, object, type, count, references);
    return now->walking || now->keeps_walk ? S_OK : E_FAIL;
}

static void keep_address(void *user, hl_address object)
{
    struct clr_agent *agent = user;
    struct collections *now = &agent->collections;
    now->keeps_walk &= vec_push(agent->common.hub.allocator, &now->walk, object);
}

address_list *collection_heap(struct clr_agent *agent)
{
    struct collections *now = &agent->collections;
    if (!now->finishing || (now->background && !now->keeps_walk))
        return NULL;
    if (!now->keeps_walk) {
        now->walk.count = 0;
        now->keeps_walk = true;
        if (heap_walk(agent, keep_address, agent) != HL_OK)
            now->keeps_walk = false;
    }
    return now->keeps_walk ? &now->walk : NULL;
}

static void add_to_census(void *walk, hl_address object)
{
    hl_class_id type = class_from_layout(object);
    census_walk_add(walk, (struct hl_clr_node){object, type, size_from_layout(object, type)});
}

/* The runtime's own GCBulkNode events would list the same objects. But they come only from a
 * collection that was forced, and a census may have to wait for one of the program's. */
static void walk_for_census(struct clr_agent *agent, struct hub_thread *thread)
{
    struct census_walk walk = {thread};
    if (agent->collections.finishing && heap_walk(agent, add_to_census, &walk) == HL_OK)
        census_walk_flush(&walk);
    else
        agent_give_up(&agent->common,
                      "the recording ends here, because the heap could not be walked");
}

hresult collection_finished(struct com *self)
{
    IN_CALLBACK(S_OK);
    struct collections *now = &agent->collections;
    now->finishing = now->pause == HL_CLR_SUSPEND_FOR_GC;
    bool lacks_late_ranges = !now->finishing && !now->has_late_ranges;
    if (now->awaits_ranges || (lacks_late_ranges && ranges_come_as_events(agent)))
        agent_give_up(&agent->common,
                      "the recording ends here, because .NET stopped sending ranges");
    /* A collection of the program's sends no roots, and the forced one is about to follow. */
    bool has_roots = agent->graph.roots.count > 0;
    bool is_census =
        now->ends_in_census && !now->background && (has_roots || !agent->graph.expected);
    if (is_census)
        thread->hub->census = agent->common.censuses + 1;
    if (is_census && census_needs_walk(thread->hub))
        walk_for_census(agent, thread);
    clr_garbage_collection_finished(thread);
    if (is_census) {
        if (has_roots)
            graph_write(agent, thread);
        agent_census(&agent->common, thread);
        agent->census.wanted = false;
        thread->hub->census = 0;
    }
    now->ends_in_census = now->keeps_walk = now->finishing = false;
    vec_free(thread->hub->allocator, &now->walk);
    if (has_roots)
        vec_free(&system_allocator, &agent->graph.roots);
    return S_OK;
}
