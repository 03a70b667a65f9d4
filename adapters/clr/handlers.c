/* Mends a gap in the runtime's unwinding events. When an exception leaves a catch or finally block
 * of a method that was called by itself, the runtime reports the two frames as one. The agent sees
 * that from the frame in which the next block runs, and raises the pair of events that is missing.
 *
 * Only a profiler that follows calls can tell, so nothing is done unless methods are hooked. */
#include "adapters/clr/agent.h"

#include "profapi/clr_events.h"

struct handler {
    hl_function_id function;
    uint64_t frame;   /* a stack address, so a caller's is higher */
    uint64_t unwound; /* frames of that function, since the latest throw */
};

/* The blocks that a thread is running, innermost last. They are its `runtime_thread`. */
typedef VEC(struct handler) handler_stack;

hresult exception_thrown(struct com *self, hl_address exception)
{
    IN_CALLBACK(S_OK);
    handler_stack *running = thread->runtime_thread;
    for (size_t i = 0; running && i < running->count; i++)
        running->items[i].unwound = 0;
    clr_exception_thrown(thread, exception);
    return S_OK;
}

hresult unwind_entered(struct com *self, hl_function_id function)
{
    IN_CALLBACK(S_OK);
    handler_stack *running = thread->runtime_thread;
    for (size_t i = 0; running && i < running->count; i++)
        running->items[i].unwound += running->items[i].function == function;
    clr_exception_unwind_function_enter(thread, function);
    return S_OK;
}

/* Forgets the blocks that the exception has left. True if one's frame went unreported. */
static bool leave_behind(handler_stack *running, struct handler next)
{
    bool missed = false;
    for (; running->count && running->items[running->count - 1].frame <= next.frame;
         running->count--) {
        const struct handler *left = &running->items[running->count - 1];
        missed = left->frame < next.frame && left->function == next.function && left->unwound == 1;
    }
    return missed;
}

hresult handler_entered(struct com *self, hl_function_id function)
{
    IN_CALLBACK(S_OK);
    struct com_clause clause;
    if (!agent->subscriptions.hooked ||
        com_failed(COM_CALL(GetNotifiedExceptionClauseInfo, agent->info, &clause)))
        return S_OK;
    if (!thread->runtime_thread)
        thread->runtime_thread = memory_zeroed(&system_allocator, sizeof(handler_stack));
    handler_stack *running = thread->runtime_thread;
    struct handler next = {function, clause.frame};
    if (running && leave_behind(running, next)) {
        clr_exception_unwind_function_leave(thread);
        clr_exception_unwind_function_enter(thread, function);
    }
    if (!running || !vec_push(&system_allocator, running, next))
        agent_give_up(&agent->common, "the agent ran out of memory during an exception");
    return S_OK;
}

hresult catcher_entered(struct com *self, hl_function_id function, hl_address exception)
{
    IN_CALLBACK(S_OK);
    handler_entered(self, function);
    clr_exception_catcher_enter(thread, function, exception);
    return S_OK;
}

hresult handler_left(struct com *self)
{
    IN_CALLBACK(S_OK);
    handler_stack *running = thread->runtime_thread;
    if (running && running->count)
        running->count--;
    return S_OK;
}

void handlers_free(struct hub_thread *thread)
{
    handler_stack *running = thread->runtime_thread;
    if (running)
        vec_free(&system_allocator, running);
    memory_free(&system_allocator, running, sizeof *running);
    thread->runtime_thread = NULL;
}
