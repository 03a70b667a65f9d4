#include "adapters/clr/agent/stacks.h"

#include "adapters/clr/agent/layout.h"

struct stack {
    struct clr_agent *agent;
    hl_function_id *frames;
    uint32_t count, capacity;
    uint64_t link;  /* the next frame pointer to follow */
    uint64_t floor; /* the stack below this has been dealt with */
};

static void push(struct stack *stack, hl_function_id function)
{
    if (stack->count < stack->capacity)
        stack->frames[stack->count++] = function;
}

static uint64_t stack_word(uint64_t address)
{
    uint64_t word;
    memcpy(&word, word_at(address), sizeof word);
    return word;
}

static void push_if_dynamic(struct stack *stack, uint64_t return_address)
{
    struct com *info = stack->agent->info;
    hl_function_id function = 0;
    uint64_t version;
    com_bool dynamic = false;
    if (!com_failed(COM_CALL(GetFunctionFromIP3, info, return_address, &function, &version)) &&
        !com_failed(COM_CALL(IsFunctionDynamic, info, function, &dynamic)) && dynamic)
        push(stack, clr_dynamic_function(&stack->agent->names, function));
}

/* A frame pointer is trusted only if it lies above the one before and below the reported frame, so
 * native code that keeps no chain cannot lead the walk off the stack. */
static void push_dynamic_callees(struct stack *stack, const struct com_context *reported)
{
    while (stack->link >= stack->floor && stack->link <= reported->stack_pointer - 16 &&
           stack->count < stack->capacity) {
        if (stack->link + 16 < reported->stack_pointer)
            push_if_dynamic(stack, stack_word(stack->link + 8));
        stack->floor = stack->link + 16;
        stack->link = stack_word(stack->link);
    }
    stack->link = reported->frame_pointer;
    stack->floor = reported->stack_pointer;
}

static hresult visit_frame(hl_function_id function, uint64_t ip, uint64_t frame,
                           uint32_t context_size, const uint8_t *context, void *user)
{
    (void)ip, (void)frame;
    struct stack *stack = user;
    struct com_context registers;
    if (!function)
        return S_OK;
    if (context && context_size >= sizeof registers) {
        memcpy(&registers, context, sizeof registers);
        push_dynamic_callees(stack, &registers);
    }
    push(stack, function);
    return stack->count < stack->capacity ? S_OK : E_FAIL;
}

hl_status stacks_take(struct hl_env *env, uint32_t capacity, uint32_t *count,
                      hl_function_id frames[])
{
    const struct hub_thread *thread = hub_env_of(env)->thread;
    struct stack stack = {clr_agent_of(env),
                          frames,
                          .capacity = capacity,
                          .link = thread->runtime_frame,
                          .floor = (uint64_t)__builtin_frame_address(0)};
    *count = 0;
    if (thread->announcing_late)
        return HL_OK;
    hresult result = COM_CALL(DoStackSnapshot, stack.agent->info, 0, visit_frame,
                              COR_PRF_SNAPSHOT_REGISTER_CONTEXT, &stack, NULL, 0);
    *count = stack.count;
    return result == CORPROF_E_STACKSNAPSHOT_ABORTED ? HL_OK : status_of(result);
}
