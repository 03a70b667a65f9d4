/* The enter and leave hooks. The runtime compiles them into each method for which its mapper asks,
 * so a method outside the namespaces of `record --calls` costs nothing when it runs. */
#include "adapters/clr/agent.h"

#include "profapi/clr_events.h"

/* What a hook is handed. It lasts as long as the process, as compiled code may. */
struct hooked {
    struct clr_agent *agent;
    hl_function_id function;
};

static bool is_wanted(struct clr_agent *agent, hl_function_id function)
{
    const char *name;
    return clr_function_name(&agent->names, function, &name) == HL_OK &&
           agent_follows_calls_of(&agent->common, name);
}

static uint64_t map_function(hl_function_id function, void *user, com_bool *hook)
{
    struct clr_agent *agent = user;
    bool wanted = is_wanted(agent, function);
    struct hooked *hooked = wanted ? memory_take(&system_allocator, sizeof *hooked) : NULL;
    if (hooked)
        *hooked = (struct hooked){agent, function};
    else if (wanted)
        agent_give_up(&agent->common, "the agent ran out of memory when a method was compiled");
    *hook = hooked != NULL;
    return hooked ? (uintptr_t)hooked : function;
}

static void raise_call(uint64_t mapped, void (*raise)(struct hub_thread *, hl_function_id))
{
    const struct hooked *hooked = (void *)mapped; /* NOLINT(performance-no-int-to-ptr) */
    struct hub_thread *thread = clr_agent_thread(hooked->agent);
    if (thread)
        raise(thread, hooked->function);
}

static void on_enter(uint64_t mapped, uint64_t frame)
{
    (void)frame;
    raise_call(mapped, clr_function_enter);
}

/* Also for a tail call, which gives up the frame. */
static void on_leave(uint64_t mapped, uint64_t frame)
{
    (void)frame;
    raise_call(mapped, clr_function_leave);
}

hresult calls_install_hooks(struct clr_agent *agent)
{
    hresult result = COM_CALL(SetFunctionIDMapper2, agent->info, map_function, agent);
    if (com_failed(result))
        return result;
    return COM_CALL(SetEnterLeaveFunctionHooks3WithInfo, agent->info, on_enter, on_leave, on_leave);
}

hresult calls_judge_inlining(struct com *self, hl_function_id caller, hl_function_id callee,
                             com_bool *should_inline)
{
    (void)self, (void)caller;
    *should_inline = true;
    WITH_AGENT(S_OK);
    *should_inline = !agent->subscriptions.hooked || !is_wanted(agent, callee);
    return S_OK;
}
