/* Call stacks. The runtime's walk passes through methods that have no metadata, but does not report
 * them: compiled expressions, DynamicMethods and its own stubs. Their objects would be blamed on
 * their callers, so the agent finds those frames and puts them back. */
#include "adapters/clr/agent.h"

struct stack {
    struct clr_agent *agent;
    hl_function_id *frames;
    uint32_t count, capacity;
    struct frame inner; /* the latest frame that was reported; all zeros before the first */
};

static void push(struct stack *stack, hl_function_id function)
{
    if (stack->count < stack->capacity)
        stack->frames[stack->count++] = function;
}

/* 0 unless the address is in the code of a method that has no metadata. */
static hl_function_id dynamic_method_at(struct com *info, uint64_t address)
{
    hl_function_id function = 0;
    uint64_t version;
    com_bool dynamic = false;
    if (!address || com_failed(COM_CALL(GetFunctionFromIP3, info, address, &function, &version)) ||
        com_failed(COM_CALL(IsFunctionDynamic, info, function, &dynamic)))
        return 0;
    return dynamic ? function : 0;
}

/* Steps outwards from the latest frame, for as long as it meets such methods below `reported`. */
static void push_hidden_frames(struct stack *stack, struct frame reported)
{
    uint64_t limit = reported.stack_pointer;
    struct clr_agent *agent = stack->agent;
    struct frame frame = stack->inner;
    if (!frame.code)
        frame = frame_innermost_managed(&agent->frames, reported);
    else if (!frame_step_out(agent->info, &agent->frames, &frame, limit))
        return;
    do {
        hl_function_id function =
            frame.stack_pointer < limit ? dynamic_method_at(agent->info, frame.code) : 0;
        if (!function || stack->count == stack->capacity)
            return;
        push(stack, clr_dynamic_function(&agent->names, function));
    } while (frame_step_out(agent->info, NULL, &frame, limit));
}

static hresult visit_frame(hl_function_id function, uint64_t ip, uint64_t frame,
                           uint32_t context_size, const uint8_t *context, void *user)
{
    (void)frame;
    struct stack *stack = user;
    struct com_context registers;
    if (!function)
        return S_OK;
    if (context && context_size >= sizeof registers) {
        memcpy(&registers, context, sizeof registers);
        struct frame reported = {ip, registers.stack_pointer, registers.frame_pointer};
        push_hidden_frames(stack, reported);
        stack->inner = reported;
    }
    push(stack, clr_lasting_function(&stack->agent->names, function));
    return stack->count < stack->capacity ? S_OK : E_FAIL;
}

hl_status stacks_take(struct hl_env *env, uint32_t capacity, uint32_t *count,
                      hl_function_id frames[])
{
    struct stack stack = {clr_agent_of(env), frames, .capacity = capacity};
    *count = 0;
    if (hub_env_of(env)->thread->announcing_late)
        return HL_OK;
    hresult result = COM_CALL(DoStackSnapshot, stack.agent->info, 0, visit_frame,
                              COR_PRF_SNAPSHOT_REGISTER_CONTEXT, &stack, NULL, 0);
    *count = stack.count;
    return result == CORPROF_E_STACKSNAPSHOT_ABORTED ? HL_OK : status_of(result);
}
