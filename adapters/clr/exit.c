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
    WITH_AGENT();
    if (enabled || agent->common.finished || !agent->subscriptions.exit_session)
        return;
    /* An agent that is still arriving may not hear a collection end, and would hold up the exit. */
    if (!agent->deaf && agent_wants_last_census(&agent->common) &&
        !stop_requests_took_census(&agent->common))
        census_take_last(agent);
    finish(agent);
}

hresult exit_watch(struct clr_agent *agent)
{
    /* A provider cannot be deleted, so it serves every agent that the process will have. */
    static uint64_t id;
    const struct com_provider_config provider = {.name = u"heaplab-exit",
                                                 .level = COM_LEVEL_INFORMATIONAL};
    uint64_t session = 0;
    hresult result =
        id ? S_OK
           : COM_CALL(EventPipeCreateProvider2, agent->info, provider.name, session_changed, &id);
    if (!com_failed(result))
        result = COM_CALL(EventPipeStartSession, agent->info, 1, &provider, false, &session);
    agent->subscriptions.exit_session = session;
    return result;
}

hresult clr_agent_shutdown(struct com *self)
{
    (void)self;
    WITH_AGENT(S_OK);
    if (!agent->common.finished && agent_wants_last_census(&agent->common))
        agent_note(
            &agent->common,
            "no census was taken at exit, because .NET shut down before the agent could collect");
    finish(agent);
    return S_OK;
}
