#include "adapters/clr/allocations.h"

void compare_size(struct clr_agent *agent, hl_address object, hl_class_id type, uint64_t bytes)
{
    int32_t left = agent->sizes_to_compare;
    if (left <= 0)
        return;
    if (size_from_layout(object, type) == bytes)
        atomic_compare_exchange_strong(&agent->sizes_to_compare, &left, left - 1);
    else if (atomic_exchange(&agent->sizes_to_compare, -1) >= 0)
        agent_note(&agent->common, "this .NET lays objects out in an unknown way, so the agent is "
                                   "slower, and misses objects that the runtime does not announce");
}

/* Announces the objects from `at` on, short of `known`, and returns where they end. */
static hl_address catch_up(struct clr_agent *agent, struct hub_thread *thread, hl_address at,
                           hl_address known)
{
    if (!at || agent->sizes_to_compare < 0)
        return 0;
    for (hl_class_id type; at != known && (type = class_from_layout(at)) && !has_length(type);) {
        uint64_t bytes = size_from_layout(at, type);
        thread->announcing_late = true;
        announce(agent, thread, at, type, bytes);
        thread->announcing_late = false;
        at += round_up(bytes, 8);
    }
    return at;
}

/* Counting a context at a time keeps it off the path of each object. */
static void count_context(struct clr_agent *agent, struct hub_thread *owner)
{
    if (owner->context_end > owner->counted_end)
        agent->collections.history.counted_in_gen0 += owner->context_end - owner->counted_end;
    owner->counted_end = owner->context_end;
}

/* HL_CLR_GENERATIONS for a frozen object. */
static int32_t generation_of(struct clr_agent *agent, hl_address object, uint64_t bytes)
{
    struct hl_clr_bound bound;
    if (agent->large_object_bytes && bytes >= agent->large_object_bytes)
        return HL_CLR_LOH;
    return com_failed(COM_CALL(GetObjectGeneration, agent->info, object, &bound))
               ? HL_CLR_GENERATIONS
               : bound.generation;
}

void announce_carefully(struct clr_agent *agent, struct hub_thread *thread, hl_address object,
                        hl_class_id type)
{
    uint64_t bytes;
    if (com_failed(COM_CALL(GetObjectSize2, agent->info, object, &bytes))) {
        agent_give_up(&agent->common, ".NET did not report the size of a new object");
        return;
    }
    compare_size(agent, object, type, bytes);
    thread->context_end = catch_up(agent, thread, thread->context_end, object);
    /* Large, pinned and frozen objects come from elsewhere, and leave the context as it was. */
    int32_t generation =
        thread->context_end == object ? HL_CLR_GEN0 : generation_of(agent, object, bytes);
    if (generation == HL_CLR_GEN0) {
        count_context(agent, thread);
        thread->counted_end = object;
        thread->context_end = object + round_up(bytes, 8);
    }
    if (generation == HL_CLR_LOH || generation == HL_CLR_POH)
        agent->collections.history.counted_apart += round_up(bytes, 8);
    announce(agent, thread, object, type, bytes);
}

/* The unused rest of an open context is zero. */
static bool is_closed(hl_address context_end)
{
    hl_class_id type = class_from_layout(context_end);
    return type && has_length(type);
}

/* The list grows only at its head, and a thread that joins now has no context. */
static struct hub_thread *first_thread(struct hub *hub)
{
    pthread_mutex_lock(&hub->lock);
    struct hub_thread *first = hub->threads;
    pthread_mutex_unlock(&hub->lock);
    return first;
}

void announce_stragglers(struct clr_agent *agent, struct hub_thread *thread)
{
    for (struct hub_thread *owner = first_thread(thread->hub); owner; owner = owner->next) {
        owner->context_end = catch_up(agent, thread, owner->context_end, 0);
        count_context(agent, owner);
    }
}

void forget_contexts(struct hub *hub, enum forgotten_contexts which)
{
    for (struct hub_thread *owner = first_thread(hub); owner; owner = owner->next)
        if (which == EVERY_CONTEXT || (owner->context_end && is_closed(owner->context_end)))
            owner->context_end = 0;
}
