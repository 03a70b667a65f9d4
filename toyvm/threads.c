/* Virtual threads, their call stacks and exceptions. */
#include "profapi/clr_events.h"
#include "profapi/jvmti_events.h"
#include "toyvm/vm.h"

/* An empty context points at real memory, so that the fast path's arithmetic is defined. */
void thread_drop_context(hl_thread *thread)
{
    fill_with_gap(thread->fast.cursor, thread->context_end);
    thread->vm->gen0_unused += (uint64_t)(thread->context_end - thread->fast.cursor);
    thread->fast.cursor = thread->fast.limit = thread->context_end = (char *)thread;
}

void vm_close_contexts(hl_vm *vm)
{
    for (hl_thread *thread = vm->threads; thread; thread = thread->next)
        fill_with_gap(thread->fast.cursor, thread->context_end);
}

hl_status hl_thread_start(hl_vm *vm, hl_thread **thread)
{
    if (vm->thread_count == VM_MAX_THREADS)
        return HL_LIMIT;
    size_t stack_size = vm->stack_slots * sizeof(hl_ref);
    hl_thread *started = memory_zeroed(vm->allocator, sizeof *started);
    hl_ref *stack = started ? memory_take(vm->allocator, stack_size) : NULL;
    if (!stack || !(started->hub = hub_thread_acquire(&vm->hub, started))) {
        memory_free(vm->allocator, stack, stack_size);
        memory_free(vm->allocator, started, sizeof *started);
        return HL_NO_MEMORY;
    }
    started->vm = vm;
    started->id = ++vm->threads_started;
    started->stack = started->fast.top = stack;
    started->fast.stack_end = stack + vm->stack_slots;
    started->fast.cursor = started->context_end = (char *)started;
    started->next = vm->threads;
    vm->threads = started;
    vm->thread_count++;
    thread_draw_samples(started, vm->samplers);

    clr_thread_created(started->hub, started->id);
    jvmti_thread_start(started->hub);
    *thread = started;
    return HL_OK;
}

void thread_free(hl_thread *thread)
{
    hl_vm *vm = thread->vm;
    thread_drop_context(thread);
    hl_thread **link = &vm->threads;
    while (*link != thread)
        link = &(*link)->next;
    *link = thread->next;
    vm->thread_count--;
    vm->ended_threads_bytes += thread->fast.allocated_bytes;
    vec_free(vm->allocator, &thread->frames);
    memory_free(vm->allocator, thread->stack, vm->stack_slots * sizeof(hl_ref));
    memory_free(vm->allocator, thread, sizeof *thread);
}

/* The new thread's place in the hub is taken first, so that it is not the old one's. */
void thread_hand_over(hl_thread *thread)
{
    struct hub_thread *successor = hub_thread_acquire(&thread->vm->hub, thread);
    if (!successor)
        return;
    clr_thread_destroyed(thread->hub, thread->id);
    jvmti_thread_end(thread->hub);
    hub_thread_release(thread->hub);
    thread_drop_context(thread);
    thread->hub = successor;
    thread->id = ++thread->vm->threads_started;
    clr_thread_created(thread->hub, thread->id);
    jvmti_thread_start(thread->hub);
    for (size_t i = 0; i < thread->frames.count; i++)
        clr_function_enter(thread->hub, thread->frames.items[i].method->id);
}

void hl_thread_end(hl_thread *thread)
{
    if (!thread->vm->shut_down) {
        clr_thread_destroyed(thread->hub, thread->id);
        jvmti_thread_end(thread->hub);
    }
    hub_thread_release(thread->hub);
    thread_free(thread);
}

hl_status hl_enter(hl_thread *thread, hl_method *method, size_t count, hl_ref **locals)
{
    struct hl_thread_fast *fast = &thread->fast;
    if (count > (size_t)(fast->stack_end - fast->top) ||
        thread->frames.count == thread->vm->stack_slots)
        return HL_LIMIT;
    if (!vec_reserve(thread->vm->allocator, &thread->frames, thread->frames.count + 1))
        return HL_NO_MEMORY;
    if (!method->compiled) {
        method->compiled = true;
        clr_jit_compilation_started(thread->hub, method->id);
        clr_jit_compilation_finished(thread->hub, method->id);
    }
    thread->frames.items[thread->frames.count++] =
        (struct frame){.method = method, .locals = fast->top};
    if (locals)
        *locals = fast->top;
    for (size_t i = 0; i < count; i++)
        *fast->top++ = NULL;
    if (hub_listeners(&thread->vm->hub, EVENT_FunctionEnter))
        clr_function_enter(thread->hub, method->id);
    return HL_OK;
}

static struct frame *running(const hl_thread *thread)
{
    return thread->frames.count ? &thread->frames.items[thread->frames.count - 1] : NULL;
}

static void pop_frame(hl_thread *thread)
{
    thread->fast.top = thread->frames.items[--thread->frames.count].locals;
}

hl_status hl_leave(hl_thread *thread)
{
    const struct frame *frame = running(thread);
    if (!frame)
        return HL_INVALID;
    if (hub_listeners(&thread->vm->hub, EVENT_FunctionLeave))
        clr_function_leave(thread->hub, frame->method->id);
    pop_frame(thread);
    return HL_OK;
}

size_t hl_depth(const hl_thread *thread)
{
    return thread->frames.count;
}

hl_status hl_catch(hl_thread *thread, const hl_type *type, hl_ref *local)
{
    struct frame *frame = running(thread);
    if (!frame || (uintptr_t)local < (uintptr_t)frame->locals ||
        (uintptr_t)local >= (uintptr_t)thread->fast.top)
        return HL_INVALID;
    frame->catch_type = type;
    frame->catch_into = local;
    return HL_OK;
}

/* None of these callbacks can collect, so the exception stays where it is. */
hl_status hl_throw(hl_thread *thread, hl_ref exception)
{
    if (!is_reference(exception))
        return HL_INVALID;
    hl_ref object = exception;
    TRY(vm_to_heap(thread->vm, &object, __func__));
    hl_address address = heap_address_of(thread->vm->heap, object);
    const hl_type *type = thread->vm->types.items[object_type(object)];
    clr_exception_thrown(thread->hub, address);
    for (struct frame *frame; (frame = running(thread)); pop_frame(thread)) {
        clr_exception_unwind_function_enter(thread->hub, frame->method->id);
        if (frame->catch_into && (!frame->catch_type || frame->catch_type == type)) {
            *frame->catch_into = exception;
            frame->catch_into = NULL;
            clr_exception_catcher_enter(thread->hub, frame->method->id, address);
            return HL_OK;
        }
        clr_exception_unwind_function_leave(thread->hub);
    }
    return HL_UNHANDLED;
}
