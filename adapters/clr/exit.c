/* The end of the process. The runtime closes EventPipe a little before it calls Shutdown, while the
 * program's other threads run on. A collection in between would lose its ranges, so the recording
 * has to end before that.
 *
 * The runtime closes sessions in the order in which they were opened. So the agent first opens one
 * that only listens to a provider of its own. When that provider is told that its session has
 * stopped, the process is ending, and the session that brings the ranges is still open. */
#include "adapters/clr/agent.h"

#include "profapi/clr_events.h"

static void finish(struct clr_agent *agent)
{
    struct hub_thread *thread = clr_agent_thread(agent);
    if (thread && !agent->common.finished)
        clr_shutdown(thread);
    agent_finish(&agent->common);
}

static void session_changed(const uint8_t *source, uint32_t enabled, uint8_t level,
                            uint64_t any_keywords, uint64_t all_keywords, void *filter, void *user)
{
    (void)source, (void)level, (void)any_keywords, (void)all_keywords, (void)filter, (void)user;
    if (enabled || loaded_agent->common.finished)
        return;
    if (agent_wants_last_census(&loaded_agent->common) &&
        !stop_requests_took_census(&loaded_agent->common))
        census_take_last(loaded_agent);
    finish(loaded_agent);
}

hresult exit_watch(struct clr_agent *agent)
{
    const struct com_provider_config provider = {.name = u"heaplab-exit",
                                                 .level = COM_LEVEL_INFORMATIONAL};
    uint64_t id;
    hresult result =
        COM_CALL(EventPipeCreateProvider2, agent->info, provider.name, session_changed, &id);
    return com_failed(result)
               ? result
               : COM_CALL(EventPipeStartSession, agent->info, 1, &provider, false, &id);
}

hresult clr_agent_shutdown(struct com *self)
{
    struct clr_agent *agent = (struct clr_agent *)self;
    if (!agent->common.finished && agent_wants_last_census(&agent->common))
        agent_note(&agent->common, "no census was taken at exit, because .NET gave no warning");
    finish(agent);
    return S_OK;
}
