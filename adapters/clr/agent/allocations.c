#include "adapters/clr/agent/allocations.h"

/* The layout is trusted only after the runtime has agreed with it SIZES_TO_COMPARE times, and never
 * if it once disagrees. Start-up alone allocates plain objects, strings and arrays. */
static void compare_size(struct clr_agent *agent, hl_address object, hl_class_id type,
                         uint64_t bytes)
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

/* Large, pinned and frozen objects come from elsewhere, and leave the context as it was. */
static bool is_in_context(struct clr_agent *agent, hl_address object)
{
    struct hl_clr_bound bound;
    return !com_failed(COM_CALL(GetObjectGeneration, agent->info, object, &bound)) &&
           bound.generation == HL_CLR_GEN0;
}

void announce_carefully(struct clr_agent *agent, struct hub_thread *thread, hl_address object,
                        hl_class_id type)
{
    uint64_t bytes;
    if (com_failed(COM_CALL(GetObjectSize2, agent->info, object, &bytes))) {
        clr_agent_give_up(agent, ".NET would not tell the size of a new object");
        return;
    }
    compare_size(agent, object, type, bytes);
    thread->context_end = catch_up(agent, thread, thread->context_end, object);
    if (thread->context_end == object || is_in_context(agent, object))
        thread->context_end = object + round_up(bytes, 8);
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
    for (struct hub_thread *owner = first_thread(thread->hub); owner; owner = owner->next)
        owner->context_end = catch_up(agent, thread, owner->context_end, 0);
}

void forget_contexts(struct hub *hub, enum forgotten_contexts which)
{
    for (struct hub_thread *owner = first_thread(hub); owner; owner = owner->next)
        if (which == EVERY_CONTEXT || (owner->context_end && is_closed(owner->context_end)))
            owner->context_end = 0;
}
