/* How the agent is loaded and started. */
#include "adapters/clr/agent.h"
#include "base/error.h"

#include <stdio.h>

struct clr_agent *_Atomic loaded_agent;

static void describe_runtime(struct clr_agent *agent, char *text, size_t size)
{
    uint16_t minor = 0, build = 0;
    COM_CALL(GetRuntimeInformation, agent->info, NULL, NULL, &agent->major_version, &minor, &build,
             NULL, 0, NULL, NULL);
    snprintf(text, size, ".NET %u.%u.%u", agent->major_version, minor, build);
}

static void explain_sampling(const struct clr_agent *agent, struct hl_error *error)
{
    if (agent->major_version < FIRST_WITH_SAMPLES && !agent->common.subject)
        error_append(error,
                     "; .NET %u does not sample allocations, so use .NET %d or the strategy "
                     "side-table",
                     agent->major_version, FIRST_WITH_SAMPLES);
    else
        error_append(error, "; .NET samples once in %d bytes, so set sample.interval=100k or more",
                     COM_SAMPLE_INTERVAL);
}

hl_status clr_agent_start(struct clr_agent *agent, struct com *unknown, struct hl_error *error)
{
    char name[32] = ".NET";
    loaded_agent = agent;
    agent->info = com_profiler_info(unknown);
    if (agent->info)
        describe_runtime(agent, name, sizeof name);
    const struct agent_runtime runtime = {
        .kind = RECORDED_CLR,
        .name = name,
        .default_strategy = "side-table",
        .service_strategy = "side-census",
        .backend = &clr_backend,
        .self = agent,
        .ground_truth = &clr_ground_truth,
        .detach = attach_end,
    };
    hl_status status = agent_start(&agent->common, &runtime, NULL, error);
    if (!agent->info)
        return FAIL(error, HL_UNSUPPORTED, "this .NET is too old: heaplab needs .NET 8 or later");
    if (status != HL_OK && agent->subscriptions.sampling_refused)
        explain_sampling(agent, error);
    if (status != HL_OK && agent->subscriptions.tag_free_refused)
        error_append(error, "; .NET does not report an object's death, so record with side-table "
                            "and run this strategy on the recording");
    TRY(status);
    if (agent->common.attached)
        TRY(attach_check_strategy(agent, error));
    agent->has_thread_key = pthread_key_create(&agent->thread_key, clr_agent_thread_ended) == 0;
    if (!agent->has_thread_key)
        return error_from_status(error, HL_NO_MEMORY);
    agent->sizes_to_compare = SIZES_TO_COMPARE;
    TRY(clr_names_init(&agent->names, agent->info, error));
    return subscriptions_apply(agent, error);
}

hresult clr_agent_initialize(struct com *self, struct com *unknown)
{
    (void)self;
    struct clr_agent *agent = memory_zeroed(&system_allocator, sizeof *agent);
    struct hl_error error;
    if (!agent)
        return E_OUTOFMEMORY;
    if (clr_agent_start(agent, unknown, &error) != HL_OK) {
        agent_refuse(&agent->common, error.message);
        return CORPROF_E_PROFILER_CANCEL_ACTIVATION;
    }
    if (agent_wants_last_census(&agent->common))
        stop_requests_listen(&agent->common);
    agent_start_timer(&agent->common, census_take);
    return S_OK;
}

hl_status heaplab_query(struct hl_query *query)
{
    TRY(agent_answer(loaded_agent ? &loaded_agent->common : NULL, query));
    /* A longer interval than the runtime's is reached by dropping some of its samples. */
    if ((query->answers & HL_ANSWERS_ESTIMATE) &&
        loaded_agent->common.subject->sample_interval > COM_SAMPLE_INTERVAL)
        query->answers |= HL_ANSWERS_BOUNDED;
    return HL_OK;
}

hresult DllGetClassObject(const struct guid *class_id, const struct guid *iid, struct com **out)
{
    /* The runtime asks again at each attempt to attach, even while an agent is at work. */
    static struct com_server server;
    (void)class_id;
    return com_serve(&server, clr_agent_callbacks, iid, out);
}
