/* Sessions that start and end while the program runs.
 *
 * The agent may arrive in the middle of a collection, or of a background one. So it passes nothing
 * on until a full collection starts, which no other overlaps. The first census sees that one does.
 *
 * It leaves by hiding itself from callbacks and waiting for those that are inside. The runtime
 * answers no call after RequestProfilerDetach, so every handle is destroyed before that. */
#include "adapters/clr/agent.h"
#include "base/error.h"

#include <unistd.h>

enum { POLL_MICROSECONDS = 1000 };

static atomic_uint callbacks_inside;

struct clr_agent *clr_agent_enter(void)
{
    callbacks_inside++;
    struct clr_agent *agent = loaded_agent;
    if (!agent)
        callbacks_inside--;
    return agent;
}

void clr_agent_leave(struct clr_agent *const *agent)
{
    if (*agent)
        callbacks_inside--;
}

hl_status attach_check_strategy(const struct clr_agent *agent, struct hl_error *error)
{
    const struct hl_profiler *subject = agent->common.subject;
    const struct hl_strategy *strategy = &subject->strategy;
    uint32_t only_at_start = HL_CLR_ENABLE_OBJECT_ALLOCATED | HL_CLR_MONITOR_ENTERLEAVE;
    bool needs_blocking =
        (subject->mask_low & HL_CLR_MONITOR_GC) ||
        (ranges_come_as_events(agent) && !(strategy->flags & HL_HANDLES_LATE_RANGES));
    if ((subject->mask_low & only_at_start) ||
        ((strategy->answers & HL_ANSWERS_IDENTITY) && !(strategy->answers & HL_ANSWERS_CENSUS)))
        return FAIL(
            error, HL_UNSUPPORTED,
            "%s must be loaded when the program starts; to attach, use --strategy side-census",
            strategy->name);
    if (needs_blocking)
        return FAIL(
            error, HL_UNSUPPORTED,
            "%s would turn background GC off for good; to attach, use --strategy side-census",
            strategy->name);
    return HL_OK;
}

static void release(struct clr_agent *agent)
{
    loaded_agent = NULL;
    if (agent->info)
        subscriptions_cancel(agent);
    while (callbacks_inside)
        usleep(POLL_MICROSECONDS);
    agent_finish(&agent->common);
    if (agent->has_thread_key)
        pthread_key_delete(agent->thread_key);
    for (struct hub_thread *thread = agent->common.hub.threads; thread; thread = thread->next)
        handlers_free(thread);
    if (agent->common.hub.allocator)
        vec_free(agent->common.hub.allocator, &agent->collections.walk);
    ground_truth_release(agent);
    graph_free(&agent->graph);
    clr_names_destroy(&agent->names);
    agent_release(&agent->common);
    memory_free(&system_allocator, agent, sizeof *agent);
}

void attach_end(void *user)
{
    struct com *info = ((struct clr_agent *)user)->info;
    release(user);
    COM_CALL(RequestProfilerDetach, info, 1);
}

hresult attach_begin(struct com *self, struct com *unknown, const void *data, uint32_t size)
{
    (void)self;
    const char *invitation = data;
    struct hl_error error;
    if (!size || invitation[size - 1])
        return E_INVALIDARG;
    struct clr_agent *agent = memory_zeroed(&system_allocator, sizeof *agent);
    if (!agent || !agent_accept(&agent->common, invitation)) {
        memory_free(&system_allocator, agent, sizeof *agent);
        return CORPROF_E_PROFILER_CANCEL_ACTIVATION;
    }
    agent->deaf = agent->entry_assembly_loaded = true;
    agent->collections.numbers_from_next = agent->collections.history.joined_late = true;
    if (clr_agent_start(agent, unknown, &error) != HL_OK) {
        agent_refuse(&agent->common, error.message);
        release(agent);
        return CORPROF_E_PROFILER_CANCEL_ACTIVATION;
    }
    COM_CALL(GetLOHObjectSizeThreshold, agent->info, &agent->large_object_bytes);
    return S_OK;
}

hresult attach_completed(struct com *self)
{
    (void)self;
    struct clr_agent *agent = loaded_agent;
    if (!agent_start_timer(&agent->common, census_take)) {
        agent_refuse(&agent->common, "the agent's thread could not start");
        attach_end(agent);
    }
    return S_OK;
}
